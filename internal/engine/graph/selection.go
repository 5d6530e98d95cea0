package graph

import (
	"slices"

	"github.com/verify/verify/pkg/result"
)

// Selection is the nodes that one round runs.
type Selection struct {
	nodes    map[ID]Node
	selected map[ID]bool
	// postponed are the tests that would run if they were not held back.
	postponed map[ID]bool
}

// Has reports whether the round runs the node.
func (s Selection) Has(id ID) bool { return s.selected[id] }

// HasAny reports whether the round runs a node of one of those kinds.
func (s Selection) HasAny(kinds ...Kind) bool {
	for id := range s.selected {
		if slices.Contains(kinds, id.Kind) {
			return true
		}
	}
	return false
}

// WaitsFor lists the nodes of the round that must pass before this one starts.
// It looks through the stages that are left out, so that the order holds.
func (s Selection) WaitsFor(id ID) []ID {
	var (
		waits []ID
		seen  = map[ID]bool{}
		visit func(Node)
	)
	visit = func(node Node) {
		for _, earlier := range node.predecessors() {
			if seen[earlier] {
				continue
			}
			seen[earlier] = true
			if s.selected[earlier] {
				waits = append(waits, earlier)
			} else if !earlier.IsTest() {
				visit(s.nodes[earlier])
			}
		}
	}
	visit(s.nodes[id])
	return waits
}

func (n Node) predecessors() []ID { return slices.Concat(n.Needs, n.After) }

// selector compares a plan's nodes with the records of earlier rounds.
type selector struct {
	Selection
	records  map[ID]*record
	digests  Digests
	heldBack map[ID]bool
	// reached caches isReached.
	reached map[ID]bool
}

func selectNodes(nodes []Node, records map[ID]*record, digests Digests, heldBack map[ID]bool) Selection {
	s := selector{records: records, digests: digests, heldBack: heldBack, reached: map[ID]bool{}}
	s.Selection = Selection{nodes: make(map[ID]Node, len(nodes)), selected: map[ID]bool{}, postponed: map[ID]bool{}}
	for _, node := range nodes {
		s.nodes[node.ID] = node
	}
	isFirstRound := len(records) == 0
	for _, node := range nodes {
		if s.mustRun(node) && (!isFirstRound || !node.Undoes) {
			s.add(node)
		}
	}
	s.addFollowers(nodes)
	return s.Selection
}

// isReached reports whether the node has changed, or comes after something that has.
func (s selector) isReached(id ID) bool {
	if reached, isKnown := s.reached[id]; isKnown {
		return reached
	}
	node := s.nodes[id]
	reached := s.isOutdated(node) || slices.ContainsFunc(node.Needs, s.isReached)
	s.reached[id] = reached
	return reached
}

// isOutdated leaves the node's Needs aside.
func (s selector) isOutdated(node Node) bool {
	return !s.records[node.ID].isCurrent(node, s.digests) ||
		slices.ContainsFunc(node.RedoneWith, s.isReached) ||
		slices.ContainsFunc(node.Trusts, s.isWithdrawn)
}

func (s selector) isWithdrawn(id ID) bool { return s.records[id] != nil && s.records[id].isWithdrawn }

func (s selector) mustRun(node Node) bool {
	switch node.Lifetime {
	case Final:
		return false
	case UntilUndone:
		return s.isOutdated(node)
	default:
		return s.isReached(node.ID)
	}
}

// add brings along what the node cannot do without: the tests before it that have not passed, and what lasts only one round.
func (s selector) add(node Node) {
	if s.selected[node.ID] {
		return
	}
	if s.heldBack[node.ID] {
		s.postponed[node.ID] = true
		return
	}
	s.selected[node.ID] = true
	if node.Lifetime == Final {
		return
	}
	for _, id := range node.predecessors() {
		if s.isUnpassedTest(id) || s.nodes[id].Lifetime == OneRound {
			s.add(s.nodes[id])
		}
	}
}

// addFollowers adds the nodes whose turn depends on which others run.
func (s selector) addFollowers(nodes []Node) {
	for before := -1; before != len(s.selected); {
		before = len(s.selected)
		for _, node := range nodes {
			if s.follows(node) {
				s.add(node)
			}
		}
	}
}

func (s selector) follows(node Node) bool {
	if node.Lifetime == Final {
		return slices.ContainsFunc(node.predecessors(), s.Has)
	}
	// A test that was skipped gets another chance, unless it would be skipped again.
	staysInTheWay := func(id ID) bool { return s.isUnpassedTest(id) && !s.Has(id) }
	return s.records[node.ID].outcome() == result.Skipped && !slices.ContainsFunc(node.predecessors(), staysInTheWay)
}

func (s selector) isUnpassedTest(id ID) bool {
	return id.IsTest() && s.records[id].outcome() != result.Passed
}
