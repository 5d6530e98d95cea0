//go:build integration

package integration

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// syncEditKind is something that a user does to the files.
type syncEditKind struct {
	name string
	// cards is how many of every 50 edits are of this kind.
	cards             int
	draw              func(*syncAuthor)
	leavesSyntaxError bool
}

var changeInApp = syncEditKind{name: "change in the application", cards: 9, draw: func(a *syncAuthor) { a.change(syncAppTree) }}

var syncEditKinds = []syncEditKind{
	changeInApp,
	{name: "change in the test", cards: 5, draw: func(a *syncAuthor) { a.change(syncTestTree) }},
	{name: "change of a script", cards: 3, draw: (*syncAuthor).changeScript},
	{name: "same size and time", cards: 2, draw: func(a *syncAuthor) { a.overwrite(a.anyTree()) }},
	{name: "new file", cards: 5, draw: func(a *syncAuthor) { a.add(a.anyTree()) }},
	{name: "link", cards: 1, draw: (*syncAuthor).link},
	{name: "deletion", cards: 4, draw: func(a *syncAuthor) { a.remove(a.anyTree()) }},
	{name: "rename", cards: 3, draw: func(a *syncAuthor) { a.rename(a.anyTree()) }},
	{name: "file for folder, or folder for file", cards: 1, draw: func(a *syncAuthor) { a.changeType(a.anyTree()) }},
	{name: "mode", cards: 3, draw: func(a *syncAuthor) { a.chmod(a.anyTree()) }},
	{name: "revert", cards: 4, draw: (*syncAuthor).revert},
	{name: "burst", cards: 4, draw: (*syncAuthor).burst},
	{name: "taken back before the verdict", cards: 2, draw: (*syncAuthor).takeBack},
	{name: "syntax error in the application", cards: 1, draw: func(a *syncAuthor) { a.spoil(syncAppScript) }, leavesSyntaxError: true},
	{name: "syntax error in the test", cards: 1, draw: func(a *syncAuthor) { a.spoil(syncTestScript) }, leavesSyntaxError: true},
	{name: "input of a RUN", cards: 1, draw: func(a *syncAuthor) { a.save(putFile{syncBuildInput, plainModelFile(a.newWord())}) }},
	{name: "manifest", cards: 1, draw: (*syncAuthor).changeManifest},
}

// Few names, so that a path that was deleted often comes back.
var syncFileNames = []string{"a.txt", "b.txt", "c.py", "lib", "more", ".hidden", "two words", "naïve.txt"}

func (a *syncAuthor) anyTree() string {
	return anyOf(a.random, []string{syncAppTree, syncAppTree, syncTestTree})
}

func (a *syncAuthor) pathsOfType(tree string, types ...fs.FileMode) []string {
	return slices.DeleteFunc(a.files.below(tree), func(path string) bool { return !slices.Contains(types, a.files[path].mode.Type()) })
}

// anyPath picks something of one of those types, which must include regular files: it adds one if the tree has nothing to offer.
func (a *syncAuthor) anyPath(tree string, types ...fs.FileMode) string {
	if len(a.pathsOfType(tree, types...)) == 0 {
		a.add(tree)
	}
	return anyOf(a.random, a.pathsOfType(tree, types...))
}

const regularType fs.FileMode = 0

// freePath is in a folder that exists.
func (a *syncAuthor) freePath(tree string) string {
	folder := anyOf(a.random, append(a.pathsOfType(tree, fs.ModeDir), tree))
	path := folder + "/" + anyOf(a.random, syncFileNames)
	if _, isTaken := a.files[path]; isTaken {
		return folder + "/" + a.newWord()
	}
	return path
}

// newContent is sometimes empty, and sometimes binary and too large for one frame of a stream.
func (a *syncAuthor) newContent() string {
	switch a.random.IntN(15) {
	case 0:
		return ""
	case 1:
		return strings.Repeat(a.newWord()+"\x00\xff\r\n", 8000)
	default:
		return a.newWord() + "\n"
	}
}

func (a *syncAuthor) change(tree string) {
	path := a.anyPath(tree, regularType)
	a.save(putFile{path, modelFile{a.files[path].mode, a.newContent()}})
}

