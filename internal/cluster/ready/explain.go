package ready

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// Explanation is what keeps an object from being ready.
type Explanation struct {
	*result.Diagnosis
	// LastLines reads the output of the pod to blame, which is empty if there is none.
	LastLines func(context.Context) []string
}

// Explain gives the diagnosis that a wait for the object would give now. unready is what its own status says.
func Explain(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object, unready diag.Unready) Explanation {
	w := &wait{Client: c}
	worst := w.diagnose(ctx, []pending{{unready, r, object}})
	return Explanation{Diagnosis: worst.Diagnosis, LastLines: func(ctx context.Context) []string { return w.outputOf(ctx, worst) }}
}

// Trouble is the Explanation of a workload or Service that is not ready. For any other object, and where it cannot be told,
// the Diagnosis is nil.
func Trouble(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) Explanation {
	if !HasPods(r) {
		return Explanation{}
	}
	unready, err := Judge(ctx, c, r, object)
	if unready == nil || err != nil {
		return Explanation{}
	}
	return Explain(ctx, c, r, object, *unready)
}

// Judge is nil for an object that is ready for use.
func Judge(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	unready, err := (&wait{Client: c}).readiness(ctx, c, r, object)
	if unready != nil {
		unready.Name = r.String()
	}
	return unready, err
}

// AddTo makes the explanation a part of a verdict that has a diagnosis of its own.
func (e Explanation) AddTo(ctx context.Context, verdict result.Verdict) result.Verdict {
	own := *verdict.Diagnosis
	own.Evidence = slices.Concat(own.Evidence, []string{e.Cause}, e.Evidence)
	if !diag.Routine(e.Diagnosis) {
		own.Fix = e.Fix
	}
	verdict.Diagnosis, verdict.LastLines = &own, e.LastLines(ctx)
	return verdict
}
