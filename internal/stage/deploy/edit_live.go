package deploy

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// addHelperToPlain does nothing unless the dev loop syncs files.
func (e *Editor) addHelperToPlain(ctx context.Context, all []manifest.Object) error {
	if e.Live == nil {
		return nil
	}
	edited, err := e.Live.Edit(ctx, e.Owner.Namespace, all)
	for _, object := range manifest.InNamespace(edited, e.Owner.Namespace) {
		e.OnHelperAdded(owner.Key{Group: "apps", Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()})
	}
	return err
}

func (e *Editor) addHelperToChart(ctx context.Context, release helm.Release, all []manifest.Object) error {
	if e.Live == nil {
		return nil
	}
	// The helper could never be taken out again.
	if !release.Upgrades {
		e.Live.Obstruct(fmt.Errorf("release %s runs it, and is not upgraded", release.Name), all...)
		return nil
	}
	e.inspectHooks(release, all)
	edited, err := e.Live.Edit(ctx, release.Namespace, slices.DeleteFunc(slices.Clone(all), helm.IsHook))
	if len(edited) > 0 {
		e.OnHelperAdded(ReleaseKey(release))
	}
	return err
}

// inspectHooks finds those that an upgrade would run with the new code, or against it. It passes over other objects.
func (e *Editor) inspectHooks(release helm.Release, all []manifest.Object) {
	for _, hook := range all {
		if e.Live == nil || !helm.IsHook(hook) || helm.IsOnlyTestHook(hook) {
			continue
		}
		e.Live.Inspect(hook)
		if runsOnce(hook) && slices.Contains(helm.HookEvents(hook), "post-upgrade") {
			e.Live.ObstructAll(fmt.Errorf("release %s has a hook that runs after each upgrade", release.Name))
		}
	}
}
