package watch

import (
	"os"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// inode tells folders apart whatever their paths. It is zero where that is not known.
type inode struct{ device, number uint64 }

// folderWatches keeps fsnotify's watches right when folders move.
//
// inotify watches an inode, and fsnotify reports its events under the path that it was first added by.
// So a folder that has moved has to be removed under its old path before it is added under the new one.
type folderWatches struct {
	mu     sync.Mutex
	inodes map[string]inode
	paths  map[inode]string
}

func inodeAt(path string) inode {
	info, err := os.Stat(path)
	if err != nil {
		return inode{}
	}
	return inodeOf(info)
}

func (f *folderWatches) add(events *fsnotify.Watcher, path string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now := inodeAt(path); now != (inode{}) && now != f.inodes[path] {
		f.forget(events, path)
		// A bind mount can show one folder at two paths.
		if earlier, isKnown := f.paths[now]; isKnown && inodeAt(earlier) != now {
			f.forget(events, earlier)
		}
		f.inodes[path], f.paths[now] = now, path
	}
	return events.Add(path)
}

func (f *folderWatches) remove(events *fsnotify.Watcher, path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.forget(events, path)
}

// forget needs the lock.
func (f *folderWatches) forget(events *fsnotify.Watcher, path string) {
	_ = events.Remove(path) // it may have gone with its folder
	if was := f.inodes[path]; f.paths[was] == path {
		delete(f.paths, was)
	}
	delete(f.inodes, path)
}
