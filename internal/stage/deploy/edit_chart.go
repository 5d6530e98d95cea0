package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// Edit implements helm.Editor.
func (e *Editor) Edit(ctx context.Context, release helm.Release, all []manifest.Object) error {
	if err := e.Mover.Move(all); err != nil {
		return fmt.Errorf("release %s: %w", release.Name, err)
	}
	e.noteRendered(all)
	e.warnOfTests(release, all)
	e.warnOfRepeats(all)
	e.Selector.Substitute(all, e.Images)
	if err := e.addHelperToChart(ctx, release, all); err != nil {
		return err
	}

	position := slices.IndexFunc(e.Releases, func(other helm.Release) bool { return ReleaseKey(other) == ReleaseKey(release) })
	if err := e.readSkippedReleases(ctx, position); err != nil {
		return err
	}
	e.nextRelease = position + 1

	if err := e.editSecrets(ctx, release, all); err != nil {
		return err
	}
	configs := e.configsFor(all, release.Namespace)
	var runOnce []manifest.Object
	for _, object := range all {
		switch {
		case helm.IsHook(object):
			// Helm makes it anew each time.
		case runsOnce(object):
			configs.StampItself(object)
			signSpec(object)
			runOnce = append(runOnce, object)
		default:
			configs.Stamp(object)
			if release.RecreatesPods {
				manifest.Restart(object, time.Now())
			}
			manifest.Sign(object)
		}
	}
	if err := e.removeOutdated(ctx, release, configs, manifest.InNamespace(runOnce, release.Namespace)); err != nil {
		return err
	}
	return e.updateConfigFirst(ctx, configs, all)
}

func (e *Editor) noteRendered(all []manifest.Object) {
	e.chartImages = append(e.chartImages, e.Selector.References(all)...)
	if e.Warnings != nil {
		for _, warning := range e.Warnings(all) {
			e.warnOnce(warning)
		}
	}
	e.rendered++
	if e.rendered == len(e.Releases) && e.OnReleasesSeen != nil {
		e.OnReleasesSeen(e.chartImages)
	}
}

// runsOnce reports whether no update makes the object's pods start again.
func runsOnce(object manifest.Object) bool {
	apiVersion, kind := object.GetAPIVersion(), object.GetKind()
	return apiVersion == "batch/v1" && kind == "Job" || apiVersion == "v1" && kind == "Pod"
}

