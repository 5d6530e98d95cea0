// Package graph describes a pipeline's work as nodes, and decides which of them a change reaches.
// It runs nothing and reads no file.
package graph

import "github.com/verify/verify/internal/sys/watch"

// Kind is the stage that a node belongs to.
type Kind string

// The kinds, in the order of a run.
const (
	BeforeBuild Kind = "before-build"
	Build       Kind = "build"
	AfterBuild  Kind = "after-build"
	// Sync reads the files that the dev loop puts in place of an image's.
	Sync Kind = "sync"
	// Compile builds the image of a goTest.
	Compile Kind = "compile"
	// ImageCheck is one of the checks under a config's `test:` key.
	ImageCheck Kind = "test"
	Namespace  Kind = "namespace"
	// Warm starts the Jobs of tests ahead of their turn.
	Warm Kind = "warm"
	// Reset undoes the setup of an earlier round.
	Reset  Kind = "reset"
	Deploy Kind = "deploy"
	// Prune removes what an earlier round deployed and the config no longer names.
	Prune Kind = "prune"
	Wait  Kind = "wait"
	Setup Kind = "setup"
	// Forward forwards the ports that --port-forward finds in the application.
	Forward Kind = "forward"
	// Create makes the objects beside the Jobs of `verify job`, or beside the tests of a chart.
	Create Kind = "create"
	Test   Kind = "verify"
	// Application looks at the application under test.
	Application Kind = "application"
	Teardown    Kind = "teardown"
	// Delete is the work of `verify delete`.
	Delete Kind = "delete"
	// Undo removes what the earlier rounds of a loop created.
	Undo Kind = "undo"
)

// ID identifies a node from one round to the next.
type ID struct {
	Kind Kind
	Name string
}

// String is the name that the user sees. Nothing reads it back, since a test may have any name.
func (id ID) String() string {
	if id.Kind == Test {
		return id.Name
	}
	return string(id.Kind) + ":" + id.Name
}

// IsTest reports whether the node gives a verdict on the code. Such a verdict stands even if it is a failure.
func (id ID) IsTest() bool { return id.Kind == Test || id.Kind == ImageCheck }

// Node is one piece of work.
type Node struct {
	ID ID
	// Needs must pass first, and when one of them is redone, so is this node.
	Needs []ID
	// After must pass first, but redoing one of them does not affect this node.
	After []ID
	// RedoneWith have this node redone when they are, but it does not wait for them.
	RedoneWith []ID
	// Trusts may be redone for a change without affecting this node. If History.Outdate withdraws one's result, this node is redone too.
	Trusts []ID
	// Fingerprint sums up all that planning knows to affect the work.
	Fingerprint string
	// Inputs are the files that affect it and whose content is not in the Fingerprint.
	Inputs   []watch.Input
	Lifetime Lifetime
	// Undoes says that the node only removes what earlier rounds made, so the first round leaves it out.
	Undoes bool
}

// Lifetime says how long a node's result stands.
type Lifetime int

// The lifetimes.
const (
	// UntilChanged stands until the node changes or something that it needs is redone.
	UntilChanged Lifetime = iota
	// UntilUndone is for work that cannot simply be repeated, such as creating an object. When something that it needs
	// is redone it stands, and only passes the change on. It runs again with the nodes in RedoneWith, which undo it.
	UntilUndone
	// OneRound is like UntilChanged, but the node also runs in every round in which a node that needs it does.
	OneRound
	// Final nodes have no result that stands. They run at the end of each round that runs a node in After, however that went.
	Final
)

// Digests stand for the content of inputs at one moment.
type Digests = map[watch.Input]string
