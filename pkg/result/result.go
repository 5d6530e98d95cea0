// Package result holds what a run produces: events while it goes, and verdicts
// when it ends. It is plain data, and depends on the standard library alone.
package result

import "time"

// Outcome is how a task ended.
type Outcome string

// The outcomes. Only Passed is a success.
const (
	// Passed means that success was observed.
	Passed Outcome = "passed"
	// Failed means that the test ran and did not succeed.
	Failed Outcome = "failed"
	// Error means that the test could not be started or judged.
	Error Outcome = "error"
	// Skipped means that something the task needs did not pass.
	Skipped Outcome = "skipped"
	// Cancelled means that the run was stopped first.
	Cancelled Outcome = "cancelled"
	// Untested is the outcome of a whole run that was meant to have no tests, and in which nothing went wrong. No task has it.
	Untested Outcome = "untested"
)

// Bad reports whether the task itself went wrong, as one that was skipped or cancelled did not.
func (o Outcome) Bad() bool { return o == Failed || o == Error }

// State says whether waiting can help.
type State string

// The states of a diagnosis.
const (
	// Hopeless will not change without a person.
	Hopeless State = "hopeless"
	// MayHeal deserves a limited wait.
	MayHeal State = "may-heal"
	// Progressing is slow, not stuck.
	Progressing State = "progressing"
)

// Diagnosis explains why something is blocked or did not pass.
type Diagnosis struct {
	// Code is stable, so that scripts can match on it.
	Code  string `json:"code"`
	State State  `json:"state"`
	// Cause is one line.
	Cause string `json:"cause"`
	// Evidence quotes what the cluster, registry or runtime said.
	Evidence []string `json:"evidence,omitempty"`
	Fix      string   `json:"fix,omitempty"`
	// Node is set when the cause lies with that node.
	Node string `json:"node,omitempty"`
}

// Resource is something that a run created and has to remove.
type Resource struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// UID is set once the resource is known to exist.
	UID string `json:"uid,omitempty"`
	// Inspect and Remove are shell commands for a person.
	Inspect []string `json:"inspect,omitempty"`
	Remove  string   `json:"remove,omitempty"`
}

func (r Resource) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Leftover is a resource whose removal could not be confirmed.
type Leftover struct {
	Resource Resource `json:"resource"`
	Cause    string   `json:"cause"`
}

// Verdict is the judgement of one task.
type Verdict struct {
	Outcome Outcome `json:"outcome"`
	// Flaky marks a task that was seen both to pass and not to, such as a pass after a failed attempt.
	Flaky bool `json:"flaky,omitempty"`
	// ExitCode is that of the process to blame, if one exited.
	ExitCode  *int       `json:"exitCode,omitempty"`
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// LastLines is the end of the output of the process to blame.
	LastLines []string `json:"lastLines,omitempty"`
	// Kept lists what was left on purpose, Leftovers what was not.
	Kept      []Resource `json:"kept,omitempty"`
	Leftovers []Leftover `json:"leftovers,omitempty"`
	// Losses say which outputs could not be copied, and why.
	Losses []string `json:"losses,omitempty"`
	// Cases are those of a test that yields Go tests or JUnit files.
	Cases Cases `json:"cases,omitzero"`
	// Tested is set on the one task that has watched the application.
	Tested *Tested `json:"tested,omitempty"`
	// Effects are set on a Goal.
	Effects Effects `json:"effects,omitzero"`
}

// Role is the part that a task plays in a run.
type Role string

// The roles.
const (
	// Test tasks are what the run is for.
	Test Role = "test"
	// Goal tasks are what a run without tests, such as a build, is for.
	Goal Role = "goal"
	// Support tasks prepare for tests.
	Support Role = "support"
)

// Task is a task that has ended.
type Task struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Stage is empty for a test.
	Stage  Stage  `json:"stage,omitempty"`
	Origin Origin `json:"origin,omitzero"`
	Verdict
	// Started is zero for a task that never ran.
	Started  time.Time     `json:"started,omitzero"`
	Duration time.Duration `json:"durationNanos"`
	// Queued is how long it had to wait for its turn before that.
	Queued time.Duration `json:"queuedNanos,omitempty"`
	// Attempts are in order of shard, and then of time.
	Attempts []Attempt `json:"attempts,omitempty"`
	Shards   []Shard   `json:"shards,omitempty"`
}

// Origin is where a task is written.
type Origin struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Run is a run that has ended. Its tasks are in the order given.
type Run struct {
	Tasks    []Task        `json:"tasks"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"durationNanos"`
	// IsUntested says that the run was meant to have no tests, as a round of the dev loop may be.
	IsUntested bool `json:"untested,omitempty"`
}

// Outcome sums the run up. It is Passed only if there was a test or goal, every task
// passed and nothing was left behind or lost; Untested if it lacks only the tests and
// was meant to; Failed if a test failed; else Error.
func (r Run) Outcome() Outcome {
	tested, clean := false, true
	for _, task := range r.Tasks {
		if task.Role == Test && task.Outcome == Failed {
			return Failed
		}
		tested = tested || task.Role != Support
		clean = clean && task.Outcome == Passed && len(task.Leftovers)+len(task.Losses) == 0
	}
	if tested && clean {
		return Passed
	}
	if r.IsUntested && clean {
		return Untested
	}
	return Error
}
