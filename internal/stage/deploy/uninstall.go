package deploy

import (
	"context"
	"errors"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// CleanRelease uninstalls a release that was made for a dead run. Of any other, it undoes what that run left pending.
func CleanRelease(ctx context.Context, c objects.Client, key owner.Key, found *owner.Found) error {
	h, release := helm.Helm{Cluster: c.Connection}, helm.Release{Name: key.Name, Namespace: key.Namespace}
	switch {
	case found.Marks.Lifetime == marks.ForRun || isUnfinishedInstall(found):
		return uninstall(ctx, c, h, release, found.Created)
	case found.IsPending():
		return rollBack(ctx, c, h, release)
	}
	return nil
}

// rollBack gets a release out of its pending state. A rollback that fails does that too, as Helm 3's does
// when the pending revision was to remove an object and has not yet done so.
func rollBack(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release) error {
	failure := h.Rollback(ctx, release)
	if failure == nil {
		return nil
	}
	found, err := subjectOf(release).Look(ctx, c)
	if err != nil || found == nil || found.IsPending() {
		return failure
	}
	c.Sink.Warnf("release %s may keep changes of the upgrade that was killed: %v", release.Name, failure)
	return nil
}

// isUnfinishedInstall reports whether this program began to install the release, and was killed. There is nothing to roll back to.
func isUnfinishedInstall(found *owner.Found) bool {
	return found.Marks.Lifetime != "" && found.ReleaseStatus() == "pending-install"
}

// isUninstalled reports whether only the history of the release is left, as after `helm uninstall --keep-history`.
func isUninstalled(found *owner.Found) bool { return found.ReleaseStatus() == "uninstalled" }

// uninstall returns once the release's pods are gone too. Helm leaves the objects of hooks:
// those created since the install began, if that is known, are deleted, and others are listed.
func uninstall(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release, since time.Time) error {
	var waits []func() error
	// What cannot be read is still uninstalled, only not waited for.
	refs, _ := refsOf(ctx, c, h, release, helm.Manifest)
	hooks, _ := refsOf(ctx, c, h, release, helm.Hooks)
	for _, ref := range refs {
		switch found, _ := c.Find(ctx, ref); {
		case len(found) == 0:
		case found[0].GetAnnotations()["helm.sh/resource-policy"] == "keep":
			c.Sink.Warnf("%s stays, as its chart asks", ref)
		case ref.IsWorkload():
			waits = append(waits, c.WatchDeletion(ctx, ref, found[0]))
		}
	}
	if err := removeReleaseShowingHooks(ctx, c, h, release, hooks); err != nil {
		return err
	}
	errs := []error{removeHooks(ctx, c, release, hooks, since)}
	for _, wait := range waits {
		errs = append(errs, wait())
	}
	return errors.Join(errs...)
}

// removeReleaseShowingHooks prints the output of a pre-delete or post-delete hook that fails.
func removeReleaseShowingHooks(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release, hooks []objects.Ref) error {
	endings := &chartEndings{client: c}
	defer endings.forgetHooks()
	if len(hooks) > 0 {
		endings.since, _ = c.Now(ctx) // without the time, an earlier hook's output may be shown
		endings.followHooks(ctx, hooks)
	}
	err := removeRelease(ctx, c, h, release)
	if err != nil {
		for _, line := range endings.failedHookOutput(ctx) {
			c.Sink.Warnf("a hook of release %s printed: %s", release.Name, line)
		}
	}
	return err
}

// removeRelease spares the history that someone had kept before the release was installed.
func removeRelease(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release) error {
	found, err := subjectOf(release).Look(ctx, c)
	if err != nil {
		return err
	}
	if found == nil || found.Object.GetLabels()["version"] == "1" {
		return h.Uninstall(ctx, release)
	}
	history, err := h.History(ctx, release)
	if err != nil {
		return err
	}
	if !history.HasEarlierRelease() {
		return h.Uninstall(ctx, release)
	}
	if !isUninstalled(found) {
		if err := h.UninstallKeepingHistory(ctx, release); err != nil {
			return err
		}
	}
	_, err = subjectOf(release).Remark(ctx, c, func(now *owner.Found) (marks.Marks, error) {
		if !isUninstalled(now) {
			return now.Marks, nil // someone has installed it again
		}
		return marks.Marks{}, nil
	})
	return err
}

// awaitTerminating waits for objects that a finalizer holds, such as volume claims. An install would take them over, and then lose them.
func awaitTerminating(ctx context.Context, c objects.Client, refs []objects.Ref) error {
	for _, ref := range refs {
		found, err := c.Find(ctx, ref)
		if err != nil {
			return err
		}
		if len(found) == 0 || found[0].GetDeletionTimestamp() == nil {
			continue
		}
		if err := c.Delete(ctx, ref, found[0]); err != nil {
			return err
		}
	}
	return nil
}

func removeHooks(ctx context.Context, c objects.Client, release helm.Release, hooks []objects.Ref, since time.Time) error {
	var errs []error
	for _, ref := range hooks {
		switch found, err := c.Find(ctx, ref); {
		case err != nil || len(found) == 0 || found[0].GetAnnotations()["helm.sh/hook"] == "":
			errs = append(errs, err)
		case since.IsZero() || found[0].GetCreationTimestamp().Time.Before(since):
			c.Sink.Warnf("%s, a hook of release %s, stays", ref, release.Name)
		default:
			errs = append(errs, c.Delete(ctx, ref, found[0]))
		}
	}
	return errors.Join(errs...)
}
