package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/result"
)

var (
	errNotUpgraded        = errors.New("the release is used as it is")
	errInstalledByAnother = errors.New("someone else has just installed it")
)

// ReleaseKey is a release's key in the ledger.
func ReleaseKey(release helm.Release) owner.Key {
	return owner.ReleaseKey(release.Namespace, release.Name)
}

func subjectOf(release helm.Release) owner.Subject {
	return owner.ReleaseSubject(release.Namespace, release.Name)
}

func (d Deployer) installAll(ctx context.Context, releases []helm.Release) error {
	for _, release := range releases {
		err := d.putRelease(ctx, release)
		isUpToDate := err == nil
		if errors.Is(err, errNotUpgraded) {
			d.Sink.Warnf("release %s exists and is not upgraded, as upgradeOnChange is false; it may not hold this run's images", release.Name)
		} else if err != nil {
			return err
		}
		if err := d.trackRelease(ctx, release, isUpToDate); err != nil {
			return err
		}
	}
	return nil
}

func (d Deployer) trackRelease(ctx context.Context, release helm.Release, isUpToDate bool) error {
	all, err := d.Helm.Objects(ctx, release, helm.Manifest)
	if err != nil {
		return err
	}
	for _, object := range all {
		r, err := d.RefOf(ctx, object)
		if err != nil {
			return err
		}
		d.Track(r)
		if !isUpToDate {
			continue
		}
		if err := d.mendRepeats(ctx, r, object); err != nil {
			return err
		}
		d.OnInstalled(r, object)
	}
	return nil
}

func (d Deployer) putRelease(ctx context.Context, release helm.Release) error {
	if release.CreateNamespace {
		if err := d.ensureNamespace(ctx, release.Namespace); err != nil {
			return err
		}
	}
	defer d.Holdings.Turn(ReleaseKey(release))()
	err := d.installOrUpgrade(ctx, release)
	if errors.Is(err, errInstalledByAnother) {
		err = d.installOrUpgrade(ctx, release)
	}
	return err
}

func (d Deployer) installOrUpgrade(ctx context.Context, release helm.Release) error {
	since, err := d.Now(ctx)
	if err != nil {
		return err
	}
	if !owner.CanMarkReleases() {
		return d.installOrUpgradeUnheld(ctx, release, since)
	}
	taken, err := d.Take(ctx, subjectOf(release), func(found *owner.Found) error { return d.checkRelease(release, found) })
	if err != nil {
		return err
	}
	if taken == nil {
		return d.install(ctx, release, since, helm.Helm.Install)
	}
	if isUninstalled(taken.Found) {
		return d.install(ctx, release, since, helm.Helm.Replace)
	}
	if taken.IsAdopted {
		d.Sink.Progressf("adopted release %s from a run that has ended", release.Name)
		d.enterRelease(release, taken.Created)
	}

	isThisRuns := d.isThisRuns(release, taken.Found)
	switch {
	case taken.IsPending() && (isThisRuns || isUnfinishedInstall(taken.Found)):
		d.Sink.Progressf("uninstalling release %s, which was left as %s", release.Name, taken.ReleaseStatus())
		return d.reinstall(ctx, release, taken.Created)
	case taken.IsAdopted:
		// An upgrade would not run the chart's install hooks, and so would test what the dead run's have left.
		d.Sink.Progressf("uninstalling release %s, to install it anew", release.Name)
		return d.reinstall(ctx, release, taken.Created)
	case taken.IsPending():
		d.Sink.Progressf("rolling back release %s, which a run left as %s", release.Name, taken.ReleaseStatus())
		if err := rollBack(ctx, d.Client, d.Helm, release); err != nil {
			return err
		}
	}
	return d.upgrade(ctx, release, since, taken.Created, isThisRuns)
}

// reinstall is for a release that is this run's to remove. installedAt is when its earlier install began, if that is known.
func (d Deployer) reinstall(ctx context.Context, release helm.Release, installedAt time.Time) error {
	refs, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Manifest) // what cannot be read is only not waited for
	if err := uninstall(ctx, d.Client, d.Helm, release, installedAt); err != nil {
		return err
	}
	if err := awaitTerminating(ctx, d.Client, refs); err != nil {
		return err
	}
	since, err := d.Now(ctx)
	if err != nil {
		return err
	}
	if !owner.CanMarkReleases() {
		return d.installOrUpgradeUnheld(ctx, release, since)
	}
	left, err := subjectOf(release).Look(ctx, d.Client)
	if err != nil {
		return err
	}
	if left != nil && isUninstalled(left) {
		return d.install(ctx, release, since, helm.Helm.Replace)
	}
	return d.install(ctx, release, since, helm.Helm.Install)
}

func (d Deployer) isThisRuns(release helm.Release, found *owner.Found) bool {
	return found.Marks.Lifetime != "" && d.Ledger.Holds(ReleaseKey(release))
}

// checkRelease is asked about a release that no other live run holds, before this one takes it.
func (d Deployer) checkRelease(release helm.Release, found *owner.Found) error {
	switch {
	case d.Identity.HasMadeForRun(found.Marks) || d.isThisRuns(release, found) || isUninstalled(found):
		return nil
	case found.IsPending() && found.Marks.Holder != "":
		return nil
	case !release.Upgrades:
		return errNotUpgraded
	case found.IsPending():
		return fmt.Errorf("release %s is %s, and not by a run of verify; wait for that or, if it was killed, undo it with `helm rollback`",
			release.Name, found.ReleaseStatus())
	}
	return nil
}

// installCommand is Helm's Install or Replace.
type installCommand func(h helm.Helm, ctx context.Context, release helm.Release, labels string) error

