package result

import (
	"fmt"
	"time"
)

// Kind says what an event reports, and so which of its fields are set.
type Kind string

// The kinds of event.
const (
	// RunStarted sets Planned.
	RunStarted Kind = "run-started"
	// RunEnded follows the clean-up. It sets Outcome.
	RunEnded Kind = "run-ended"
	// TaskStarted opens a task.
	TaskStarted Kind = "task-started"
	// TaskEnded closes a task. It sets Result.
	TaskEnded Kind = "task-ended"
	// AttemptEnded closes one attempt of a task. It sets Ended.
	AttemptEnded Kind = "attempt-ended"
	// PhaseEntered sets Phase.
	PhaseEntered Kind = "phase"
	// Log is a line of a test's output. It sets Text, Source and perhaps Partial.
	Log Kind = "log"
	// ApplicationLog is the same for the application under test.
	ApplicationLog Kind = "application-log"
	// Attachment is for reports, not for the screen. It adds Text as lines to the file that Source
	// names: in the attempt's folder or, if Source starts with ApplicationFolder, in that.
	Attachment Kind = "attachment"
	// Progress sets Text.
	Progress Kind = "progress"
	// Warning sets Text.
	Warning Kind = "warning"
	// Blocked says what a task is waiting for. It sets Diagnosis.
	Blocked Kind = "blocked"
	// Creating precedes the creation of Resource, which may exist from then on.
	Creating Kind = "creating"
	// Created says that Resource exists.
	Created Kind = "created"
	// Released says that Resource is gone, or was never made.
	Released Kind = "released"
)

// ApplicationFolder starts the Source of an Attachment that is about the application.
const ApplicationFolder = "application/"

// Event is one thing that happened during a run.
type Event struct {
	Time time.Time `json:"time"`
	Kind Kind      `json:"kind"`
	Task string    `json:"task,omitempty"`
	Try
	Text string `json:"text,omitempty"`
	// Source is the container or process that printed Text.
	Source string `json:"source,omitempty"`
	// Instance tells the pods of a parallel Job apart.
	Instance string `json:"instance,omitempty"`
	// Partial marks a piece of a very long line, which the source's next event continues.
	Partial   bool       `json:"partial,omitempty"`
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	Resource  *Resource  `json:"resource,omitempty"`
	Result    *Task      `json:"result,omitempty"`
	Ended     *Attempt   `json:"ended,omitempty"`
	Phase     Phase      `json:"phase,omitempty"`
	Planned   []Planned  `json:"planned,omitempty"`
	Outcome   Outcome    `json:"outcome,omitempty"`
}

// Planned is a task that is going to run.
type Planned struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// Sink receives events. It is called from many goroutines and must not block.
type Sink func(Event)

// Progressf sends a Progress event.
func (s Sink) Progressf(format string, args ...any) {
	s(Event{Kind: Progress, Text: fmt.Sprintf(format, args...)})
}

// Warnf sends a Warning event.
func (s Sink) Warnf(format string, args ...any) {
	s(Event{Kind: Warning, Text: fmt.Sprintf(format, args...)})
}

// Enter sends a PhaseEntered event.
func (s Sink) Enter(phase Phase) { s(Event{Kind: PhaseEntered, Phase: phase}) }
