package scaffold

import (
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/verify/verify/internal/source/manifest"
)

// choose takes the installation that is likeliest to work on any cluster, and those that complete it. The others are alternatives.
// isOwn says whether the project can build an image.
func choose(all []installation, isOwn func(image string) bool, hasDockerfile bool) (chosen, others []installation) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b installation) int { return slices.Compare(a.drawbacks(isOwn), b.drawbacks(isOwn)) })
	if len(all) == 0 || hasDockerfile && all[0].isBesideThePoint(isOwn) {
		return nil, all
	}
	chosen, others = slices.Clone(all[:1]), all[1:]
	for {
		at := slices.IndexFunc(others, func(other installation) bool { return other.completes(chosen, isOwn) })
		if at < 0 {
			return chosen, others
		}
		if next := others[at]; slices.ContainsFunc(next.images, isOwn) {
			chosen = append(chosen, next)
		} else {
			next.isNeeded = true
			chosen = slices.Insert(chosen, 0, next)
		}
		others = slices.Delete(others, at, at+1)
	}
}

// isBesideThePoint reports whether it is an example of something else, or runs nothing.
func (i installation) isBesideThePoint(isOwn func(string) bool) bool {
	return i.err == nil && !slices.ContainsFunc(i.images, isOwn) && (isAside(i.path) || len(i.images) == 0)
}

// drawbacks are in order of weight, and lower is better.
func (i installation) drawbacks(isOwn func(string) bool) []int {
	count := func(isSo bool) int {
		if isSo {
			return 1
		}
		return 0
	}
	return []int{
		count(!slices.ContainsFunc(i.images, isOwn)),
		count(len(i.images) == 0),
		count(isAside(i.path)),
		count(i.needsController()),
		count(i.err != nil),
		count(!i.hasTests),
		stageOf(i.path),
		int(i.method),
		strings.Count(i.path, "/"),
	}
}

// stageOf is lower for a path that is named for development, and higher for one that is named for production.
func stageOf(path string) int {
	switch {
	case hasWord(path, "dev", "development", "local", "minikube", "kind"):
		return 0
	case hasWord(path, "prod", "production", "staging", "stage", "live", "aks", "eks", "gke", "openshift"):
		return 2
	}
	return 1
}

// completes reports whether it has another of the project's services, or something that the chosen ones refer to.
func (i installation) completes(chosen []installation, isOwn func(string) bool) bool {
	sum := combined(chosen)
	isBroken := i.err != nil && !errors.Is(i.err, exec.ErrNotFound)
	if isAside(i.path) || isBroken || i.needsController() || i.overlaps(sum) {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(i.images), func(written string) bool { return !isOwn(written) })
	if len(own) > 0 {
		return !slices.ContainsFunc(own, sum.runs)
	}
	return slices.ContainsFunc(i.objects, sum.refersTo)
}

func (i installation) runs(written string) bool {
	return slices.ContainsFunc(i.images, func(own string) bool { return isSameRepository(own, written) })
}

// refersTo reports whether a workload uses the object, or whether a Service's name stands in a value as a host.
func (i installation) refersTo(wanted manifest.Object) bool {
	asHost := regexp.MustCompile(`("value":"|//|@)` + regexp.QuoteMeta(wanted.GetName()) + `[".:/]`)
	return slices.ContainsFunc(i.objects, func(object manifest.Object) bool {
		text, _ := json.Marshal(object.Object) // it was read from YAML
		return manifest.Uses(object, wanted.GetKind(), wanted.GetName()) || wanted.GetKind() == "Service" && asHost.Match(text)
	})
}

func (i installation) needsController() bool { return len(i.foreignKinds()) > 0 }

// foreignKinds are those that neither Kubernetes nor the installation itself defines.
func (i installation) foreignKinds() []string {
	defined := []string{"CustomResourceDefinition", "APIService"}
	for _, object := range i.objects {
		if kind, found, _ := unstructured.NestedString(object.Object, "spec", "names", "kind"); found {
			defined = append(defined, kind)
		}
	}
	var kinds []string
	for _, object := range i.objects {
		if kind := object.GroupVersionKind(); !scheme.Scheme.IsGroupRegistered(kind.Group) && !slices.Contains(defined, kind.Kind) {
			kinds = append(kinds, kind.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
