package jib

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
)

// outputFolders are those that Maven, Gradle and their plugins write into a module.
var outputFolders = []string{"target", "build", ".gradle", ".kotlin", "node_modules"}

// outputs also match a Java package of such a name, so the folders named src are watched by themselves.
var outputs = append(anywhere(outputFolders, ""), "**/.flattened-pom.xml", "**/dependency-reduced-pom.xml")

func anywhere(folders []string, suffix string) []string {
	patterns := make([]string, len(folders))
	for i, folder := range folders {
		patterns[i] = "**/" + folder + suffix
	}
	return patterns
}

// HashSources is never complete: a plugin may read any file, and dependencies and base images move.
func (j *jibBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	if j.job.IsForTag() {
		h.Text(append([]string{"jib", j.project.Project, j.project.FromImage}, j.project.Args...)...)
		return false, h.TreeContent(inputs.Tree{Root: j.job.Dir, Ignore: append([]string{".git"}, outputs...)}, ".")
	}
	if j.job.Mode != builder.ModeDev {
		return false, nil
	}
	out, err := j.runner().Output(ctx, j.project.listCommand()...)
	files, parseErr := parseListing(out)
	if problem := cmp.Or(err, parseErr); problem != nil && ctx.Err() == nil {
		j.job.Sink.Warnf("Jib did not list its inputs, so only the context is watched: %v", problem)
	}
	for _, input := range files.toWatch(j.job.Dir) {
		h.Watch(input)
	}
	return false, nil
}

// listing is what Jib says of a project's files. Its paths are absolute.
type listing struct {
	// Build has the pom.xml or build.gradle of each module that goes into the image.
	Build  []string `json:"build"`
	Inputs []string `json:"inputs"`
	Ignore []string `json:"ignore"`
}

func parseListing(out string) (listing, error) {
	_, rest, isMarked := strings.Cut(out, "BEGIN JIB JSON")
	if !isMarked {
		return listing{}, errors.New("it printed no list")
	}
	var files listing
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&files); err != nil {
		return listing{}, err
	}
	return files, nil
}

// toWatch adds the context to the listing, which lacks what plugins read and what does not exist yet.
// Whatever the build itself may write is only a guess, so that it cannot keep the loop going.
func (l listing) toWatch(dir string) []watch.Input {
	// Jib gives paths without links.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	var excluded []string
	for _, path := range append(l.otherModules(dir), l.Ignore...) {
		if relative, err := filepath.Rel(dir, path); err == nil {
			excluded = append(excluded, relative)
		}
	}
	generated := append(anywhere(outputFolders, "/**/src"), "**/node_modules")
	sources := watch.Under(dir, "**/src").Less(dir, slices.Concat(excluded, generated)...)
	watched := []watch.Input{
		watch.Guess(dir).Less(dir, slices.Concat(excluded, outputs)...),
		sources.LessDroppings(),
		// What git ignores among the sources is in the image too, and is often generated.
		sources.AsGuess(),
	}
	for _, path := range l.Build {
		watched = append(watched, watch.Path(path))
	}
	for _, path := range l.Inputs {
		if !l.isOutput(path) {
			watched = append(watched, watch.Path(path).Less(dir, excluded...).AsGuess())
		}
	}
	return watched
}

// isOutput reports whether a path lies in a module's own output, as generated sources do.
func (l listing) isOutput(path string) bool {
	return slices.ContainsFunc(l.Build, func(file string) bool {
		module := filepath.Dir(file)
		return slices.ContainsFunc(outputFolders, func(folder string) bool { return isWithin(path, filepath.Join(module, folder)) })
	})
}

// otherModules lists the folders of the modules that give nothing to the image. In doubt there are none.
func (l listing) otherModules(dir string) []string {
	if len(l.Build) == 0 || includesBuilds(dir) {
		return nil
	}
	listed := slices.Concat(l.Build, l.Inputs)
	var others []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read stays watched
		if err != nil || !entry.IsDir() || path == dir {
			return nil //nolint:nilerr // as above
		}
		name := entry.Name()
		if name == "src" || name == "buildSrc" || name == ".git" || slices.Contains(outputFolders, name) {
			return filepath.SkipDir
		}
		overlaps := func(each string) bool { return isWithin(each, path) || isWithin(path, each) }
		// A module without sources may be a parent, which Jib does not always list.
		isModule := holdsAny(path, "pom.xml", "build.gradle", "build.gradle.kts") && holdsAny(path, "src")
		if isModule && !slices.ContainsFunc(listed, overlaps) {
			others = append(others, path)
			return filepath.SkipDir
		}
		return nil
	})
	return others
}

// includesBuilds reports whether a Gradle project takes in other builds, which Jib does not list.
func includesBuilds(dir string) bool {
	return slices.ContainsFunc([]string{"settings.gradle", "settings.gradle.kts"}, func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // one that is not there includes nothing
		return bytes.Contains(text, []byte("includeBuild"))
	})
}

func isWithin(inner, outer string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}