func (a *syncAuthor) changeScript() {
	path := anyOf(a.random, []string{syncAppScript, syncAppScript, syncTestScript})
	a.save(putFile{path, plainModelFile("# " + a.newWord() + "\n" + a.files[path].content)})
}

func (a *syncAuthor) overwrite(tree string) {
	path := a.anyPath(tree, regularType)
	old, word := a.files[path].content, a.newWord()
	if len(old) < len(word) {
		a.save(putFile{path, plainModelFile(word)})
		return
	}
	a.save(overwriteFile{path, word + old[len(word):]})
}

func (a *syncAuthor) add(tree string) {
	path := a.freePath(tree)
	if a.random.IntN(4) == 0 {
		a.save(putFile{path, modelFolder})
		path += "/" + anyOf(a.random, syncFileNames)
	}
	a.save(putFile{path, plainModelFile(a.newContent())})
}

// link is only for the application, since a test's files are shipped with their links followed.
func (a *syncAuthor) link() {
	target := anyOf(a.random, []string{"a.txt", "../serve.sh", "/etc/passwd", "nowhere"})
	a.save(putFile{a.freePath(syncAppTree), modelFile{fs.ModeSymlink | 0o777, target}})
}

func (a *syncAuthor) remove(tree string) {
	a.save(removeFile{a.anyPath(tree, regularType, fs.ModeDir, fs.ModeSymlink)})
}

func (a *syncAuthor) rename(tree string) {
	from, to := a.anyPath(tree, regularType, fs.ModeDir), a.freePath(tree)
	if other := a.anyPath(tree, regularType); other != from && !a.files[from].mode.IsDir() && a.random.IntN(3) == 0 {
		to = other
	}
	if strings.HasPrefix(to, from+"/") {
		to = tree + "/" + a.newWord()
	}
	a.save(renameFile{from, to})
}

func (a *syncAuthor) changeType(tree string) {
	path := a.anyPath(tree, regularType, fs.ModeDir)
	wasFolder := a.files[path].mode.IsDir()
	a.save(removeFile{path})
	if !wasFolder {
		a.save(putFile{path, modelFolder})
		path += "/a.txt"
	}
	a.save(putFile{path, plainModelFile(a.newContent())})
}

func (a *syncAuthor) chmod(tree string) {
	path := a.anyPath(tree, regularType, fs.ModeDir)
	mode := a.files[path].mode
	flipped := anyOf(a.random, []fs.FileMode{0o111, 0o111, 0o044, 0o020})
	if mode.IsDir() {
		flipped = 0o055
	}
	a.save(chmodFile{path, mode.Perm() ^ flipped})
}

// revert goes back by up to three edits, often to files that an image was built from.
func (a *syncAuthor) revert() {
	index := max(len(a.sound)-2-a.random.IntN(3), 0)
	a.save(a.files.changesTo(a.sound[index])...)
}

func (a *syncAuthor) burst() {
	steps := []func(tree string){a.change, a.change, a.change, a.add, a.remove, a.rename, a.chmod}
	for range 2 + a.random.IntN(5) {
		anyOf(a.random, steps)(a.anyTree())
		a.nextAt = anyOf(a.random, append(slices.Clone(momentsAfterASave), rightAfterSaving))
	}
}

// takeBack leaves the application as it was, while its pods may have got the change already.
func (a *syncAuthor) takeBack() {
	before := a.files
	if a.random.IntN(3) == 0 {
		a.spoil(syncAppScript)
	} else {
		a.change(syncAppTree)
	}
	a.nextAt = anyOf(a.random, momentsAfterASave)
	a.save(a.files.changesTo(before)...)
}

func (a *syncAuthor) spoil(script string) {
	a.save(putFile{script, plainModelFile(brokenScript(a.newWord()))})
}

func (a *syncAuthor) mendSyntaxErrors() {
	for _, script := range []string{syncAppScript, syncTestScript} {
		if strings.HasSuffix(a.files[script].content, syntaxErrorInShell) {
			a.save(putFile{script, a.sound[len(a.sound)-1][script]})
		}
	}
}

// changeManifest has the loop deploy again, when the pods' files may be newer than any image.
func (a *syncAuthor) changeManifest() {
	setting := anyOf(a.random, []string{a.files.setting(), a.newWord()})
	a.save(putFile{syncManifest, plainModelFile(fmt.Sprintf(syncManifestFormat, 2+a.random.IntN(3), setting))})
}
