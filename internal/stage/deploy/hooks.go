package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/pkg/config"
)

// HookSupport is what the hooks around a deployment need from the run.
type HookSupport struct {
	// Application lists all that has been deployed so far.
	Application func() []objects.Ref
	// Await returns once what this deployment has applied is ready, and its stale pods have been replaced.
	Await func(context.Context) error
	// SkipsWait says that the user has turned the wait for readiness off.
	SkipsWait bool
	Visits    *hooks.Visits
	// OnAfterHook is told of each container hook that has run after the deployment.
	OnAfterHook func(AfterHook)
}

// keyedHooks are a pair of hook lists, with the key that they are written under.
type keyedHooks struct {
	config.Hooks
	key string
}

func kubectlHooks(module config.Module) keyedHooks {
	return keyedHooks{kubectlOf(module).Hooks, "deploy.kubectl.hooks"}
}

func helmHooks(module config.Module) []keyedHooks {
	var all []keyedHooks
	if section := module.Deploy.Helm; section != nil {
		all = append(all, keyedHooks{section.Hooks, "deploy.helm.hooks"})
	}
	if section := module.Manifests.Helm; section != nil {
		all = append(all, keyedHooks{section.Hooks, "manifests.helm.hooks"})
	}
	return all
}

func hooksOf(module config.Module) []keyedHooks {
	return append(helmHooks(module), kubectlHooks(module), keyedHooks{module.Manifests.Hooks, hooks.RenderKey})
}

// HasHooks reports whether the module has any around its rendering or deployment.
func HasHooks(module config.Module) bool {
	return slices.ContainsFunc(hooksOf(module), func(lists keyedHooks) bool { return len(lists.Before)+len(lists.After) > 0 })
}

// changingHooks are those that rewrite the module's manifests.
func changingHooks(module config.Module) []config.HostHook {
	return hooks.Changing(hooks.OnHost(module.Manifests.Hooks.After))
}

// afterRendering gives the plain objects to the hooks that follow the rendering. Where charts are all there is, none changes anything yet.
func (r *Rendered) afterRendering(ctx context.Context, selector manifest.Selector) (err error) {
	after, changing := hooks.OnHost(r.config.Manifests.Hooks.After), changingHooks(r.config)
	if len(r.Objects) == 0 && len(r.config.Releases()) > 0 {
		after = slices.DeleteFunc(after, func(hook config.HostHook) bool { return hook.WithChange })
	}
	if r.Objects, err = r.hooks.Filter(ctx, after, r.Objects); err != nil {
		return err
	}
	if len(changing) > 0 {
		r.Objects = manifest.InApplyOrder(r.Objects)
		r.References = append(r.References, selector.References(r.Objects)...)
	}
	return nil
}

// passHooksToCharts has the hooks that change manifests see those of manifests.helm too. In Skaffold they do not see deploy.helm's.
func (r *Rendered) passHooksToCharts() {
	runner, changing := r.hooks, changingHooks(r.config)
	for i, release := range r.Releases {
		if release.IsUnderManifests && len(changing) > 0 {
			r.Releases[i].Filter = func(ctx context.Context, all []manifest.Object) ([]manifest.Object, error) {
				return runner.Filter(ctx, changing, all)
			}
		}
	}
}

func (d Deployer) runBefore(ctx context.Context, module Rendered, all ...keyedHooks) error {
	for _, lists := range all {
		if err := d.runHooks(ctx, module, lists.key+".before", lists.Before, false); err != nil {
			return err
		}
	}
	return nil
}

// runAfter first waits for the new pods, as Skaffold does. The host hooks of verify's own format have always run
// at once, and may be what lets those pods start. A container hook always waits, or it would enter the old pods or none.
func (d Deployer) runAfter(ctx context.Context, module Rendered, all ...keyedHooks) error {
	for _, lists := range all {
		hostHooksWait := module.config.IsSkaffolds() && len(lists.After) > 0 && !d.Hooks.SkipsWait
		if hostHooksWait || hooks.HasContainerHook(lists.After) {
			if err := d.Hooks.Await(ctx); err != nil {
				return err
			}
		}
		if err := d.runHooks(ctx, module, lists.key+".after", lists.After, true); err != nil {
			return err
		}
	}
	return nil
}

func (d Deployer) runHooks(ctx context.Context, module Rendered, key string, list []config.Hook, isAfter bool) error {
	onHost := module.hooks
	onHost.Env = append(slices.Clone(onHost.Env), "SKAFFOLD_NAMESPACES="+strings.Join(module.namespaces(d.Namespace), ","))
	for i, hook := range list {
		var err error
		if hook.Container != nil {
			file, _ := module.config.Position(key)
			id := fmt.Sprintf("%s %s %s.%d", file, module.config.Name, key, i)
			err = d.runInContainers(ctx, module, id, *hook.ContainerSettings(), isAfter)
		} else {
			err = onHost.Run(ctx, hooks.OnHost(list[i:i+1]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// namespaces lists the run's own, and those that the module's releases and plain objects name.
func (r Rendered) namespaces(own string) []string {
	names := []string{own}
	for _, release := range r.Releases {
		names = append(names, release.Namespace)
	}
	for _, object := range r.Objects {
		names = append(names, object.GetNamespace())
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (d Deployer) runInContainers(ctx context.Context, module Rendered, id string, hook config.ContainerHook, isAfter bool) error {
	application := d.Hooks.Application()
	if !isAfter {
		earlier, err := d.earlierVersion(ctx, module)
		if err != nil {
			return err
		}
		application = append(application, earlier...)
	}
	in := hooks.InContainers{Client: d.Client, Application: application, Visits: d.Hooks.Visits}
	hasMatched, err := in.Run(ctx, id, hook)
	if isAfter && err == nil {
		d.Hooks.OnAfterHook(AfterHook{id: id, hook: hook, in: in, wait: d.Wait})
	}
	switch {
	case err != nil || hasMatched:
	case isAfter:
		d.Sink.Warnf("%s", hooks.Unmatched(hook))
	default:
		// Before the first deployment, that is as it should be.
		d.Sink.Progressf("%s", hooks.Unmatched(hook))
	}
	return err
}

// earlierVersion names the objects that the module is about to update. They need not exist.
func (d Deployer) earlierVersion(ctx context.Context, module Rendered) ([]objects.Ref, error) {
	all := slices.Clone(module.Objects)
	for _, release := range module.Releases {
		exists, err := d.Helm.Exists(ctx, release, "")
		if err != nil {
			return nil, err
		}
		if !exists {
			continue
		}
		installed, err := d.Helm.Objects(ctx, release, helm.Manifest)
		if err != nil {
			return nil, err
		}
		all = append(all, installed...)
	}
	refs := make([]objects.Ref, len(all))
	for i, object := range all {
		// The cluster is not asked, since it may not know the kind yet.
		refs[i] = objects.Ref{
			RESTMapping: &meta.RESTMapping{GroupVersionKind: object.GroupVersionKind()},
			Namespace:   cmp.Or(object.GetNamespace(), d.Namespace),
			Name:        object.GetName(),
		}
	}
	return refs, nil
}
