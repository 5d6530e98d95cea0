package bazel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
)

// outputs are what Bazel writes into the root of a workspace.
var outputs = []string{"bazel-*", "MODULE.bazel.lock"}

var (
	workspaceFiles = []string{"MODULE.bazel", "REPO.bazel", "WORKSPACE", "WORKSPACE.bazel"}
	packageFiles   = []string{"BUILD", "BUILD.bazel"}
)

// HashSources is never complete: rules may read the environment and other repositories. Bazel itself skips what it can.
func (b *bazelBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	if !b.job.IsForTag() && b.job.Mode != builder.ModeDev {
		return false, nil
	}
	workspace := findWorkspace(b.job.Dir)
	query := fmt.Sprintf("kind('source file', deps('%[1]s')) union buildfiles(deps('%[1]s'))", b.settings.Target)
	out, err := b.runner.Output(ctx, "bazel", "query", query, "--noimplicit_deps", "--order_output=no", "--output=label")
	if err != nil {
		h.Watch(watch.Guess(workspace).Less(workspace, outputs...))
		return false, err
	}

	files, packages := readLabels(out)
	// A new file may match a glob, and the root also holds Bazel's settings.
	for _, name := range append(packages, ".") {
		dir := filepath.Join(workspace, name)
		h.Watch(watch.Guess(dir).Less(workspace, append(subpackages(workspace, dir), outputs...)...))
	}
	h.Text(append([]string{"bazel", b.settings.Target}, b.settings.Args...)...)
	var errs []error
	for _, name := range slices.Concat(files, workspaceFiles, []string{".bazelrc", ".bazelversion"}) {
		errs = append(errs, h.File(name, filepath.Join(workspace, name)))
	}
	return false, errors.Join(errs...)
}

// findWorkspace is the nearest folder at or above dir that is the root of one, or else dir.
func findWorkspace(dir string) string {
	for folder := dir; ; folder = filepath.Dir(folder) {
		if holdsFile(folder, workspaceFiles) {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return dir
		}
	}
}

func holdsFile(dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	})
}

// readLabels gives the sorted paths from the workspace of the files and of their packages. It leaves out other repositories.
func readLabels(out string) (files, packages []string) {
	for line := range strings.Lines(out) {
		label, isOwn := strings.CutPrefix(strings.TrimLeft(strings.TrimSpace(line), "@"), "//")
		packageName, file, _ := strings.Cut(label, ":")
		if isOwn && packageName != "external" {
			files = append(files, filepath.Join(packageName, file))
			packages = append(packages, filepath.Clean(packageName))
		}
	}
	slices.Sort(files)
	slices.Sort(packages)
	return slices.Compact(files), slices.Compact(packages)
}

// subpackages lists those under dir, from the workspace. No glob of dir's own package reaches into them.
func subpackages(workspace, dir string) []string {
	var found []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read stays watched
		if err != nil || !entry.IsDir() || path == dir {
			return nil //nolint:nilerr // as above
		}
		if entry.Name() != ".git" && !holdsFile(path, packageFiles) {
			return nil
		}
		if relative, err := filepath.Rel(workspace, path); err == nil {
			found = append(found, relative)
		}
		return filepath.SkipDir
	})
	return found
}
