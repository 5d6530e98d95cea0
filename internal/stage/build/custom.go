package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

type customBuilder struct{ *job }

func (c customBuilder) sources(ctx context.Context, h *hasher) (bool, error) {
	command, err := template.Expand(c.Custom.BuildCommand, c.vars())
	if err != nil {
		return false, err
	}
	h.text("custom", command)
	// The script itself is an input, whether or not it is listed.
	for word := range strings.FieldsSeq(command) {
		if info, err := os.Stat(filepath.Join(c.dir, word)); err == nil && info.Mode().IsRegular() {
			if err := h.file(word, filepath.Join(c.dir, word)); err != nil {
				return false, err
			}
		}
	}
	listed := cmp.Or(c.Custom.Dependencies, &config.CustomDependencies{})
	if listed.Dockerfile != nil {
		return dockerBuilder{c.job, config.DockerBuild{Dockerfile: listed.Dockerfile.Path}}.sources(ctx, h)
	}
	for _, pattern := range listed.Paths {
		h.reads(watch.Glob(filepath.Join(c.dir, pattern)).Less(c.dir, listed.Ignore...))
	}
	paths, err := c.listedPaths(ctx, listed)
	for _, path := range paths {
		if relative, relErr := filepath.Rel(c.dir, path); filepath.IsAbs(path) && relErr == nil {
			path = relative
		}
		// A file that is not there is more likely misnamed than no input.
		_, statErr := os.Stat(filepath.Join(c.dir, path))
		err = errors.Join(err, statErr, h.tree(c.dir, path, append([]string{".git"}, listed.Ignore...)))
	}
	return true, err
}

func (c customBuilder) listedPaths(ctx context.Context, listed *config.CustomDependencies) (paths []string, err error) {
	if listed.Command != "" {
		out, err := tool.Runner{Dir: c.dir}.Output(ctx, tool.Shell(listed.Command)...)
		err = cmp.Or(err, json.Unmarshal([]byte(out), &paths))
		return paths, err
	}
	if len(listed.Paths) == 0 {
		return []string{"."}, nil
	}
	for _, pattern := range listed.Paths {
		matches, err := doublestar.FilepathGlob(filepath.Join(c.dir, pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("%s matches no file", pattern)
		}
		for _, match := range matches {
			path, _ := filepath.Rel(c.dir, match) // both are absolute
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (customBuilder) bases(context.Context) (string, error) { return "", nil }

// build has the command make a tag that is new. Under the real tag, an older image
// would be taken for the result of a command that made none.
func (c customBuilder) build(ctx context.Context) (identity string, err error) {
	fresh := *c.job
	fresh.tag = c.tag[:min(len(c.tag), 100)] + "-" + k8sjob.NewID()
	command, err := template.Expand(c.Custom.BuildCommand, fresh.vars())
	if err != nil {
		return "", err
	}
	env := []string{
		"IMAGE=" + fresh.tagged(), "IMAGE_REPO=" + c.repository, "IMAGE_TAG=" + fresh.tag, fmt.Sprint("PUSH_IMAGE=", c.push),
		"BUILD_CONTEXT=" + c.dir, "PLATFORMS=" + strings.Join(c.platforms, ","),
	}
	for alias, reference := range c.required {
		env = append(env, alias+"="+reference)
	}
	if err := (tool.Runner{Dir: c.dir, Env: slices.Concat(env, c.HookEnv), Sink: c.sink}).Run(ctx, tool.Shell(command)...); err != nil {
		return "", err
	}
	if c.push {
		descriptor, err := c.describe(ctx, fresh.tagged())
		if err != nil {
			return "", fmt.Errorf("the build command did not push $IMAGE, though $PUSH_IMAGE was true: %w", err)
		}
		return descriptor.Digest.String(), c.retag(ctx, descriptor.Digest.String())
	}
	if identity, err = inspect(ctx, fresh.tagged(), "{{.Id}}"); err != nil {
		return "", fmt.Errorf("the build command left no image $IMAGE in the Docker engine: %w", err)
	}
	if err := c.tagInEngine(ctx, identity); err != nil {
		return "", err
	}
	return identity, tool.Runner{}.Run(ctx, "docker", "rmi", fresh.tagged())
}
