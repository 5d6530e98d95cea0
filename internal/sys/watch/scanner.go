package watch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/verify/verify/internal/sys/ignore"
	"github.com/verify/verify/internal/sys/links"
)

// coarsestClock is that of a file system. A file that was younger when it was read could change again without a sign.
const coarsestClock = 2 * time.Second

// ownFolderMarker is in each folder of logs and outputs.
const ownFolderMarker = ".verify-folder"

// scanner takes one snapshot.
type scanner struct {
	picker
	before *snapshot
	polls  bool
	// outputs are where this program prints.
	outputs []fs.FileInfo
	// enter is called before a folder is read, so that no change to it is missed.
	enter func(resolved, path string)
	// timesEntered counts by real path. A folder that many links lead to is watched through the first few.
	timesEntered map[string]int
	*snapshot
}

func (w *Watcher) scannerOf(in Input, before *snapshot) scanner {
	return scanner{
		picker: newPicker(in, w.options.Own), before: before, polls: w.notifier.polls(), outputs: w.options.Outputs,
		enter: func(resolved, path string) { w.notifier.watch(in, resolved, path) },
	}
}

// scanAgain reads only the files that show a sign of change.
func (w *Watcher) scanAgain(in Input, before *snapshot) *snapshot {
	return w.scannerOf(in, before).scan()
}

// scanAfresh reads every file.
func (w *Watcher) scanAfresh(in Input) *snapshot {
	start := &snapshot{}
	if info, err := os.Stat(in.path); err == nil && info.IsDir() && in.lacksDroppings {
		start.git = ignore.AskGit(in.path)
	}
	taken := w.scannerOf(in, start).scan()
	if !in.isExact {
		return taken
	}

	withScratch := w.scannerOf(in, taken)
	withScratch.keepsScratch, withScratch.enter = true, func(_, _ string) {}
	scratch := withScratch.scan().files
	maps.DeleteFunc(scratch, func(path string, _ file) bool { return taken.files[path].info != nil })
	taken.scratch = digestOf(scratch)
	taken.digest += taken.scratch
	return taken
}

// place is where the scanner is.
type place struct {
	// path is that in the Input, and resolved the real one.
	path, resolved string
	// above has the real paths of the folders that it is in.
	above    []string
	gitRules ignore.GitRules
	// isInIgnored says that git ignores one of those folders.
	isInIgnored bool
}

func (s scanner) scan() *snapshot {
	s.snapshot = &snapshot{files: make(map[string]file, len(s.before.files)), folders: map[string]string{}}
	s.timesEntered = map[string]int{}
	s.scratch, s.git = s.before.scratch, s.before.git
	// Any folder on the way may be moved, or be a link that is pointed elsewhere, but hardly one that we are in.
	here, start := absolute("."), ""
	for above := filepath.Dir(s.path); ; above = filepath.Dir(above) {
		if resolved, err := filepath.EvalSymlinks(above); err == nil {
			s.watch(resolved, above)
			start = cmp.Or(start, filepath.Join(resolved, s.path[len(above):]))
		}
		if start != "" && isWithin(here, above) || above == filepath.Dir(above) {
			break
		}
	}
	s.visit(place{path: s.path, resolved: start, gitRules: s.git.Outer})
	s.digest = digestOf(s.files) + s.scratch
	return s.snapshot
}

func (s scanner) watch(resolved, path string) {
	if known, is := s.folders[resolved]; is && known != path {
		path = ""
	}
	s.folders[resolved] = path
	s.enter(resolved, path)
}

