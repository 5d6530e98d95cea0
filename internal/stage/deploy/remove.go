package deploy

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/result"
)

// Remover removes what this project's `verify deploy` created.
type Remover struct {
	owner.Owner
	Helm helm.Helm
	// Force also removes what the config names but someone else created, except for another project's namespace.
	Force bool
	// Origin is that of the config whose instances are to go.
	Origin Origin
	// OnEffect, if set, is told of each thing that is deleted or spared.
	OnEffect func(result.Effects)
}

func (r Remover) note(effect result.Effects) {
	if r.OnEffect != nil {
		r.OnEffect(effect)
	}
}

// notOursError says why something is left.
type notOursError string

func (e notOursError) Error() string { return string(e) }

const (
	forceHint          = "; --force deletes what the config names"
	errNotDeployed     = notOursError("which `verify deploy` did not create" + forceHint)
	errOthersDeployed  = notOursError("which another project deployed" + forceHint)
	errOthersNamespace = notOursError("which another project created")
)

// Remove goes in the reverse of the order of deployment, and on past what it cannot remove.
func (r Remover) Remove(ctx context.Context, releases []helm.Release, plain []manifest.Object) error {
	failures := []error{r.RemoveInstances(ctx, plain, Leftovers{OfDeploys: true})}
	plain = slices.DeleteFunc(slices.Clone(plain), manifest.IsUnnamed)
	for _, object := range slices.Backward(plain) {
		if !isNamespace(object) {
			failures = append(failures, r.removeObject(ctx, object, r.Force), r.removeOtherVersions(ctx, object))
		}
	}
	for _, release := range slices.Backward(releases) {
		failures = append(failures, r.removeRelease(ctx, release))
	}
	failures = append(failures, r.removeHandedOver(ctx, releases, plain))
	for _, release := range releases {
		if release.CreateNamespace {
			failures = append(failures, r.removeObject(ctx, namespaceObject(release.Namespace), false))
		}
	}
	for _, object := range slices.Backward(plain) {
		if isNamespace(object) {
			failures = append(failures, r.removeObject(ctx, object, r.Force))
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return objects.WarnIfHeld(r.Sink, errors.Join(failures...))
}

// checkDeletable returns a notOursError unless a thing with those marks may be deleted.
func checkDeletable(id owner.Identity, m marks.Marks, isNamespace, force bool) error {
	switch {
	case id.HasDeployed(m):
		return nil
	case isNamespace && m.Project != "" && m.Project != id.Project:
		return errOthersNamespace
	case force:
		return nil
	case m.Lifetime == marks.UntilDeleted:
		return errOthersDeployed
	}
	return errNotDeployed
}

func (r Remover) removeObject(ctx context.Context, object manifest.Object, force bool) error {
	ref, err := r.RefOf(ctx, object)
	if meta.IsNoMatchError(err) {
		return nil // without its definition, no object of a kind exists
	}
	if err != nil {
		return err
	}
	s := owner.ObjectSubject(ref)
	wasThere, err := owner.DeleteIf(ctx, r.Client, ref, func(found *owner.Found) error {
		if err := checkDeletable(r.Identity, found.Marks, isNamespace(object), force); err != nil {
			return err
		}
		return s.CheckNotInUse(found)
	})
	if wasThere && err == nil {
		r.Sink.Progressf("deleted %s", ref)
		r.note(result.Effects{ObjectsDeleted: 1})
	}
	return r.unlessLeft(s, err)
}

// unlessLeft turns a decision to leave something into a warning.
func (r Remover) unlessLeft(s owner.Subject, err error) error {
	if _, isNotOurs := errors.AsType[notOursError](err); isNotOurs {
		r.Sink.Warnf("left %s, %v", s, err)
		r.note(result.Effects{Spared: 1})
		return nil
	}
	if _, hasTenant := errors.AsType[*owner.TenantError](err); hasTenant {
		r.Sink.Warnf("left %s: %v", s, err)
		r.note(result.Effects{Spared: 1})
		return nil
	}
	return err
}

func (r Remover) removeRelease(ctx context.Context, release helm.Release) error {
	exists, installed, err := r.takeRelease(ctx, release)
	if err != nil || !exists {
		return r.unlessLeft(subjectOf(release), err)
	}
	if err := uninstall(ctx, r.Client, r.Helm, release, installed); err != nil {
		return err
	}
	r.Sink.Progressf("uninstalled release %s", release.Name)
	r.note(result.Effects{ReleasesDeleted: 1})
	return nil
}

// takeRelease keeps runs away from a release that may be uninstalled, and refuses any other.
// installed is zero unless this project is known to have installed it, and so to have made its hooks.
func (r Remover) takeRelease(ctx context.Context, release helm.Release) (exists bool, installed time.Time, err error) {
	if !owner.CanMarkReleases() {
		exists, err = r.checkReleaseByLabels(ctx, release)
		return exists, installed, err
	}
	check := func(found *owner.Found) error { return checkDeletable(r.Identity, found.Marks, false, r.Force) }
	// That another project's release is in use is no error, so whose it is comes first.
	found, err := subjectOf(release).Look(ctx, r.Client)
	if found == nil {
		return false, installed, err
	}
	if err := check(found); err != nil {
		return true, installed, err
	}
	if r.Identity.HasDeployed(found.Marks) {
		installed = found.Created
	}
	taken, err := r.Take(ctx, subjectOf(release), check)
	return taken != nil, installed, err
}

// checkReleaseByLabels is for records that are kept outside the cluster, which only Helm can read.
func (r Remover) checkReleaseByLabels(ctx context.Context, release helm.Release) (exists bool, err error) {
	exists, err = r.Helm.Exists(ctx, release, "")
	if err != nil || !exists || r.Force {
		return exists, err
	}
	isOurs, err := isDeployed(ctx, r.Owner, release)
	if err == nil && !isOurs {
		err = errNotDeployed
	}
	return true, err
}

// isDeployed reports whether this project's `verify deploy` installed the release.
func isDeployed(ctx context.Context, o owner.Owner, release helm.Release) (bool, error) {
	if owner.CanMarkReleases() {
		found, err := subjectOf(release).Look(ctx, o.Client)
		return found != nil && o.Identity.HasDeployed(found.Marks), err
	}
	deployed := marks.Marks{Lifetime: marks.UntilDeleted, Project: o.Identity.Project}.AsLabels("")
	for _, selector := range []string{
		marks.CreatedAnnotation + "=" + deployed[marks.CreatedAnnotation],
		marks.ReleaseLabelV1 + "=" + string(marks.UntilDeleted),
	} {
		isOurs, err := helm.Helm{Cluster: o.Connection}.Exists(ctx, release, selector)
		if err != nil || isOurs {
			return isOurs, err
		}
	}
	return false, nil
}
