package watch

import (
	"maps"
	"slices"
)

// request asks for a look at the files now, whatever events and polling have shown.
type request struct {
	// rereadsAll is false for a look at the guesses only.
	rereadsAll bool
	reply      chan Change
}

// Reread reads every file of every input, and trusts no size or time. What it finds is returned, and not sent.
func (w *Watcher) Reread() Change { return w.ask(true) }

// CatchUp returns the changes to guesses that have been made but not sent yet.
// So a caller can tell what a test wrote from what was saved after it.
func (w *Watcher) CatchUp() Change {
	w.mu.Lock()
	inputs := slices.Collect(maps.Keys(w.snapshots))
	w.mu.Unlock()
	if !slices.ContainsFunc(inputs, func(in Input) bool { return in.isGuess }) {
		return Change{}
	}
	return w.ask(false)
}

func (w *Watcher) ask(rereadsAll bool) Change {
	asked := request{rereadsAll: rereadsAll, reply: make(chan Change, 1)}
	select {
	case w.requests <- asked:
	case <-w.stopped:
	}
	select {
	case change := <-asked.reply:
		return change
	case <-w.stopped:
		return Change{}
	}
}

func (w *Watcher) answer(asked request) Change {
	w.mu.Lock()
	defer w.mu.Unlock()
	later := map[Input]*snapshot{}
	for in, before := range w.snapshots {
		if asked.rereadsAll {
			later[in] = w.scanAfresh(in)
		} else if in.isGuess {
			later[in] = w.scanAgain(in, before)
		}
	}
	change, _ := w.compare(later)
	// A file that has changed may belong to other inputs too, and they must not lag behind.
	if !asked.rereadsAll && len(change.Paths) > 0 {
		for in, before := range w.snapshots {
			if later[in] == nil && slices.ContainsFunc(change.Paths, func(path string) bool { return isWithin(path, in.path) }) {
				later[in] = w.scanAgain(in, before)
			}
		}
		change, _ = w.compare(later)
	}
	w.commit(later, &change)
	return change
}
