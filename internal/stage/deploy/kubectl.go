package deploy

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/source/kubectlflags"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
)

// ApplyFlags are the module's flags for kubectl apply. Read reports a wrong one.
func ApplyFlags(module config.Module) kubectlflags.Flags {
	flags, _ := kubectlflags.ForApply(module.Deploy.Kubectl.FlagSettings().ForApply())
	return flags
}

func checkKubectlFlags(module config.Module) error {
	written := module.Deploy.Kubectl.FlagSettings()
	_, globalErr := kubectlflags.ForApply(written.Global)
	_, applyErr := kubectlflags.ForApply(written.Apply)
	var problems textfile.Problems
	for list, err := range map[string]error{"global": globalErr, "apply": applyErr, "delete": kubectlflags.CheckDelete(written.Delete)} {
		if err != nil {
			problems.Add(module.Errorf("deploy.kubectl.flags."+list, "%v", err))
		}
	}
	return problems.Err()
}

// ownNamespace is that of the module's plain objects, where it is not the run's. Each of several configs may have its own.
func (m *Module) ownNamespace(expand template.Expander) (string, error) {
	namespaces := m.options.Namespaces
	if namespaces.Forced != "" || m.options.IsLastWithNamespace {
		return "", nil
	}
	namespace, err := expand(cmp.Or(ApplyFlags(m.Config).Namespace, kubectlOf(m.Config).DefaultNamespace))
	if err != nil {
		return "", m.Config.Errorf("deploy.kubectl.defaultNamespace", "%v", err)
	}
	if namespace == namespaces.Default {
		return "", nil
	}
	return namespace, nil
}

// asKubectlWould keeps the objects that the flags select, and puts those without a namespace into that one, if it is given.
func (m *Module) asKubectlWould(all []manifest.Object, namespace string) []manifest.Object {
	if selector := ApplyFlags(m.Config).Selector; selector != nil {
		all = slices.DeleteFunc(all, func(object manifest.Object) bool { return !selector.Matches(labels.Set(object.GetLabels())) })
	}
	for _, object := range all {
		if namespace != "" && object.GetNamespace() == "" && !manifest.IsClusterWide(object) {
			object.SetNamespace(namespace)
		}
	}
	return all
}
