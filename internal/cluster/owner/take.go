package owner

import (
	"context"
	"errors"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
)

const (
	// raceWindow is how new another run's claim has to be for the two runs to have started together.
	raceWindow = 10 * time.Second
	// raceGrace is how long this run's other tasks get to claim something, before it counts as holding nothing.
	raceGrace = 500 * time.Millisecond
)

// Taken is something that existed, and that this run now holds.
type Taken struct {
	*Found
	// IsAdopted says that it was a dead run's until now. The caller enters it in the ledger.
	IsAdopted bool
}

// Take makes this run the only holder of something that exists, until the run ends. It returns nil if there is no such thing.
// check may refuse the thing before it is marked. The caller has its Turn.
func (o Owner) Take(ctx context.Context, s Subject, check func(*Found) error) (*Taken, error) {
	for began, hasTold := time.Now(), false; ; hasTold = true {
		taken, err := o.takeOnce(ctx, s, check)
		refusal, isRefused := errors.AsType[*InUseError](err)
		if !isRefused || time.Since(began) > o.Patience {
			return taken, err
		}
		if !hasTold {
			if !o.winsRace(ctx, refusal.Found) {
				return nil, err
			}
			o.Sink.Progressf("waiting for %s, which run %s has just taken", s, refusal.Found.Marks.RunID)
		}
		if !kube.Sleep(ctx, objects.PollPause(began)) {
			return nil, err
		}
	}
}

func (o Owner) takeOnce(ctx context.Context, s Subject, check func(*Found) error) (*Taken, error) {
	var taken Taken
	found, err := s.Remark(ctx, o.Client, func(found *Found) (marks.Marks, error) {
		if err := s.CheckNotInUse(found); err != nil {
			o.Holdings.drop(s.Key)
			return marks.Marks{}, err
		}
		if err := check(found); err != nil {
			return marks.Marks{}, err
		}
		was := o.Identity.judge(found.Marks)
		// If it is held here already, that may be by an earlier try whose reply was lost, and what that saw stands.
		if !isHeldHere(found.Marks) {
			taken.IsAdopted = was == abandoned
		}
		o.Holdings.add(ctx, o.Client, s)
		return o.Identity.taking(found.Marks, was), nil
	})
	if found == nil {
		return nil, err
	}
	taken.Found = found
	return &taken, nil
}

// winsRace reports whether to wait for another run to give up. Two runs that deploy several modules at once may each
// get a part. Both know which of their names sorts first: that one waits, and the other fails and so lets go.
func (o Owner) winsRace(ctx context.Context, contested *Found) bool {
	if marks.Owner() > contested.Marks.Holder {
		return false
	}
	now, err := o.Now(ctx)
	if err != nil || now.Sub(contested.claimedAt()) > raceWindow {
		return false
	}
	return kube.Sleep(ctx, raceGrace) && len(o.Holdings.all()) > 0
}

// claimedAt is when the marks were last written, heartbeats aside.
func (f *Found) claimedAt() time.Time {
	at := f.Object.GetCreationTimestamp().Time
	for _, write := range f.Object.GetManagedFields() {
		if write.Manager == marks.Manager && write.Time != nil && write.Time.After(at) {
			at = write.Time.Time
		}
	}
	return at
}

// Expect says that another program, such as Helm, is about to create the thing with NewMarks.
func (o Owner) Expect(ctx context.Context, s Subject) { o.Holdings.add(ctx, o.Client, s) }

// Confirm returns what the other program has left, which may be nothing or another run's. If this run holds it,
// the marks now name that very thing.
func (o Owner) Confirm(ctx context.Context, s Subject) (*Found, error) {
	found, err := s.Remark(ctx, o.Client, func(found *Found) (marks.Marks, error) { return found.Marks, nil })
	if err == nil && (found == nil || !isHeldHere(found.Marks)) {
		o.Holdings.drop(s.Key)
	}
	return found, err
}
