package custom

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

func (c *customBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	h.Text("custom", c.command)
	if err := c.hashScripts(h); err != nil {
		return false, err
	}
	dependencies := *cmp.Or(c.settings.Dependencies, &config.CustomDependencies{})
	if dependencies.Dockerfile != nil {
		return c.hashDockerfile(ctx, h, dependencies.Dockerfile.Path)
	}
	return true, c.hashListed(ctx, h, dependencies)
}

// Bases is empty, since only the command knows what it builds on.
func (*customBuilder) Bases(context.Context) (string, error) { return "", nil }

// hashScripts adds the files that the command names, which are inputs whether or not they are listed.
func (c *customBuilder) hashScripts(h *inputs.Hasher) error {
	for word := range strings.FieldsSeq(c.command) {
		path := filepath.Join(c.job.Dir, word)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if err := h.File(word, path); err != nil {
			return err
		}
	}
	return nil
}

// hashDockerfile adds what a Docker build of that file would read.
func (c *customBuilder) hashDockerfile(ctx context.Context, h *inputs.Hasher, path string) (complete bool, err error) {
	job := c.job
	job.Artifact.Docker = &config.DockerBuild{Dockerfile: path}
	asDocker, err := docker.Kind.New(job)
	if err != nil {
		return false, err
	}
	return asDocker.HashSources(ctx, h)
}

func (c *customBuilder) hashListed(ctx context.Context, h *inputs.Hasher, dependencies config.CustomDependencies) error {
	dir := c.job.Dir
	for _, pattern := range dependencies.Paths {
		h.Watch(watch.Glob(filepath.Join(dir, pattern)).Less(dir, dependencies.Ignore...))
	}
	ignore := append([]string{".git"}, dependencies.Ignore...)

	// It goes on after an error, so that every path is watched.
	paths, err := c.list(ctx, dependencies)
	for _, path := range paths {
		if relative, relErr := filepath.Rel(dir, path); filepath.IsAbs(path) && relErr == nil {
			path = relative
		}
		// A file that is not there is more likely misnamed than no input.
		_, statErr := os.Stat(filepath.Join(dir, path))
		err = errors.Join(err, statErr, h.Tree(dir, path, ignore))
	}
	return err
}

// list gives paths that are absolute, or from the context.
func (c *customBuilder) list(ctx context.Context, dependencies config.CustomDependencies) ([]string, error) {
	var paths []string
	if dependencies.Command != "" {
		out, runErr := tool.Runner{Dir: c.job.Dir, IsUsers: true}.Output(ctx, tool.Shell(dependencies.Command)...)
		decodeErr := json.Unmarshal([]byte(out), &paths)
		return paths, cmp.Or(runErr, decodeErr)
	}
	if len(dependencies.Paths) == 0 {
		return []string{"."}, nil
	}
	for _, pattern := range dependencies.Paths {
		matches, err := doublestar.FilepathGlob(filepath.Join(c.job.Dir, pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("%s matches no file", pattern)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}
