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
	// At is when the last was saved.
	At time.Time
}

// Watcher holds a snapshot of each input that it tracks, and moves them on only when it sends a Change.
type Watcher struct {
	// Changes is closed when the Watcher has stopped.
	Changes <-chan Change

	options  Options
	notifier *notifier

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
	w.notifier = newNotifier(ctx, options.Poll, options.Own, options.FellBack)
	go func() {
		defer close(changes)
		defer w.notifier.close()
		safe.Func(ctx, func() { w.send(ctx, changes) })()
	}()
	return w
}

func (w *Watcher) send(ctx context.Context, changes chan<- Change) {
	for pause := leastPollPause; w.await(ctx, pause); {
		change, scanTime := w.settle(ctx)
		pause = max(leastPollPause, pollRest*scanTime)
		if len(change.Paths) == 0 {
			continue
		}
		select {
		case changes <- change:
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
		w.snapshots[in] = w.scan(in, nil)
		w.version++
	}
	return w.snapshots[in]
}

func (w *Watcher) scan(in Input, before map[string]file) *snapshot {
	return scanner{
		picker: newPicker(in, w.options.Own), before: before, outputs: w.options.Outputs,
		enter: func(resolved, path string) { w.notifier.watch(in, resolved, path) },
	}.scan()
}

// await sets no timer while there are events to rely on.
func (w *Watcher) await(ctx context.Context, pollPause time.Duration) bool {
	var poll <-chan time.Time
	if w.notifier.polls() {
		poll = time.After(pollPause)
	}
	select {
	case <-ctx.Done():
	case <-w.notifier.news:
	case <-poll:
	}
	return ctx.Err() == nil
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
		paths, halfSaved := w.compare(later)
		change.Paths = paths
		settled = isLast || !halfSaved && (len(paths) == 0 || !w.notifier.polls())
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
		<-w.notifier.news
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
			later[in] = w.scan(in, before.files)
		}
	}
}

func (w *Watcher) compare(later map[Input]*snapshot) (paths []string, halfSaved bool) {
	maps.DeleteFunc(later, func(in Input, _ *snapshot) bool { return w.snapshots[in] == nil })
	for in, now := range later {
		changed, half := w.snapshots[in].changes(now)
		paths, halfSaved = append(paths, changed...), halfSaved || half
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), halfSaved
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
