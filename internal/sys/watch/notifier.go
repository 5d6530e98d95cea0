package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/verify/verify/internal/sys/safe"
)

// notifier turns the file system's events into the inputs that they may have changed.
type notifier struct {
	own  []string
	warn func(error)
	// news holds a token once an input has become dirty.
	news    chan struct{}
	reading sync.WaitGroup
	watches folderWatches

	mu sync.Mutex
	// events is nil where the inputs are polled.
	events *fsnotify.Watcher
	// folders maps a real path to the inputs there, and each to its own path for it.
	folders map[string]map[Input]string
	pickers map[Input]picker
	dirt    dirt
}

// dirt is what has happened since it was last taken.
type dirt struct {
	// paths holds those that had events, by input.
	paths  map[Input][]string
	count  int
	latest time.Time
}

func newNotifier(ctx context.Context, poll bool, own []string, warn func(error)) *notifier {
	n := &notifier{own: own, warn: warn, news: make(chan struct{}, 1), folders: map[string]map[Input]string{}, pickers: map[Input]picker{}}
	n.watches.inodes, n.watches.paths = map[string]inode{}, map[inode]string{}
	if poll {
		return n
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		warn(err)
		return n
	}
	n.events = events
	n.reading.Go(safe.Func(ctx, func() {
		for event := range events.Events {
			n.note(event.Name)
		}
	}))
	n.reading.Go(safe.Func(ctx, func() {
		for range events.Errors { // such as an overflow
			n.soilAll()
		}
	}))
	return n
}

func (n *notifier) close() {
	n.mu.Lock()
	events := n.events
	n.events = nil
	n.mu.Unlock()
	if events != nil {
		_ = events.Close()
	}
	n.reading.Wait()
}

func (n *notifier) polls() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.events == nil
}

// watch falls back to polling if the system allows no more watches.
func (n *notifier) watch(in Input, resolved, path string) {
	events := n.register(in, resolved, path)
	if events == nil {
		return
	}
	// Each time, since it may be a new folder of the same name.
	err := n.watches.add(events, resolved)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		n.warn(err)
		n.close()
		n.soilAll()
	}
}

// register notes that the input has that folder. It returns nil where the inputs are polled.
func (n *notifier) register(in Input, resolved, path string) *fsnotify.Watcher {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.folders[resolved] == nil {
		n.folders[resolved] = map[Input]string{}
	}
	if _, known := n.pickers[in]; !known {
		n.pickers[in] = newPicker(in, n.own)
	}
	n.folders[resolved][in] = path
	return n.events
}

// keepOnly drops the watches that the snapshots do not need.
func (n *notifier) keepOnly(snapshots map[Input]*snapshot) {
	n.mu.Lock()
	var unneeded []string
	maps.DeleteFunc(n.pickers, func(in Input, _ picker) bool { return snapshots[in] == nil })
	for resolved, inputs := range n.folders {
		maps.DeleteFunc(inputs, func(in Input, _ string) bool {
			if snapshots[in] == nil {
				return true
			}
			_, needed := snapshots[in].folders[resolved]
			return !needed
		})
		if len(inputs) == 0 {
			unneeded = append(unneeded, resolved)
			delete(n.folders, resolved)
		}
	}
	events := n.events
	n.mu.Unlock()
	for _, resolved := range unneeded {
		if events != nil {
			n.watches.remove(events, resolved)
		}
	}
}

func (n *notifier) note(resolved string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for in, folder := range n.folders[filepath.Dir(resolved)] {
		path := filepath.Join(folder, filepath.Base(resolved))
		if asFile, asFolder := n.pickers[in].pick(path); asFile || asFolder || folder == "" {
			n.soil(in, path)
		}
	}
	for in, folder := range n.folders[resolved] {
		n.soil(in, folder)
	}
}

func (n *notifier) soilAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for in := range n.pickers {
		n.soil(in, "")
	}
}

func (n *notifier) soil(in Input, path string) {
	if n.dirt.paths == nil {
		n.dirt.paths = map[Input][]string{}
	}
	n.dirt.paths[in], n.dirt.count, n.dirt.latest = append(n.dirt.paths[in], path), n.dirt.count+1, time.Now()
	select {
	case n.news <- struct{}{}:
	default:
	}
}

func (n *notifier) take() dirt {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := n.dirt
	n.dirt = dirt{}
	return taken
}

func (n *notifier) eventCount() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.dirt.count
}