// removeOutdated deletes the release's Jobs and Pods that have changed, or have read older config. Helm then makes them anew.
func (e *Editor) removeOutdated(ctx context.Context, release helm.Release, configs manifest.Configs, runOnce []manifest.Object) error {
	for _, wanted := range runOnce {
		live, err := e.live(ctx, wanted)
		if err != nil {
			return err
		}
		// Helm refuses to take over an object that is not the release's.
		if live == nil || !belongsTo(live, release) {
			continue
		}
		// Helm would take one that is on its way out for one that is there.
		if live.GetDeletionTimestamp() != nil {
			if err := e.awaitDeletion(ctx, live); err != nil {
				return err
			}
			continue
		}
		change, err := e.changeSince(ctx, configs, live, wanted)
		if err != nil {
			return err
		}
		if change == "" {
			if err := e.removeIfFailed(ctx, release, live); err != nil {
				return err
			}
			continue
		}
		if err := e.removeToRunAgain(ctx, release, live, change); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) awaitDeletion(ctx context.Context, live manifest.Object) error {
	r, err := e.Owner.RefOf(ctx, live)
	if err != nil {
		return err
	}
	return e.Owner.AwaitDeletion(ctx, r, live)
}

func belongsTo(live manifest.Object, release helm.Release) bool {
	annotations := live.GetAnnotations()
	return annotations["meta.helm.sh/release-name"] == release.Name && annotations["meta.helm.sh/release-namespace"] == release.Namespace
}

// changeSince says what has changed since the live Job or Pod started: its image, its spec, its config, or nothing.
func (e *Editor) changeSince(ctx context.Context, configs manifest.Configs, live, wanted manifest.Object) (string, error) {
	// Other images may have been rewritten by a webhook.
	running := manifest.References([]manifest.Object{{Object: map[string]any{"spec": live.Object["spec"]}}})
	for _, reference := range manifest.References([]manifest.Object{wanted}) {
		if e.isReplacement(reference) && !slices.Contains(running, reference) {
			return "image", nil
		}
	}
	if hasChanged, err := e.hasOtherSpec(ctx, live, wanted); hasChanged || err != nil {
		return "spec", err
	}
	if stamp := live.GetAnnotations()[manifest.StampAnnotation]; stamp != "" {
		if stamp != configs.Digest(wanted) {
			return "config", nil
		}
		return "", nil
	}
	// It was installed without a stamp, so the config in the cluster is the best account of what it has read.
	for _, config := range configs.ReadBy(wanted) {
		liveConfig, err := e.live(ctx, config)
		if err != nil {
			return "", err
		}
		if liveConfig == nil || !manifest.SameContent(liveConfig, config) {
			return "config", nil
		}
	}
	return "", nil
}

func (e *Editor) isReplacement(reference string) bool {
	return slices.Contains(slices.Collect(maps.Values(e.Images)), reference)
}

func (e *Editor) removeToRunAgain(ctx context.Context, release helm.Release, live manifest.Object, change string) error {
	r, err := e.Owner.RefOf(ctx, live)
	if err != nil {
		return err
	}
	isOurs, err := e.isOurs(ctx, release)
	if err != nil {
		return err
	}
	if !isOurs {
		return fmt.Errorf("%s has to run again, as its %s has changed, but release %s was not installed by this project; "+
			"delete it with `%s`, and try again", r, change, release.Name, e.Owner.Describe(r).Remove)
	}
	e.Owner.Sink.Progressf("replacing %s, whose %s has changed", r, change)
	return e.Owner.Delete(ctx, r, live)
}

// removeIfFailed gives a Job or Pod of ours another try, since what it depends on may have been mended.
func (e *Editor) removeIfFailed(ctx context.Context, release helm.Release, live manifest.Object) error {
	if !owner.HasFailed(live) {
		return nil
	}
	isOurs, err := e.isOurs(ctx, release)
	if err != nil || !isOurs {
		return err
	}
	r, err := e.Owner.RefOf(ctx, live)
	if err != nil {
		return err
	}
	e.Owner.Sink.Progressf("replacing %s, which has failed", r)
	return e.Owner.Delete(ctx, r, live)
}

// isOurs reports whether this run, or this project's `verify deploy`, installed the release.
func (e *Editor) isOurs(ctx context.Context, release helm.Release) (bool, error) {
	if e.Owner.Ledger.Holds(ReleaseKey(release)) {
		return true, nil
	}
	return isDeployed(ctx, e.Owner, release)
}

// CheckHooks implements helm.Editor. It refuses the hooks that Edit would have had to change.
func (e *Editor) CheckHooks(_ context.Context, release helm.Release, command string, hooks []manifest.Object) error {
	e.chartImages = append(e.chartImages, e.Selector.References(hooks)...)
	e.noteApplied(hooks, release.Namespace)
	e.warnOfRepeats(hooks)
	e.warnOfTests(release, hooks)
	e.inspectHooks(release, hooks)
	for _, hook := range hooks {
		// A test gets its namespace and its images when it is run.
		if helm.IsOnlyTestHook(hook) {
			continue
		}
		name := fmt.Sprintf("%s %s, a hook of release %s,", hook.GetKind(), cmp.Or(hook.GetName(), hook.GetGenerateName()), release.Name)
		events := helm.HookEvents(hook)
		if err := e.checkHookNamespace(hook, name); err != nil {
			return err
		}
		runsNow := slices.Contains(events, "pre-"+command) || slices.Contains(events, "post-"+command)
		if err := e.checkHookImages(hook, name, runsNow); err != nil {
			return err
		}
	}
	return nil
}

// warnOfTests keeps a pass from being taken for one of the chart's own tests.
func (e *Editor) warnOfTests(release helm.Release, all []manifest.Object) {
	isTest := func(object manifest.Object) bool { return helm.IsTestHook(object) && runsOnce(object) }
	if e.RunsTests && !release.RunsTests && !release.IgnoresTests && slices.ContainsFunc(all, isTest) {
		e.warnOnce(fmt.Sprintf("the chart of release %s has tests, which this run does not run; give the release `test: true`", release.Name))
	}
}

func (e *Editor) checkHookNamespace(hook manifest.Object, name string) error {
	if err := e.Mover.Move([]manifest.Object{hook.DeepCopy()}); err != nil {
		return err
	}
	if e.Mover.WouldChange(hook) {
		return fmt.Errorf("%s names namespace %s, and Helm 3 does not let --ephemeral-namespace move a hook; "+
			"write {{ .Release.Namespace }} there, or use Helm 4", name, e.Mover.From())
	}
	return nil
}

func (e *Editor) checkHookImages(hook manifest.Object, name string, runsNow bool) error {
	const fix = "give the chart the image's IMAGE_FULLY_QUALIFIED variable through setValueTemplates, or use Helm 4"
	for _, written := range e.Selector.References([]manifest.Object{hook}) {
		replacement := manifest.Replacement(e.Images, written)
		tagged, _, _ := strings.Cut(replacement, "@")
		switch {
		case image.Same(written, replacement):
		case image.Same(written, tagged):
			e.warnOnce(fmt.Sprintf("%s runs %s without its digest, so a node may use an older image of that tag; %s", name, written, fix))
		case runsNow:
			return fmt.Errorf("%s names the image %s, which Helm 3 does not let this run replace by %s; %s", name, written, replacement, fix)
		default:
			e.warnOnce(fmt.Sprintf("%s names the image %s, which Helm 3 does not let this run replace; %s", name, written, fix))
		}
	}
	return nil
}

func (e *Editor) warnOnce(warning string) {
	if !slices.Contains(e.warned, warning) {
		e.warned = append(e.warned, warning)
		e.Owner.Sink.Warnf("%s", warning)
	}
}
