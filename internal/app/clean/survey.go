package clean

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/diag"
)

// listeningTime is long enough for a live run to write a heartbeat, also through a slow server.
const listeningTime = marks.HeartbeatPeriod + 10*time.Second

// survey is what runs have in the cluster at one time.
type survey struct {
	runs     []*run
	remnants []marks.Remnant
	// now is by the API server's clock.
	now time.Time
	// isBeating has the owners that have written something since an earlier survey.
	isBeating map[string]bool
}

func takeSurvey(ctx context.Context, client objects.Client, options Options) (survey, error) {
	runs, now, err := find(ctx, client.Connection, options)
	if err != nil {
		d := diag.Refused("list Jobs and pods", err, diag.Siblings{})
		explained := fmt.Errorf("%s\n  %w", d.Cause, err)
		if d.Fix != "" {
			explained = fmt.Errorf("%w\n  fix: %s", explained, d.Fix)
		}
		return survey{}, explained
	}
	remnants, err := applicationRemnants(ctx, client, options)
	return survey{runs: runs, remnants: remnants, now: now}, err
}

// hasUnknownRun reports whether a run is there of which neither life nor death is proven.
func (s survey) hasUnknownRun() bool {
	isUnknownRun := func(r *run) bool {
		signs := r.signs(marks.OfOwner(r.owner), s.now)
		return signs.process == marks.Unknown && !signs.expired
	}
	isOfUnknownRun := func(remnant marks.Remnant) bool {
		return !remnant.HasEnded && marks.OfOwner(remnant.Owner) == marks.Unknown
	}
	return slices.ContainsFunc(s.runs, isUnknownRun) || slices.ContainsFunc(s.remnants, isOfUnknownRun)
}

// listen takes a second survey, by when every live run has written something.
func listen(ctx context.Context, client objects.Client, options Options, earlier survey) (survey, error) {
	if !kube.Sleep(ctx, listeningTime) {
		return survey{}, ctx.Err()
	}
	later, err := takeSurvey(ctx, client, options)
	later.isBeating = writersBetween(earlier, later)
	return later, err
}

// trace is something that only a live run brings about: a thing, or a heartbeat on it.
type trace struct{ owner, thing, beat string }

func (s survey) traces() map[trace]bool {
	traces := map[trace]bool{}
	note := func(owner, thing, beat string) {
		traces[trace{owner, thing, ""}] = true
		traces[trace{owner, thing, beat}] = true
	}
	for _, r := range s.runs {
		for _, job := range r.jobs {
			note(r.owner, string(job.UID), job.Annotations[marks.HeartbeatAnnotation])
		}
	}
	for _, remnant := range s.remnants {
		note(remnant.Owner, remnant.What, remnant.Beat)
	}
	return traces
}

func writersBetween(earlier, later survey) map[string]bool {
	writers, known := map[string]bool{}, earlier.traces()
	for t := range later.traces() {
		if !known[t] && t.owner != "" {
			writers[t.owner] = true
		}
	}
	return writers
}