// install marks the release in the very record that creates it, and Helm lets only one of two installs write that.
func (d Deployer) install(ctx context.Context, release helm.Release, since time.Time, command installCommand) error {
	s, resource := subjectOf(release), d.Helm.Describe(release)
	d.Sink(result.Event{Kind: result.Creating, Resource: &resource})
	d.Sink.Progressf("installing release %s", release.Name)
	d.Expect(ctx, s)
	installErr := d.watched(ctx, d.installing(release, since, command))

	// A failed or interrupted install leaves a release too.
	ctx = context.WithoutCancel(ctx)
	found, err := d.Confirm(ctx, s)
	isAnothers := found != nil && found.Marks.Holder != marks.Owner()
	if err == nil && (found == nil || isAnothers || isUninstalled(found)) {
		d.Sink(result.Event{Kind: result.Released, Resource: &resource})
		if isAnothers && !isUninstalled(found) {
			return fmt.Errorf("cannot install release %s: %w", release.Name, errInstalledByAnother)
		}
		return installErr
	}
	d.enterRelease(release, since)
	if installErr != nil && err == nil {
		d.removeFailedHooks(ctx, release, since)
	}
	return errors.Join(installErr, err)
}

func (d Deployer) installing(release helm.Release, since time.Time, command installCommand) helmRun {
	return helmRun{
		release: release, since: since, timeout: release.InstallTimeout(),
		command: func(ctx context.Context, h helm.Helm) error { return command(h, ctx, release, d.newLabels(release)) },
	}
}

// newLabels are the value of --labels for a release that this run installs.
func (d Deployer) newLabels(release helm.Release) string {
	return labels.Set(d.Identity.NewMarks().AsLabels(marks.ReleasePlace(release.Namespace, release.Name))).String()
}

func (d Deployer) upgrade(ctx context.Context, release helm.Release, since, installedAt time.Time, isThisRuns bool) error {
	if isThisRuns {
		d.Sink.Progressf("upgrading release %s", release.Name)
	} else {
		d.Sink.Progressf("upgrading release %s, which existed before and will be left", release.Name)
	}
	err := d.watched(ctx, helmRun{
		release: release, since: since, timeout: release.UpgradeTimeout(),
		command: func(ctx context.Context, h helm.Helm) error { return h.Upgrade(ctx, release) },
	})
	if err != nil && isThisRuns {
		d.removeFailedHooks(context.WithoutCancel(ctx), release, since)
	}
	if ctx.Err() != nil || err != nil && !isThisRuns {
		return err
	}

	// An upgrade may also have failed for want of what an install hook makes.
	outdated, hooksErr := d.Helm.OutdatedInstallHooks(ctx, release)
	if len(outdated) == 0 {
		return cmp.Or(err, hooksErr)
	}
	names := strings.Join(outdated, ", ")
	if !isThisRuns {
		d.Sink.Warnf("release %s has hooks that run only on install and have changed since: %s; to test them, uninstall it with `%s`",
			release.Name, names, d.Helm.Describe(release).Remove)
		return nil
	}
	d.Sink.Progressf("uninstalling release %s, as hooks that run only on install have changed: %s", release.Name, names)
	return d.reinstall(ctx, release, installedAt)
}

// removeFailedHooks cannot wait for the uninstall, because the next revision may not know of this one's hooks.
func (d Deployer) removeFailedHooks(ctx context.Context, release helm.Release, since time.Time) {
	hooks, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Hooks)
	if err := removeHooks(ctx, d.Client, release, hooks, since); err != nil {
		d.Sink.Warnf("a hook of release %s may remain: %v", release.Name, err)
	}
}

// enterRelease has the release uninstalled at the end, if this run still holds it then. since is when its install began.
func (d Deployer) enterRelease(release helm.Release, since time.Time) {
	d.Enter(owner.Entry{Key: ReleaseKey(release), Resource: d.Helm.Describe(release), Remove: func(ctx context.Context) error {
		isOurs, err := d.holdsOwnRelease(ctx, release)
		if err != nil || !isOurs {
			return err
		}
		return uninstall(ctx, d.Client, d.Helm, release, since)
	}})
}

func (d Deployer) holdsOwnRelease(ctx context.Context, release helm.Release) (bool, error) {
	if !owner.CanMarkReleases() {
		return d.Helm.Exists(ctx, release, d.newLabels(release))
	}
	found, err := subjectOf(release).Look(ctx, d.Client)
	return found != nil && found.Marks.Holder == marks.Owner() && found.Marks.Lifetime != "", err
}

// installOrUpgradeUnheld is for records that are kept outside the cluster, whose labels only an install can set.
func (d Deployer) installOrUpgradeUnheld(ctx context.Context, release helm.Release, since time.Time) error {
	exists, err := d.Helm.Exists(ctx, release, "")
	if err != nil {
		return err
	}
	if !exists {
		d.Sink(result.Event{Kind: result.Creating, Resource: new(d.Helm.Describe(release))})
		d.enterRelease(release, since)
		d.Sink.Progressf("installing release %s", release.Name)
		return d.watched(ctx, d.installing(release, since, helm.Helm.Install))
	}
	isThisRuns := d.Ledger.Holds(ReleaseKey(release))
	if !isThisRuns && !release.Upgrades {
		return errNotUpgraded
	}
	if !isThisRuns {
		d.Sink.Warnf("with this HELM_DRIVER, nothing keeps another run from changing release %s", release.Name)
	}
	return d.upgrade(ctx, release, since, time.Time{}, isThisRuns)
}
