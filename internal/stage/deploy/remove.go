package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/owner"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// Remover removes what an earlier `verify deploy` created.
type Remover struct {
	objects.Client
	Helm helm.Helm
	// Force also removes what the config names but someone else created.
	Force bool
}

// Remove goes in the reverse of the order of deployment, and on past what it cannot remove.
func (r Remover) Remove(ctx context.Context, releases []helm.Release, plain []manifest.Object) (err error) {
	removeObjects := func(namespaces bool) {
		for _, object := range slices.Backward(plain) {
			if isNamespace(object) != namespaces || ctx.Err() != nil {
				continue
			}
			// Without its definition, no object of a kind exists.
			if ref, refErr := r.RefOf(ctx, object); refErr == nil {
				err = errors.Join(err, r.removeObject(ctx, ref, r.Force))
			} else if !meta.IsNoMatchError(refErr) {
				err = errors.Join(err, refErr)
			}
		}
	}
	removeObjects(false)
	for _, release := range slices.Backward(releases) {
		err = errors.Join(err, r.removeRelease(ctx, release))
	}
	for _, release := range releases {
		if ref, refErr := r.Resolve(ctx, "namespace/"+release.Namespace, "", ""); release.CreateNamespace && refErr == nil {
			err = errors.Join(err, r.removeObject(ctx, ref, false))
		}
	}
	removeObjects(true)
	return errors.Join(err, ctx.Err())
}

func (r Remover) removeObject(ctx context.Context, ref objects.Ref, force bool) error {
	switch found, err := r.Find(ctx, ref); {
	case err != nil || len(found) == 0:
		return err
	case !force && !owner.CreatedFor(owner.UntilDeleted, found[0]):
		r.leave(ref.String())
		return nil
	default:
		if err := r.Delete(ctx, ref, found[0]); err != nil {
			return err
		}
	}
	r.Sink.Progressf("deleted %s", ref)
	return nil
}

func (r Remover) leave(what string) {
	r.Sink.Warnf("left %s, which `verify deploy` did not create; --force deletes what the config names", what)
}

func (r Remover) removeRelease(ctx context.Context, release helm.Release) error {
	if exists, err := r.Helm.Exists(ctx, release, ""); err != nil || !exists {
		return err
	}
	ours, err := r.Helm.Exists(ctx, release, fmt.Sprint(lifetimeLabel, "=", owner.UntilDeleted))
	switch {
	case err != nil:
	case !ours && !r.Force:
		r.leave("release " + release.Name)
	default:
		if err = uninstall(ctx, r.Client, r.Helm, release, time.Time{}); err == nil {
			r.Sink.Progressf("uninstalled release %s", release.Name)
		}
	}
	return err
}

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
	if err := h.Uninstall(ctx, release); err != nil {
		return err
	}
	errs := []error{removeHooks(ctx, c, release, hooks, since)}
	for _, wait := range waits {
		errs = append(errs, wait())
	}
	return errors.Join(errs...)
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
