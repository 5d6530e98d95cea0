package deploy

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	syncing "github.com/verify/verify/internal/stage/live"
)

// Editor makes the last changes to the objects of one deployment or step, just before they go into the cluster.
// It moves them into an ephemeral namespace, and stamps their pods with the config that they read.
type Editor struct {
	Owner owner.Owner
	// Images replace their names in what a chart renders.
	Images   map[string]string
	Selector manifest.Selector
	// Warnings, if set, says what is doubtful about the objects that a chart renders.
	Warnings func([]manifest.Object) []string
	// Mover is nil unless the namespace is ephemeral.
	Mover *manifest.Mover
	// Earlier are the ConfigMaps and Secrets that earlier work has put in place.
	Earlier []manifest.Object
	// Declared are those among the plain objects of all modules, whose turn may be yet to come.
	Declared []manifest.Object
	// Releases are the deployment's, in order.
	Releases []helm.Release
	// RunsTests says that the command is one that runs tests.
	RunsTests bool
	// OnReleasesSeen, if set, is given the images that the charts name, once all of them have been rendered.
	OnReleasesSeen func(images []string)
	// Live, if set, puts the dev loop's helper into workloads. OnHelperAdded is then told of each such workload, or of its release.
	Live          *syncing.Editor
	OnHelperAdded func(owner.Key)

	applied []manifest.Object
	// nextRelease is the index of the first release whose config is not in applied, and rendered counts those that were edited.
	nextRelease, rendered int
	chartImages           []string
	warned                []string
}

// EditPlain edits objects that are applied without Helm.
func (e *Editor) EditPlain(ctx context.Context, all []manifest.Object) error {
	if err := e.Mover.Move(all); err != nil {
		return err
	}
	if err := e.checkClusterWide(ctx, all); err != nil {
		return err
	}
	if err := e.readSkippedReleases(ctx, len(e.Releases)); err != nil {
		return err
	}
	if err := e.addHelperToPlain(ctx, all); err != nil {
		return err
	}
	configs := e.configsFor(all, e.Owner.Namespace)
	configs.Stamp(all...)
	return e.updateConfigFirst(ctx, configs, all)
}

// configsFor gives all that the objects' pods can be known to read, and notes the objects' own config as applied.
func (e *Editor) configsFor(all []manifest.Object, namespace string) manifest.Configs {
	e.noteApplied(all, namespace)
	return manifest.Configs{Namespace: namespace, Objects: slices.Concat(e.Declared, e.Earlier, e.applied)}
}

func (e *Editor) noteApplied(all []manifest.Object, namespace string) {
	configs := slices.DeleteFunc(manifest.ConfigsAmong(all), func(config manifest.Object) bool {
		// No other hook is updated before the pods start. One that only an install makes often holds a random password.
		return helm.IsHook(config) && !slices.Contains(helm.HookEvents(config), "pre-upgrade")
	})
	e.applied = append(e.applied, manifest.InNamespace(configs, namespace)...)
}

// Applied lists the ConfigMaps and Secrets among all that has been edited.
func (e *Editor) Applied() []manifest.Object { return e.applied }

// readSkippedReleases adds the config of the releases before that index which were not upgraded.
// Otherwise the digest of a pod that reads it would change between the first deployment and the second.
func (e *Editor) readSkippedReleases(ctx context.Context, before int) error {
	for ; e.nextRelease < before; e.nextRelease++ {
		release := e.Releases[e.nextRelease]
		installed, err := helm.Helm{Cluster: e.Owner.Connection}.Objects(ctx, release, helm.Manifest)
		if err != nil {
			return err
		}
		e.noteApplied(installed, release.Namespace)
	}
	return nil
}

// updateConfigFirst updates the config that the objects' pods read, if its own turn comes later.
// Otherwise the new pods would start with the old content, and yet be stamped with the new.
func (e *Editor) updateConfigFirst(ctx context.Context, configs manifest.Configs, all []manifest.Object) error {
	var due []manifest.Object
	for _, object := range all {
		for _, config := range configs.ReadBy(object) {
			if slices.Contains(e.Declared, config) && !slices.Contains(due, config) {
				due = append(due, config)
			}
		}
	}
	for _, config := range due {
		live, err := e.live(ctx, config)
		if err != nil {
			return err
		}
		// A pod waits for config that does not exist yet.
		if live == nil || manifest.SameContent(live, config) {
			continue
		}
		if _, err := e.Owner.Apply(ctx, config); err != nil {
			return err
		}
	}
	return nil
}

// checkClusterWide keeps a binding or webhook that serves the real namespace from being pointed at the ephemeral one.
func (e *Editor) checkClusterWide(ctx context.Context, all []manifest.Object) error {
	from := e.Mover.From()
	for _, object := range all {
		if from == "" || !manifest.IsClusterWide(object) || manifest.IsNamespace(object) {
			continue
		}
		live, err := e.live(ctx, object)
		if err != nil {
			return err
		}
		if live != nil && e.Mover.WouldChange(live) {
			return fmt.Errorf("%s %s exists and serves namespace %s, from which --ephemeral-namespace would take it; "+
				"give it another name for such runs, or run without that flag", object.GetKind(), object.GetName(), from)
		}
	}
	return nil
}

// live is the object as the cluster has it, or nil.
func (e *Editor) live(ctx context.Context, object manifest.Object) (manifest.Object, error) {
	r, err := e.Owner.RefOf(ctx, object)
	if err != nil {
		return nil, err
	}
	found, err := e.Owner.Find(ctx, r)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
