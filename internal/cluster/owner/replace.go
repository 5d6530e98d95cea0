package owner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// MayReplace reports whether this run created or adopted that very object, or this project's `verify deploy` created it.
func (o Owner) MayReplace(live manifest.Object) bool {
	standing := o.Identity.judge(MarksOf(live))
	return standing == own || standing == deployed
}

// Recreate deletes an object that MayReplace allows it to, and creates it anew.
func (o Owner) Recreate(ctx context.Context, r objects.Ref, live, wanted manifest.Object) error {
	if !o.MayReplace(live) {
		return fmt.Errorf("%s is not this project's to replace", r)
	}
	defer o.Holdings.Turn(KeyOf(r))()
	return o.replace(ctx, r, live, prepared(r, wanted), "has to start again")
}

// updateOurs replaces the object where an update would not do. Of what an earlier deploy made, it replaces only Pods and Jobs.
func (o Owner) updateOurs(ctx context.Context, r objects.Ref, live, wanted manifest.Object) error {
	if why := whyRunAgain(live, wanted); why != "" {
		return o.replace(ctx, r, live, wanted, why)
	}
	isThisRuns := o.Ledger.Holds(KeyOf(r))
	hasChanged, err := o.update(ctx, r, live, wanted)
	switch {
	case IsRefusedAsImmutable(err) && !holdsData(r) && (isThisRuns || runsOnce(live) || o.ReplacesDeployed):
		return o.replace(ctx, r, live, wanted, "cannot be changed in that way")
	case err != nil:
		return err
	case !isThisRuns:
		o.tellOfUpdate(r)
	case hasChanged:
		o.Sink.Progressf("updated %s", r)
	}
	return nil
}

// updateForeign deletes nothing, and so refuses a Pod or Job that only a new one could bring up to date.
func (o Owner) updateForeign(ctx context.Context, r objects.Ref, live, wanted manifest.Object) error {
	refuse := func(why string) error {
		return fmt.Errorf("%s %s, and is not this project's to replace; rename it here, or remove it: %s", r, why, o.Describe(r).Remove)
	}
	if runsOnce(live) {
		if why := whyOutdated(live, wanted, o.Holdings.writtenConfigs()); why != "" {
			return refuse(why)
		}
		// A Job's template cannot be given a stamp, and on a Pod it would vouch for config that the Pod may not have read.
		if stampOf(live) == "" {
			removeStamp(wanted)
		}
	}
	_, err := o.update(ctx, r, live, wanted)
	if runsOnce(live) && IsRefusedAsImmutable(err) {
		return refuse("cannot be changed in that way")
	}
	if err == nil {
		o.tellOfUpdate(r)
	}
	return err
}

func (o Owner) tellOfUpdate(r objects.Ref) {
	if o.Identity.Lifetime == marks.ForRun {
		o.Sink.Progressf("updated %s, which existed before and will be left", r)
	} else {
		o.Sink.Progressf("updated %s", r)
	}
}

// renew makes an adopted object what a create would have made.
func (o Owner) renew(ctx context.Context, r objects.Ref, live, wanted manifest.Object) error {
	if holdsData(r) {
		return o.updateOurs(ctx, r, live, wanted)
	}
	return o.replace(ctx, r, live, wanted, "has to be new")
}

// replace deletes an object of ours, and creates it anew. What an earlier deploy made stays that deploy's.
func (o Owner) replace(ctx context.Context, r objects.Ref, live, wanted manifest.Object, why string) error {
	o.Sink.Progressf("replacing %s, which %s", r, why)
	isThisRuns := o.Ledger.Holds(KeyOf(r))
	o.Hurry = o.Hurry && isThisRuns
	if err := o.Delete(ctx, r, live); err != nil {
		return err
	}
	if isThisRuns {
		return o.create(ctx, r, wanted, o.SendFirstApply)
	}
	_, _, err := o.createMarked(ctx, r, wanted, MarksOf(live), o.SendFirstApply)
	return err
}

// holdsData reports whether deleting an object of the kind takes more with it than a manifest can bring back.
func holdsData(r objects.Ref) bool {
	return slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"}, r.Kind())
}

// IsRefusedAsImmutable reports whether the server refused a request because it was an update.
func IsRefusedAsImmutable(err error) bool {
	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	if !isRefusal || !apierrors.IsInvalid(refusal) || strings.Contains(refusal.Error(), "metadata.uid") {
		return false
	}
	// The API has no reason of its own for this, so the server's words have to do.
	phrases := []string{"immutable", "may not change", "Forbidden: updates to", "can not be modified", "may not add or remove"}
	return slices.ContainsFunc(phrases, func(words string) bool { return strings.Contains(refusal.Error(), words) })
}
