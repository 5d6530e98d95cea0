package docker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/watch"
)

func (d *dockerBuilder) scan() (dockerfile, error) {
	text, err := os.ReadFile(d.dockerfile)
	if err != nil {
		return dockerfile{}, err
	}
	return scanDockerfile(string(text), d.buildArgs), nil
}

func (d *dockerBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	h.Watch(watch.Path(d.dockerfile))
	scanned, err := d.scan()
	if err != nil {
		return false, err
	}
	settings := d.settings
	h.Pairs(d.buildArgs)
	h.Text("docker", settings.Target, settings.Network, fmt.Sprint(settings.Squash, settings.AddHost, settings.Secrets))

	sources := scanned.sources
	for _, base := range scanned.bases {
		if mayHaveTriggers(ctx, base) {
			sources = []string{wholeContext}
		}
	}
	alwaysBuilds := settings.NoCache || settings.PullParent || len(settings.CLIFlags) > 0
	complete := !alwaysBuilds && !scanned.unknowable
	return complete, hashContext(h, d.job.Dir, d.dockerfile, sources)
}

// mayHaveTriggers is about ONBUILD steps, which can copy anything.
func mayHaveTriggers(ctx context.Context, base string) bool {
	count, err := store.InspectInEngine(ctx, base, "{{len .Config.OnBuild}}")
	return err != nil || count != "0"
}

// Bases goes by the images that the engine has, which are the ones that it would build on.
func (d *dockerBuilder) Bases(ctx context.Context) (string, error) {
	scanned, err := d.scan()
	if err != nil {
		return "", err
	}
	var ids strings.Builder
	for _, base := range scanned.bases {
		id, _ := store.InspectInEngine(ctx, base, "{{.Id}}") // empty if the engine lacks it
		ids.WriteString(base + "=" + id + " ")
	}
	return ids.String(), nil
}

// hashContext adds a Dockerfile, and those of its sources in dir that are not ignored.
func hashContext(h *inputs.Hasher, dir, dockerfilePath string, sources []string) error {
	h.Watch(watch.Path(filepath.Join(dir, inputs.IgnoreFile)))
	ignore, err := inputs.Ignored(dir)
	if err != nil {
		return err
	}
	// Only BuildKit goes by a Dockerfile's own ignore file, so with one, neither list is certain.
	ownIgnoreFile := dockerfilePath + inputs.IgnoreFile
	if _, err := os.Stat(ownIgnoreFile); err == nil {
		ignore = nil
	}
	h.Text(ignore...)

	if slices.Contains(sources, wholeContext) {
		sources = []string{wholeContext}
	}
	for _, source := range sources {
		if err := hashSource(h, dir, source, ignore); err != nil {
			return err
		}
	}
	return errors.Join(h.File("Dockerfile", dockerfilePath), h.File("its ignore file", ownIgnoreFile))
}

func hashSource(h *inputs.Hasher, dir, source string, ignore []string) error {
	glob := strings.TrimPrefix(path.Clean("/"+source), "/")
	if strings.ContainsAny(glob, "*?[") {
		h.Watch(watch.Under(dir, glob).Less(dir, ignore...))
	}
	matches, err := fs.Glob(os.DirFS(dir), glob)
	if err != nil || len(matches) == 0 {
		matches = []string{source}
	}
	for _, match := range matches {
		if err := h.Tree(dir, match, ignore); err != nil {
			return err
		}
	}
	return nil
}
