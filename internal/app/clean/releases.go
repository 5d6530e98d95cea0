package clean

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/result"
)

// releaseRemnants lists the Helm releases that runs made or claimed, given objects among which are their records. The newest come first.
func releaseRemnants(ctx context.Context, client objects.Client, options Options, labelled []objects.Listed) ([]marks.Remnant, error) {
	var remnants []marks.Remnant
	seen := map[owner.Key]bool{}
	for _, record := range labelled {
		s := owner.ReleaseSubject(record.Ref.Namespace, owner.ReleaseOf(record.Object))
		if s.Key.Name == "" || seen[s.Key] {
			continue
		}
		seen[s.Key] = true
		found, err := s.Look(ctx, client)
		if err != nil {
			return nil, err
		}
		if found == nil || found.Marks.Lifetime != marks.ForRun && found.Marks.Holder == "" {
			continue
		}
		remnant := remnantOf(result.Resource{Kind: owner.ReleaseKind, Namespace: s.Key.Namespace, Name: s.Key.Name}, found.Marks)
		remnant.Created = found.Created
		remnant.Remove = func(ctx context.Context) error { return cleanRelease(ctx, client, options, s, found.Marks) }
		remnants = append(remnants, remnant)
	}
	slices.SortStableFunc(remnants, func(a, b marks.Remnant) int { return b.Created.Compare(a.Created) })
	return remnants, nil
}

// cleanRelease holds the release while Helm works on it, so that no run adopts it meanwhile.
func cleanRelease(ctx context.Context, client objects.Client, options Options, s owner.Subject, listed marks.Marks) error {
	held := listed
	held.Holder = marks.Owner()
	found, err := s.Remark(ctx, client, func(found *owner.Found) (marks.Marks, error) {
		if found.Marks == held {
			return held, nil // an earlier try's reply was lost
		}
		return held, checkUnchanged(found, listed)
	})
	if found == nil {
		return err
	}
	// Only pods that nothing but the dead run has used are force-deleted.
	client.Hurry = listed.Lifetime == marks.ForRun
	if err := options.CleanRelease(ctx, client, s.Key, found); err != nil {
		return err
	}
	return endClaim(ctx, client, s, held.Holder)
}
