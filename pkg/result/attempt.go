package result

import (
	"fmt"
	"strings"
	"time"
)

// Try says which of a task's attempts something belongs to. A field is set only if the task has several of its kind.
type Try struct {
	// Shard counts from 0, the others from 1.
	Shard   *int `json:"shard,omitempty"`
	Repeat  int  `json:"repeat,omitempty"`
	Attempt int  `json:"attempt,omitempty"`
}

// Label reads like "shard 0, attempt 2". It is empty for a task's only attempt.
func (t Try) Label() string {
	var parts []string
	if t.Shard != nil {
		parts = append(parts, fmt.Sprint("shard ", *t.Shard))
	}
	if t.Repeat > 0 {
		parts = append(parts, fmt.Sprint("repeat ", t.Repeat))
	}
	if t.Attempt > 0 {
		parts = append(parts, fmt.Sprint("attempt ", t.Attempt))
	}
	return strings.Join(parts, ", ")
}

// Attempt is one Job, container or command of a task.
type Attempt struct {
	Try
	Verdict
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"durationNanos"`
	// Spans follow each other, and say where the time went.
	Spans []Span `json:"spans,omitempty"`
	// Retried says that a later attempt took this one's place.
	Retried bool `json:"retried,omitempty"`
}

// Shard sums up the attempts of one shard.
type Shard struct {
	Index    int           `json:"index"`
	Outcome  Outcome       `json:"outcome"`
	Flaky    bool          `json:"flaky"`
	Duration time.Duration `json:"durationNanos"`
}

// Phase is what a task is spending its time on.
type Phase string

// The phases.
const (
	// Queued is a wait for one of the run's own tests to make room.
	Queued    Phase = "queued"
	Building  Phase = "building"
	Deploying Phase = "deploying"
	// Scheduling lasts until a pod has a node.
	Scheduling Phase = "scheduling"
	Pulling    Phase = "pulling"
	// Starting covers sandboxes, volumes and init containers.
	Starting Phase = "starting"
	Running  Phase = "running"
	// Finishing covers the last logs, the outputs and the clean-up.
	Finishing Phase = "finishing"
)

// Span is a stretch of time in one phase.
type Span struct {
	Phase    Phase         `json:"phase"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"durationNanos"`
}
