package docker

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/pkg/config"
)

// layout works out where a build puts the files of its context. It reads nothing.
type layout struct {
	copies  copies
	rules   config.SyncRules
	startup helper.Startup
	// dir is the context.
	dir string
}

// laidOut is the context as one build would take it.
type laidOut struct {
	layout
	items map[string]inputs.Item
	// names are those of the items, in order.
	names   []string
	entries map[string]wire.Entry
	sources map[string]string
	roots   []string
	// named has the items that the rules have given a place, and the folders above them.
	named map[string]bool
	// contested has the items whose place a later step may also write to.
	contested map[string]bool
}

// of also gives the items that a step may read. While those stay as they are, a new image would differ only in the files.
func (l layout) of(items map[string]inputs.Item) (files *helper.Files, read map[string]inputs.Item, err error) {
	o := &laidOut{layout: l, items: items, names: slices.Sorted(maps.Keys(items)), contested: map[string]bool{}}
	o.entries, o.sources, o.named = map[string]wire.Entry{}, map[string]string{}, map[string]bool{}
	inferred := o.matching(l.rules.Infer...)
	for _, step := range l.copies.plain {
		if err := o.addCopy(step, inferred); err != nil {
			return nil, nil, err
		}
	}
	for _, rule := range l.rules.Manual {
		o.addManual(rule)
	}
	read = map[string]inputs.Item{}
	for _, name := range o.names {
		isIn := func(source string) bool { _, _, found := below(source, name); return found }
		if o.contested[name] || !o.named[name] && slices.ContainsFunc(l.copies.read, isIn) {
			read[name] = items[name]
		}
	}
	return helper.NewFiles(slices.Collect(maps.Values(o.entries)), o.sources, o.roots), read, nil
}

// below splits a name into what a source matches, and the rest, which is "." for that match itself.
func below(source, name string) (match, rest string, found bool) {
	if source == wholeContext {
		return source, name, true
	}
	parts, depth := strings.Split(name, "/"), strings.Count(source, "/")+1
	if len(parts) < depth || name == wholeContext {
		return "", "", false
	}
	match = path.Join(parts[:depth]...)
	found, _ = path.Match(source, match) // with only * and ? in it, the pattern cannot be broken
	return match, path.Join(".", path.Join(parts[depth:]...)), found
}

// matching picks the files and links that a pattern names, and the folders above them.
func (o *laidOut) matching(patterns ...string) map[string]bool {
	picked := map[string]bool{}
	for _, name := range o.names {
		isNamed := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern), name) }
		if o.items[name].Mode.IsDir() || !slices.ContainsFunc(patterns, isNamed) {
			continue
		}
		for ; name != "."; name = path.Dir(name) {
			picked[name] = true
		}
	}
	return picked
}

// addCopy takes of an early step only what has been inferred.
func (o *laidOut) addCopy(step plainCopy, inferred map[string]bool) error {
	if !step.isLate && len(inferred) == 0 {
		return nil
	}
	destination, isFolder, err := o.resolve(step.destination)
	if err != nil {
		return err
	}
	isContested := o.overwrites(step.overwritten)
	for _, source := range step.sources {
		for _, name := range o.names {
			match, rest, found := below(source, name)
			if !found || !step.isLate && !inferred[name] {
				continue
			}
			target, root := path.Join(destination, rest), destination
			if !o.items[match].Mode.IsDir() {
				target, root = o.placeOfFile(match, destination, isFolder)
			} else if rest == "." {
				o.addRoot(root, target)
				continue // a folder's content is copied, and not the folder
			}
			if isContested(target) {
				o.contested[name] = true
				continue
			}
			o.named[name] = o.named[name] || inferred[name]
			o.add(name, target, step)
			o.addRoot(root, target)
		}
	}
	return nil
}

func (o *laidOut) workingDir() string { return path.Join("/", o.startup.WorkingDir) }

// overwrites gives a test of whether any of those steps may write to a path.
func (o *laidOut) overwrites(steps []destination) func(target string) bool {
	var places []string
	for _, step := range steps {
		// One that cannot be resolved may be anywhere.
		place, _, _ := o.resolve(step)
		places = append(places, cmp.Or(place, "/"))
	}
	return func(target string) bool {
		return slices.ContainsFunc(places, func(place string) bool { return wire.IsWithin(target, place) })
	}
}

func (o *laidOut) resolve(step destination) (destination string, isFolder bool, err error) {
	expanded, err := o.copies.lexer.ProcessWordWithMatches(step.written, shell.EnvsFromSlice(o.startup.Env))
	if err != nil || len(expanded.Unmatched) > 0 {
		return "", false, fmt.Errorf("its Dockerfile copies to %s, whose variables are not the image's", step.written)
	}
	written, folder := expanded.Result, cmp.Or(step.folder, o.workingDir())
	destination = path.Clean(written)
	if !path.IsAbs(destination) {
		destination = path.Join(folder, destination)
	}
	// If the image has some other folder of that name, the helper finds that the file is not where it is taken to be.
	return destination, strings.HasSuffix(written, "/") || path.Base(written) == "." || destination == folder, nil
}

// placeOfFile takes the folder around it for its root only in the working folder, where a process leaves its caches.
// Any other may be as large as /usr/bin.
func (o *laidOut) placeOfFile(name, destination string, isFolder bool) (target, root string) {
	target = destination
	if isFolder {
		target = path.Join(destination, path.Base(name))
	}
	if folder := path.Dir(target); o.workingDir() != "/" && wire.IsWithin(folder, o.workingDir()) {
		return target, folder
	}
	return target, target
}

// addRoot takes what lies at the top in place of the container's root, over which nothing can be mounted.
func (o *laidOut) addRoot(root, target string) {
	if root == "/" {
		top, _, _ := strings.Cut(strings.TrimPrefix(target, "/"), "/")
		root += top
	}
	if root != "/" && !slices.Contains(o.roots, root) {
		o.roots = append(o.roots, root)
	}
}

func (o *laidOut) add(name, target string, step plainCopy) {
	item := o.items[name]
	entry := wire.Entry{Path: target, Mode: item.Mode, Sum: item.Sum, Link: item.Link, Owner: step.owner}
	if step.mode != nil && item.Mode&fs.ModeSymlink == 0 {
		entry.Mode = item.Mode.Type() | *step.mode
	}
	o.entries[target] = entry
	if item.Sum != "" {
		o.sources[item.Sum] = filepath.Join(o.dir, name)
	}
}

func (o *laidOut) addManual(rule config.SyncRule) {
	destination := path.Clean(rule.Dest)
	if !path.IsAbs(destination) {
		destination = path.Join(o.workingDir(), destination)
	}
	for name := range o.matching(rule.Src) {
		o.named[name] = true
		// A folder that is stripped, or one above it, has no place of its own.
		if strings.HasPrefix(rule.Strip, name) && o.items[name].Mode.IsDir() {
			continue
		}
		target := path.Join(destination, strings.TrimPrefix(name, rule.Strip))
		// A COPY knows the owner and the mode better.
		if entry, isCopied := o.entries[target]; !isCopied || entry.Sum != o.items[name].Sum {
			o.add(name, target, plainCopy{})
		}
		o.addRoot(destination, target)
	}
}
