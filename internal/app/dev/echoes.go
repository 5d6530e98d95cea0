package dev

import (
	"slices"

	"github.com/verify/verify/internal/sys/watch"
)

const (
	// echoRounds is in how many rounds on end a file must change before it is taken for a test's output.
	echoRounds = 3
	// longestChain is how many rounds on end may start one another, whatever files they change.
	longestChain = 10
)

// echoes tells the user's saves from what tests write into the folders that are watched for them.
//
// Nothing says who wrote a file. But a test writes only while a round runs, and does so in round after round.
type echoes struct {
	// saved has the files that have changed between rounds, when no test was running.
	saved map[string]bool
	// streaks says in how many rounds on end each file has changed.
	streaks map[string]int
	// newNames is the streak of rounds in which some file came or went, and chain that in which any changed.
	newNames, chain int
}

// noteSave is for a change between rounds.
func (e *echoes) noteSave(change watch.Change) {
	if e.saved == nil {
		e.saved = map[string]bool{}
	}
	for _, path := range change.Paths {
		e.saved[path] = true
	}
	e.chain = 0
}

// isEcho takes all that changed during a round that ran to its end, and reports whether that should start no other.
func (e *echoes) isEcho(change watch.Change) bool {
	streaks := make(map[string]int, len(change.Paths))
	for _, path := range change.Paths {
		streaks[path] = e.streaks[path] + 1
	}
	e.streaks = streaks
	e.newNames = extend(e.newNames, len(change.CameOrWent) > 0)
	e.chain = extend(e.chain, len(change.Paths) > 0)

	mayBeASave := func(path string) bool {
		_, hasNewName := slices.BinarySearch(change.CameOrWent, path)
		keepsChanging := streaks[path] >= echoRounds || hasNewName && e.newNames >= echoRounds
		return e.saved[path] || !keepsChanging
	}
	if e.chain == longestChain {
		// Even the files that the user has saved are being written by a test.
		for _, path := range change.Paths {
			delete(e.saved, path)
		}
		e.chain = 0
		return true
	}
	isEcho := !slices.ContainsFunc(change.Paths, mayBeASave)
	if isEcho {
		e.chain = 0
	}
	return isEcho
}

func extend(streak int, goesOn bool) int {
	if goesOn {
		return streak + 1
	}
	return 0
}
