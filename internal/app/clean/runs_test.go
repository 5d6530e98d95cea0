package clean

import (
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/k8sjob"
)

func TestOnlyProofOrANameRemovesARun(t *testing.T) {
	now := time.Unix(1700000000, 0)
	created := func(ago time.Duration) *batchv1.Job {
		return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(now.Add(-ago)), Annotations: map[string]string{}}}
	}
	beat := func(ago time.Duration) *batchv1.Job {
		job := created(24 * time.Hour)
		job.Annotations[marks.HeartbeatAnnotation] = marks.Heartbeat(1, 5*time.Minute)
		job.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: marks.HeartbeatManager, Time: new(metav1.NewTime(now.Add(-ago)))}}
		return job
	}
	kept := beat(time.Hour)
	kept.Annotations[k8sjob.KeepAnnotation] = "always"
	jobs := func(list ...*batchv1.Job) []*batchv1.Job { return list }
	for name, c := range map[string]struct {
		jobs    []*batchv1.Job
		process marks.Status
		options Options
		remove  bool
	}{
		"dead process":               {jobs(created(0)), marks.Dead, Options{}, true},
		"dead, but too recent":       {jobs(created(time.Minute)), marks.Dead, Options{OlderThan: time.Hour}, false},
		"alive, whatever else":       {jobs(beat(time.Hour)), marks.Alive, Options{RunID: "x", OlderThan: 1}, false},
		"age is no proof":            {jobs(created(1000 * time.Hour)), marks.Unknown, Options{OlderThan: time.Hour}, false},
		"named":                      {jobs(beat(0)), marks.Unknown, Options{RunID: "x"}, true},
		"beating":                    {jobs(beat(time.Minute)), marks.Unknown, Options{}, false},
		"stopped beating":            {jobs(beat(time.Hour)), marks.Unknown, Options{}, true},
		"beating on another Job":     {jobs(beat(time.Hour), beat(time.Minute)), marks.Unknown, Options{}, false},
		"has just made another Job":  {jobs(beat(time.Hour), created(time.Second)), marks.Unknown, Options{}, false},
		"a kept Job's beat is stale": {jobs(kept), marks.Unknown, Options{}, false},
	} {
		if got := decide("id", c.options, (&run{jobs: c.jobs}).signs(c.process, now)); got.remove != c.remove {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
