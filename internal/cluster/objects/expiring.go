package objects

import (
	"context"
	"time"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/source/manifest"
)

// Expires reports whether the object is a Job that the cluster removes some time after its end.
func Expires(object manifest.Object) bool {
	return object.GetAPIVersion() == "batch/v1" && object.GetKind() == "Job" && field(object, "spec", "ttlSecondsAfterFinished") != nil
}

// Target is the one object that r names, as Client.Endings knows it.
func (r Ref) Target() endings.Target {
	return endings.Target{Kind: r.Kind(), Namespace: r.Namespace, Name: r.Name}
}

// ExpectEnding comes before an object is written. If it Expires, its end is recorded. No earlier Job's end can stand for it afterwards.
func (c Client) ExpectEnding(ctx context.Context, r Ref, wanted manifest.Object) {
	if Expires(wanted) && r.Name != "" {
		c.Endings.Follow(ctx, r.Target(), time.Time{})
	} else if r.Is("batch", "Job") {
		c.Endings.Forget(r.Target())
	}
}
