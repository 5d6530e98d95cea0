package deploy

import (
	"context"

	"k8s.io/client-go/util/retry"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/repeats"
)

// warnOfRepeats tells of each variable or port that a chart lists twice.
func (e *Editor) warnOfRepeats(all []manifest.Object) {
	for _, object := range all {
		for _, warning := range repeats.Warnings(object) {
			e.warnOnce(warning)
		}
	}
}

// mendRepeats corrects a workload after Helm's upgrade. Its patch takes two entries of one key for one,
// and so may keep an old value or lose the entry, also when only the earlier revision had the repeat.
func (d Deployer) mendRepeats(ctx context.Context, r objects.Ref, wanted manifest.Object) error {
	if !repeats.MayBeIn(wanted) || runsOnce(wanted) {
		return nil
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		found, err := d.Find(ctx, r)
		if len(found) == 0 || !repeats.Restore(found[0], wanted) {
			return err
		}
		// It is Helm's write that is completed, and Helm's next has to be free to change it.
		_, err = d.Update(ctx, r, "helm", found[0])
		return err
	})
}