// visit follows links, but not into a folder that it is in already.
func (s scanner) visit(at place) {
	asFile, asFolder := s.pick(at.path)
	if !asFile && !asFolder {
		return
	}
	info, err := os.Lstat(at.resolved)
	if err != nil {
		return
	}
	if s.lacksDroppings && at.path != s.path {
		at.isInIgnored = at.isInIgnored || at.gitRules.Match(at.path, info.IsDir())
		if at.isInIgnored && !s.git.Tracked[at.path] {
			return
		}
	}

	target := ""
	if info.Mode()&fs.ModeSymlink != 0 {
		target, _ = os.Readlink(at.resolved) // one that has just gone leads nowhere
		at.resolved, info = s.follow(at.resolved, info)
	}
	countBefore := len(s.files)
	if info.IsDir() && asFolder && !slices.Contains(at.above, at.resolved) && s.timesEntered[at.resolved] < links.MaxPaths {
		s.timesEntered[at.resolved]++
		if isOwn := s.visitFolder(at); isOwn {
			return
		}
	}
	switch {
	case slices.ContainsFunc(s.outputs, func(output fs.FileInfo) bool { return os.SameFile(output, info) }):
	case info.Mode().IsRegular() && asFile:
		f := s.read(at.path, info)
		f.attributes = s.attributesOf(info, target)
		s.files[at.path] = f
	case s.isExact && (asFile && !s.holdsOwn(at.path) || len(s.files) > countBefore):
		s.files[at.path] = file{info: info, attributes: s.attributesOf(info, target)}
	}
}

// follow gives the link itself if it leads nowhere.
func (s scanner) follow(link string, linkInfo fs.FileInfo) (resolved string, info fs.FileInfo) {
	resolved, err := filepath.EvalSymlinks(link)
	if err != nil {
		s.awaitTarget(link)
		return link, linkInfo
	}
	s.watch(filepath.Dir(resolved), "")
	info, err = os.Stat(resolved)
	if err != nil {
		return link, linkInfo
	}
	return resolved, info
}

// awaitTarget watches the folder in which the missing target of a link would appear.
func (s scanner) awaitTarget(link string) {
	target, _ := os.Readlink(link) // one that has just gone leads nowhere
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
		s.watch(folder, "")
	}
}

// visitFolder passes over one that holds our own logs and outputs.
func (s scanner) visitFolder(at place) (isOwn bool) {
	s.watch(at.resolved, at.path)
	entries, _ := os.ReadDir(at.resolved) // what cannot be read counts as empty
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(ownFolderMarker) {
		return true
	}
	inner := at
	inner.above = append(slices.Clip(at.above), at.resolved)
	if s.lacksDroppings && at.path != s.path && has(".git") {
		inner.gitRules = nil // another repository has its own
	}
	if s.lacksDroppings && has(ignore.GitFile) {
		inner.gitRules = inner.gitRules.Enter(at.path)
	}
	for _, entry := range entries {
		inner.path, inner.resolved = filepath.Join(at.path, entry.Name()), filepath.Join(at.resolved, entry.Name())
		s.visit(inner)
	}
	return false
}

func (s scanner) attributesOf(info fs.FileInfo, linkTarget string) string {
	switch {
	case s.isExact:
		return info.Mode().String() + linkTarget
	case info.Mode()&0o100 != 0:
		return "executable"
	}
	return ""
}

func (s scanner) read(path string, info fs.FileInfo) file {
	old := s.before.files[path]
	if old.settled && looksTheSame(old.info, info) {
		return old
	}
	changed := ChangeTime(info)
	// Without a change time, only an event or the content shows a write that has kept the size and time.
	leavesSign := !changed.IsZero() || !s.polls
	isOld := time.Since(info.ModTime()) > coarsestClock && time.Since(changed) > coarsestClock

	hash := sha256.New()
	content, err := os.Open(path)
	if err == nil {
		_, err = io.Copy(hash, io.LimitReader(content, info.Size()))
		_ = content.Close()
	}
	if err != nil {
		_, _ = fmt.Fprint(hash, "unreadable")
	}
	return file{info: info, sum: [sha256.Size]byte(hash.Sum(nil)), settled: leavesSign && isOld && err == nil}
}

func looksTheSame(a, b fs.FileInfo) bool {
	hasSameTimes := a.ModTime().Equal(b.ModTime()) && ChangeTime(a).Equal(ChangeTime(b))
	return os.SameFile(a, b) && hasSameTimes && a.Size() == b.Size() && a.Mode() == b.Mode()
}
