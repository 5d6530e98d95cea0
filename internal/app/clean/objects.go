package clean

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// errTaken spares what a run has adopted, or someone has replaced, since it was listed.
var errTaken = errors.New("another run has just taken it over")

// applicationRemnants lists what runs deployed, set up or claimed, of every kind that the user may list, in the order of removal.
func applicationRemnants(ctx context.Context, client objects.Client, options Options) ([]marks.Remnant, error) {
	kinds, err := client.Kinds(ctx)
	if err != nil {
		return nil, err
	}
	for i := range kinds {
		kinds[i].Selector = marks.RunIDLabel
		if options.RunID != "" {
			kinds[i].Selector += "=" + options.RunID
		}
	}
	labelled, err := client.FindAll(ctx, kinds)
	if err != nil {
		return nil, err
	}
	left := slices.DeleteFunc(slices.Clone(labelled), func(l objects.Listed) bool { return !isRemnant(l.Object, options) })
	// The newest first, but a namespace after all that may be in it.
	slices.SortStableFunc(left, func(a, b objects.Listed) int {
		return cmp.Or(cmp.Compare(rankOf(a.Ref), rankOf(b.Ref)), b.Object.GetCreationTimestamp().Compare(a.Object.GetCreationTimestamp().Time))
	})

	// A release has to be uninstalled before its namespace goes, or its cluster-wide objects would stay.
	inOtherNamespaces, err := client.FindAll(ctx, recordKindsIn(left, kinds, options))
	if err != nil {
		return nil, err
	}
	releases, err := releaseRemnants(ctx, client, options, slices.Concat(labelled, inOtherNamespaces))
	if err != nil {
		return nil, err
	}
	var remnants []marks.Remnant
	for _, l := range left {
		remnants = append(remnants, objectRemnant(client, l))
	}
	// Plain objects are deployed after releases, whose kinds they may be of, and namespaces before both.
	firstNamespace := slices.IndexFunc(left, func(l objects.Listed) bool { return isNamespace(l.Ref) })
	if firstNamespace < 0 {
		firstNamespace = len(left)
	}
	return slices.Insert(remnants, firstNamespace, releases...), nil
}

func isNamespace(r objects.Ref) bool { return r.Is("", "Namespace") }

func rankOf(r objects.Ref) int {
	if isNamespace(r) {
		return 1
	}
	return 0
}

// isRemnant reports whether a run made or claimed that very object, and it is where the options say to look.
func isRemnant(object manifest.Object, options Options) bool {
	m := owner.MarksOf(object)
	switch {
	case owner.ReleaseOf(object) != "":
		return false // the marks on a record are those of its release
	case m.Lifetime != marks.ForRun && m.Holder == "":
		return false
	case m.Lifetime == "" && object.GetLabels()[k8sjob.ManagedByLabel] == k8sjob.ManagedBy && object.GetKind() == "Job":
		return false // a test's Job is removed as one
	case m.Lifetime == marks.ForRun && m.Project == "" && len(object.GetOwnerReferences()) > 0:
		return false // a test's files and secrets go with its Job
	case object.GetNamespace() != "" || !options.NamespaceIsChosen || options.RunID != "":
		return true
	}
	return m.Home == options.Namespace || object.GetKind() == "Namespace" && object.GetName() == options.Namespace
}

// recordKindsIn picks the kinds in which Helm may keep records, in each namespace that a run made and that has not been looked into.
func recordKindsIn(left []objects.Listed, kinds []objects.Ref, options Options) []objects.Ref {
	var refs []objects.Ref
	for _, l := range left {
		hasBeenListed := options.Namespace == "" || options.Namespace == l.Ref.Name
		if !isNamespace(l.Ref) || hasBeenListed || owner.MarksOf(l.Object).Lifetime != marks.ForRun {
			continue
		}
		for _, kind := range kinds {
			if kind.Is("", "Secret") || kind.Is("", "ConfigMap") {
				kind.Namespace = l.Ref.Name
				refs = append(refs, kind)
			}
		}
	}
	return refs
}

func remnantOf(resource result.Resource, m marks.Marks) marks.Remnant {
	remnant := marks.Remnant{What: resource.String(), RunID: m.RunID, Owner: m.Holder, HasEnded: m.Holder == "", Beat: m.Beat}
	if m.Lifetime != marks.ForRun {
		remnant.What = "the claim on " + remnant.What
	}
	return remnant
}

func checkUnchanged(found *owner.Found, listed marks.Marks) error {
	if found.Marks != listed {
		return errTaken
	}
	return nil
}

// objectRemnant deletes what was made for a run. Of anything else, it only ends the run's claim.
func objectRemnant(client objects.Client, l objects.Listed) marks.Remnant {
	listed := owner.MarksOf(l.Object)
	remnant := remnantOf(client.Describe(l.Ref), listed)
	remnant.Created = l.Object.GetCreationTimestamp().Time
	remnant.Remove = func(ctx context.Context) error {
		if listed.Lifetime == marks.ForRun {
			_, err := owner.DeleteIf(ctx, client, l.Ref, func(found *owner.Found) error { return checkUnchanged(found, listed) })
			return err
		}
		return endClaim(ctx, client, owner.ObjectSubject(l.Ref), listed.Holder)
	}
	return remnant
}

func endClaim(ctx context.Context, client objects.Client, s owner.Subject, holder string) error {
	_, err := s.Remark(ctx, client, func(found *owner.Found) (marks.Marks, error) {
		if found.Marks.Holder != holder {
			return found.Marks, nil
		}
		return found.Marks.Unheld(), nil
	})
	return err
}
