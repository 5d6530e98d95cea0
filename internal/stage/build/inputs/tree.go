package inputs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/sys/ignore"
	"github.com/verify/verify/internal/sys/watch"
)

// mostLinkedFolders bounds a walk, since a few links can lead to one folder in millions of ways.
const mostLinkedFolders = 20_000

// Tree is a folder that a build reads from.
type Tree struct {
	Root string
	// Ignore has the patterns of a .dockerignore in Root.
	Ignore []string
	// FollowLinks is for a command that reads the folder in place. Docker is sent the links themselves.
	FollowLinks bool
}

// Tree adds what lies at or under start, which is a path from the tree's root.
func (h *Hasher) Tree(tree Tree, start string) error {
	h.Watch(watch.Path(filepath.Join(tree.Root, start)).Less(tree.Root, tree.Ignore...).Exactly())
	return h.TreeContent(tree, start)
}

// TreeContent is Tree for files that are watched in another way.
func (h *Hasher) TreeContent(tree Tree, start string) error {
	ignored, err := ignore.NewDocker(tree.Ignore)
	if err != nil {
		return err
	}
	w := walk{Tree: tree, hasher: h, ignored: ignored}
	return w.visit(filepath.Clean(start), false)
}

type walk struct {
	Tree
	hasher  *Hasher
	ignored *ignore.Docker
	// above are the folders that the walk is in.
	above                []fs.FileInfo
	added, linkedFolders int
}

func (w *walk) visit(name string, isBehindLink bool) error {
	isIgnored, withContent := w.ignored.Match(name)
	if withContent {
		return nil
	}
	path := filepath.Join(w.Root, name)
	target, _ := os.Readlink(path) // empty for what is no link
	isLink := target != "" && name != "."
	if isLink && !w.FollowLinks {
		if !isIgnored {
			w.added++
			w.hasher.Text(filepath.ToSlash(name), target, "link")
		}
		return nil
	}

	addedBefore := w.added
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if err := w.enter(name, info, isBehindLink || isLink); err != nil {
			return err
		}
	}
	// An ignored folder is in the image, with its mode, if something in it is.
	if isIgnored && w.added == addedBefore {
		return nil
	}
	w.added++
	return w.hasher.Content(filepath.ToSlash(name), path)
}

func (w *walk) enter(name string, folder fs.FileInfo, isBehindLink bool) error {
	if slices.ContainsFunc(w.above, func(outer fs.FileInfo) bool { return os.SameFile(outer, folder) }) {
		return nil
	}
	if isBehindLink {
		w.linkedFolders++
	}
	if w.linkedFolders > mostLinkedFolders {
		return fmt.Errorf("the links in %s lead to more than %d folders", w.Root, mostLinkedFolders)
	}
	entries, err := os.ReadDir(filepath.Join(w.Root, name))
	if err != nil {
		return err
	}
	w.above = append(w.above, folder)
	defer func() { w.above = w.above[:len(w.above)-1] }()
	for _, entry := range entries {
		if err := w.visit(filepath.Join(name, entry.Name()), isBehindLink); err != nil {
			return err
		}
	}
	return nil
}
