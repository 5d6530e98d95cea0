package watch

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
)

const (
	// A save has ended after saveQuiet without an event, and a burst, such as a branch switch, after burstQuiet.
	saveQuiet, burstQuiet = 25 * time.Millisecond, 250 * time.Millisecond
	burstEvents           = 30
	// longestBurst keeps a file that never rests from hiding every other change.
	longestBurst = 5 * time.Second

	leastPollPause = 300 * time.Millisecond
	// pollRest is how many times as long as a scan took the next one waits.
	pollRest = 20
)

// Options configure a Watcher.
type Options struct {
	// Poll does without the file system's events.
	Poll bool
	// Own are the files and folders that this program writes, and Outputs where it prints.
	Own     []string
	Outputs []fs.FileInfo
	// FellBack is told why events cannot be used, and polling is.
	FellBack func(error)
}

// Change is some files whose content is new.
type Change struct {
	Paths []string
	// IsCertain says that one of them belongs to an input that is no Guess.
	IsCertain bool
	// CameOrWent has those of the Paths that were created or removed.
	CameOrWent []string
	// At is when the last was saved.
	At time.Time
}

// With is both changes as one.
func (c Change) With(other Change) Change {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	c.Paths, c.CameOrWent = union(c.Paths, other.Paths), union(c.CameOrWent, other.CameOrWent)
	c.IsCertain = c.IsCertain || other.IsCertain
	if other.At.After(c.At) {
		c.At = other.At
	}
	return c
}

// Watcher holds a snapshot of each input that it tracks, and moves them on only when it reports a Change.
type Watcher struct {
	// Changes is closed when the Watcher has stopped.
	Changes <-chan Change

	options  Options
	notifier *notifier
	// requests go to the goroutine that sends the Changes, so that no older snapshot can replace a newer one.
	requests chan request
	stopped  <-chan struct{}

	mu        sync.Mutex
	snapshots map[Input]*snapshot
	version   int
}

// Start watches until ctx ends.
func Start(ctx context.Context, options Options) *Watcher {
	options.Own = slices.Clone(options.Own)
	for i, path := range options.Own {
		options.Own[i] = absolute(path)
	}
	changes := make(chan Change)
	w := &Watcher{Changes: changes, options: options, snapshots: map[Input]*snapshot{}}
	w.requests, w.stopped = make(chan request), ctx.Done()
	w.notifier = newNotifier(ctx, options.Poll, options.Own, options.FellBack)
	go func() {
		defer close(changes)
		defer w.notifier.close()
		safe.Func(ctx, func() { w.send(ctx, changes) })()
	}()
	return w
}

// send sets no timer while there are events to rely on.
func (w *Watcher) send(ctx context.Context, changes chan<- Change) {
	pollPause := leastPollPause
	for ctx.Err() == nil {
		var poll <-chan time.Time
		if w.notifier.polls() {
			poll = time.After(pollPause)
		}
		select {
		case <-w.notifier.news:
		case <-poll:
		case asked := <-w.requests:
			asked.reply <- w.answer(asked)
			continue
		case <-ctx.Done():
			return
		}

		change, scanTime := w.settle(ctx)
		pollPause = max(leastPollPause, pollRest*scanTime)
		if len(change.Paths) == 0 {
			continue
		}
		select {
		case changes <- change:
		case asked := <-w.requests:
			asked.reply <- change.With(w.answer(asked))
		case <-ctx.Done():
		}
	}
}

// Version grows with each new input and each Change. While it stays the same, the
// digests are no newer than anything that has been read from the inputs meanwhile.
func (w *Watcher) Version() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.version
}

// Track replaces the inputs, and gives their digests.
func (w *Watcher) Track(inputs []Input) map[Input]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	kept, digests := make(map[Input]*snapshot, len(inputs)), make(map[Input]string, len(inputs))
	for _, in := range inputs {
		kept[in] = w.snapshotOf(in)
		digests[in] = kept[in].digest
	}
	w.snapshots = kept
	w.notifier.keepOnly(kept)
	return digests
}

// Digest stands for an input's content as of the last Change. It tracks an input that is new.
func (w *Watcher) Digest(in Input) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.snapshotOf(in).digest
}

func (w *Watcher) snapshotOf(in Input) *snapshot {
	if w.snapshots[in] == nil {
		w.snapshots[in] = w.scanAfresh(in)
		w.version++
	}
	return w.snapshots[in]
}

func (w *Watcher) awaitQuiet(ctx context.Context, quiet time.Duration) {
	for deadline := time.After(longestBurst); ; {
		if w.notifier.eventCount() > burstEvents {
			quiet = burstQuiet
		}
		select {
		case <-w.notifier.news:
			continue
		case <-time.After(quiet):
		case <-deadline:
		case <-ctx.Done():
		}
		return
	}
}

// settle looks a second time at what seems half saved, and at whatever polling finds.
func (w *Watcher) settle(ctx context.Context) (change Change, scanTime time.Duration) {
	later := map[Input]*snapshot{}
	look := func(isLast bool) (settled bool) {
		w.mu.Lock()
		defer w.mu.Unlock()
		began := time.Now()
		w.rescan(later, &change)
		scanTime = time.Since(began)
		found, halfSaved := w.compare(later)
		found.At = change.At
		change = found
		settled = isLast || !halfSaved && (len(change.Paths) == 0 || !w.notifier.polls())
		if settled {
			w.commit(later, &change)
		}
		return settled
	}
	for _, quiet := range []time.Duration{saveQuiet, burstQuiet} {
		w.awaitQuiet(ctx, quiet)
		if look(quiet == burstQuiet) {
			break
		}
	}
	return change, scanTime
}

func (w *Watcher) rescan(later map[Input]*snapshot, change *Change) {
	polls := w.notifier.polls()
	if polls {
		w.notifier.soilAll()
		// That is no news. Without inputs there is not even a token.
		select {
		case <-w.notifier.news:
		default:
		}
	}
	dirt := w.notifier.take()
	if !polls && dirt.count > 0 {
		change.At = dirt.latest
	}
	for in, paths := range dirt.paths {
		if before := w.snapshots[in]; before != nil {
			// An event is a surer sign than a size and a time.
			for _, path := range paths {
				if f, known := before.files[path]; known {
					f.settled = false
					before.files[path] = f
				}
			}
			later[in] = w.scanAgain(in, before)
		}
	}
}

func (w *Watcher) compare(later map[Input]*snapshot) (all Change, halfSaved bool) {
	maps.DeleteFunc(later, func(in Input, _ *snapshot) bool { return w.snapshots[in] == nil })
	for in, now := range later {
		change, half := w.snapshots[in].changes(now)
		change.IsCertain = len(change.Paths) > 0 && !in.isGuess
		all, halfSaved = all.With(change), halfSaved || half
	}
	return all, halfSaved
}

func (w *Watcher) commit(later map[Input]*snapshot, change *Change) {
	maps.Copy(w.snapshots, later)
	w.version += min(len(change.Paths), 1)
	w.notifier.keepOnly(w.snapshots)
	if !change.At.IsZero() {
		return
	}
	// Without an event, a file's own time is the best guess, if it is recent.
	for _, now := range later {
		for _, path := range change.Paths {
			if f, exists := now.files[path]; exists && time.Since(f.info.ModTime()).Abs() < time.Minute && f.info.ModTime().After(change.At) {
				change.At = f.info.ModTime()
			}
		}
	}
	if change.At.IsZero() || change.At.After(time.Now()) {
		change.At = time.Now()
	}
}
