package objects

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/repeats"
)

// applyWithRepeats stands in for the server-side apply of an object that exists, which refuses a variable or port that is listed twice.
// The server works out what that apply would do without the repeats, and the result is written with them.
func (c Client) applyWithRepeats(ctx context.Context, r Ref, object manifest.Object, options metav1.ApplyOptions) (manifest.Object, error) {
	rehearsal := options
	rehearsal.DryRun = []string{metav1.DryRunAll}
	// A controller may write the object's status between the two requests.
	const mostTries = 10
	for try := 1; ; try++ {
		applied, err := c.resource(r).Apply(ctx, r.Name, repeats.Without(object), rehearsal)
		if err != nil {
			return nil, err
		}
		repeats.Restore(applied, object)
		written, err := c.resource(r).Update(ctx, applied, metav1.UpdateOptions{FieldManager: options.FieldManager, DryRun: options.DryRun})
		if !apierrors.IsConflict(err) || try == mostTries {
			return written, err
		}
	}
}
