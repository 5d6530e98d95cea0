package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// History is what earlier rounds have done. Its zero value is ready, and its methods may be called concurrently.
type History struct {
	mu      sync.Mutex
	records map[ID]*record
	// heldBack are the tests that do not run, even if they are due.
	heldBack map[ID]bool
}

// record is what is known of one node's last run.
type record struct {
	// version is the node as it was when that run began.
	version string
	// stands says that the run came to an end which later rounds can build on.
	stands bool
	// isWithdrawn says that the run's result was found not to hold, although the node has not changed.
	isWithdrawn bool
	// reads holds the inputs that only the run could find out about, such as a build's.
	reads Digests
	// earlierReads stay watched until a run passes, since one that fails may not get as far as the file that will mend it.
	earlierReads map[watch.Input]bool
	// result is kept for tests only. It is nil from the start of a run to its end.
	result *result.Task
	// isFailing says that the test has not passed since it last failed.
	isFailing bool
}

// versionOf changes whenever the node's own work does.
func versionOf(node Node, digests Digests) string {
	var version strings.Builder
	version.WriteString(node.Fingerprint)
	for _, input := range node.Inputs {
		version.WriteString(" " + digests[input])
	}
	// Losing a need is a change too: an image that is no longer built means another image of that name.
	if node.Lifetime != UntilUndone {
		fmt.Fprintf(&version, " %q", node.Needs)
	}
	return version.String()
}

// isCurrent reports whether the node's last run stands, and was of the node as it is now.
func (r *record) isCurrent(node Node, digests Digests) bool {
	if r == nil || !r.stands || r.version != versionOf(node, digests) {
		return false
	}
	for input, digest := range r.reads {
		if digests[input] != digest {
			return false
		}
	}
	return true
}

func (r *record) outcome() result.Outcome {
	if r == nil || r.result == nil {
		return ""
	}
	return r.result.Outcome
}

// Preview returns the nodes that Begin would, and starts nothing.
func (h *History) Preview(nodes []Node, digests Digests) Selection {
	h.mu.Lock()
	defer h.mu.Unlock()
	return selectNodes(nodes, h.records, digests, h.heldBack)
}

// Begin starts a round of a plan's nodes, and returns those that have to run. They do not stand until they end.
func (h *History) Begin(nodes []Node, digests Digests) Selection {
	h.mu.Lock()
	defer h.mu.Unlock()
	selection := selectNodes(nodes, h.records, digests, h.heldBack)

	// Nodes that are no longer planned are forgotten.
	records := make(map[ID]*record, len(nodes))
	for _, node := range nodes {
		r := h.records[node.ID]
		if r == nil {
			r = &record{reads: Digests{}, earlierReads: map[watch.Input]bool{}, stands: true, version: versionOf(node, digests)}
		}
		if selection.Has(node.ID) {
			r.begin(versionOf(node, digests))
		}
		if selection.postponed[node.ID] {
			r.postpone(node.ID)
		}
		records[node.ID] = r
	}
	h.records = records
	return selection
}

func (r *record) begin(version string) {
	r.version, r.stands, r.isWithdrawn, r.result = version, false, false, nil
	for input := range r.reads {
		r.earlierReads[input] = true
	}
	clear(r.reads)
}

// postpone is for a test that is due but held back. It loses a pass, which would be of older code, and keeps a failure.
func (r *record) postpone(id ID) {
	r.stands = false
	if r.outcome().Bad() {
		return
	}
	diagnosis := &result.Diagnosis{Code: "not-picked", State: result.Hopeless, Cause: "it needs a rerun, but / has selected other tests"}
	r.result = &result.Task{Name: id.String(), Role: result.Test, Verdict: result.Verdict{Outcome: result.Skipped, Diagnosis: diagnosis}}
}

// HoldBack keeps these tests, and no others, out of the rounds from now on. No test that runs may need one of them.
func (h *History) HoldBack(tests map[ID]bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.heldBack = tests
}

// IsHeldBack reports whether HoldBack has named the test.
func (h *History) IsHeldBack(id ID) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.heldBack[id]
}

// End notes how a node of the current round has ended.
func (h *History) End(id ID, task result.Task) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.records[id]
	if r == nil {
		return
	}
	passed := task.Outcome == result.Passed
	r.stands = passed || id.IsTest() && task.Outcome != result.Cancelled
	if passed {
		clear(r.earlierReads)
	}
	if id.IsTest() {
		// These belong to the round that is ending.
		task.Attempts, task.Kept = nil, nil
		r.result = &task
		r.isFailing = task.Outcome.Bad() || r.isFailing && !passed
	}
}

// NoteRead makes the node depend on an input that planning could not know of. The first digest of a run counts.
func (h *History) NoteRead(id ID, input watch.Input, digest string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.records[id]
	if r == nil {
		return
	}
	if _, isKnown := r.reads[input]; !isKnown {
		r.reads[input] = digest
	}
}

// Reads lists the inputs that NoteRead has been told of and that still matter.
func (h *History) Reads() []watch.Input {
	h.mu.Lock()
	defer h.mu.Unlock()
	var inputs []watch.Input
	for _, r := range h.records {
		inputs = slices.AppendSeq(inputs, maps.Keys(r.reads))
		inputs = slices.AppendSeq(inputs, maps.Keys(r.earlierReads))
	}
	return inputs
}

// Outdate has the next round redo a node, and those that trust it.
func (h *History) Outdate(id ID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.records[id]; r != nil {
		r.stands, r.isWithdrawn = false, true
	}
}

// IDs lists the nodes of the latest round's plan, in no order.
func (h *History) IDs() []ID {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.records))
}

// Results has the last result of each test that has ended.
func (h *History) Results() map[ID]result.Task {
	h.mu.Lock()
	defer h.mu.Unlock()
	results := map[ID]result.Task{}
	for id, r := range h.records {
		if r.result != nil {
			results[id] = *r.result
		}
	}
	return results
}

// IsFailing reports whether a test has not passed since it last failed.
func (h *History) IsFailing(id ID) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.records[id]
	return r != nil && r.isFailing
}
