package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/links"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

func (c *customBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	h.Text("custom", c.command)
	// An image whose own tests were skipped does not stand for one that has to pass them.
	if c.job.SkipTests {
		h.Text("SKIP_TEST")
	}
	if err := c.hashNamed(h); err != nil {
		return false, err
	}
	if c.dockerfile != nil {
		return c.dockerfile.HashSources(ctx, h)
	}
	return true, c.hashListed(ctx, h, *cmp.Or(c.settings.Dependencies, &config.CustomDependencies{}))
}

// Bases is empty without a Dockerfile, since only the command knows what it builds on.
func (c *customBuilder) Bases(ctx context.Context) ([]builder.Base, error) {
	if c.dockerfile == nil {
		return nil, nil
	}
	return c.dockerfile.Bases(ctx)
}

var shellVariable = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)

// hashNamed adds the files that the command names, which are inputs whether or not they are listed.
// It also adds the variables that the command and its scripts name.
func (c *customBuilder) hashNamed(h *inputs.Hasher) error {
	texts := []string{c.command}
	for _, file := range watch.NamedFiles(c.job.Dir, c.command) {
		if err := h.File(file.Word, file.Path); err != nil {
			return err
		}
		if file.IsScript {
			script, _ := os.ReadFile(file.Path) // it has just been read
			texts = append(texts, string(script))
		}
	}
	variables := map[string]string{}
	for _, match := range shellVariable.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		variables[match[1]] = c.variable(match[1])
	}
	h.Pairs(variables)
	return nil
}

// variable is the value that the command inherits.
func (c *customBuilder) variable(name string) string {
	for _, entry := range slices.Backward(append(settingsEnv(c.job), c.job.Env...)) {
		if value, isSet := strings.CutPrefix(entry, name+"="); isSet {
			return value
		}
	}
	return os.Getenv(name)
}

func (c *customBuilder) hashListed(ctx context.Context, h *inputs.Hasher, dependencies config.CustomDependencies) error {
	dir := c.job.Dir
	h.WatchGlobs(dir, dependencies.Paths, dependencies.Ignore)
	tree := inputs.Tree{Root: dir, Ignore: append([]string{".git"}, dependencies.Ignore...), FollowLinks: true}

	// It goes on after an error, so that every path is watched.
	paths, err := c.list(ctx, dependencies)
	for _, path := range paths {
		if relative, relErr := filepath.Rel(dir, path); filepath.IsAbs(path) && relErr == nil {
			path = relative
		}
		// A file that is not there is more likely misnamed than no input.
		_, statErr := os.Stat(filepath.Join(dir, path))
		err = errors.Join(err, statErr, h.Tree(tree, path))
	}
	return err
}

// list gives paths that are absolute, or from the context.
func (c *customBuilder) list(ctx context.Context, dependencies config.CustomDependencies) ([]string, error) {
	var paths []string
	if dependencies.Command != "" {
		return tool.Runner{Dir: c.job.Dir, IsUsers: true}.List(ctx, dependencies.Command)
	}
	if len(dependencies.Paths) == 0 {
		return []string{"."}, nil
	}
	for _, pattern := range dependencies.Paths {
		matches, err := links.Glob(filepath.Join(c.job.Dir, pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("%s matches no file", pattern)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}
