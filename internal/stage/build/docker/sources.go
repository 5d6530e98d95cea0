package docker

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/watch"
)

// cliVariables are those with which the Docker CLI makes another image of the same files.
var cliVariables = []string{"DOCKER_DEFAULT_PLATFORM", "SOURCE_DATE_EPOCH", "BUILDX_BUILDER", "EXPERIMENTAL_BUILDKIT_SOURCE_POLICY"}

// Sources is what a build of one Dockerfile reads.
type Sources struct {
	job builder.Job
	// dockerfile is an absolute path.
	dockerfile string
	args       buildArgs
	// cliFlags are the user's own.
	cliFlags []string
	// buildKit is the value of DOCKER_BUILDKIT, if that is known.
	buildKit string
	// isUsersCommand says that the user's own command chooses the builder.
	isUsersCommand bool
	described      memo.Value[store.Engine]

	// pinnedTo has the images of other artifacts that the Dockerfile was last found to name.
	pinnedTo []string
	// images, bases and basesErr are what the last HashSources found.
	images   []imageUse
	bases    []builder.Base
	basesErr error
	// mayTrigger says that a base image's ONBUILD steps may read the context.
	mayTrigger bool
}

// SourcesOfCommand is for a Dockerfile that the user's own command builds, with those arguments and perhaps more.
func SourcesOfCommand(job builder.Job, dockerfile string, args map[string]string) *Sources {
	values := map[string]string{}
	maps.Copy(values, job.Required)
	maps.Copy(values, args)
	known := buildArgs{values: values, mayHaveMore: true}
	return &Sources{job: job, dockerfile: dockerfilePath(job, dockerfile), args: known, isUsersCommand: true}
}

func dockerfilePath(job builder.Job, written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(job.Dir, cmp.Or(written, "Dockerfile"))
}

// HashSources is that of builder.Builder.
func (s *Sources) HashSources(ctx context.Context, h *inputs.Hasher) (complete bool, err error) {
	if err := h.File("Dockerfile", s.dockerfile); err != nil {
		return false, err
	}
	text, err := os.ReadFile(s.dockerfile)
	if err != nil {
		return false, err
	}
	h.Pairs(s.args.values)
	h.Text(s.buildKit)
	for _, name := range cliVariables {
		h.Text(os.Getenv(name))
	}

	pinned := s.pin(text)
	s.pinnedTo = pinned.references
	found := readDockerfile(pinned.text, s.args)
	// Only a build says what is wrong with a sibling that is missing, or out of order.
	found.unknowable = found.unknowable || slices.ContainsFunc(pinned.names, s.job.IsOutOfOrder)
	var triggers []string
	s.images = found.images
	s.bases, triggers, s.basesErr = s.findBases(ctx, found.images)
	triggered := readTriggers(triggers)
	found.include(triggered)
	s.mayTrigger = len(triggered.sources) > 0 || triggered.unknowable
	engine, _ := s.engine(ctx) // findBases has reported the error
	if s.basesErr != nil || engine.IsPodman && len(found.images) > 0 {
		// A base that is not known may have triggers, and Podman does not show an image's.
		found.sources, s.mayTrigger = []string{wholeContext}, true
	}
	return !found.unknowable, s.hashContext(h, found.sources, engine.IsPodman)
}

// Bases is that of builder.Builder.
func (s *Sources) Bases(context.Context) ([]builder.Base, error) { return s.bases, s.basesErr }

// hashContext adds the sources, less what is ignored. If the builder may go by one of several ignore files, it does so for each.
func (s *Sources) hashContext(h *inputs.Hasher, sources []string, isPodman bool) error {
	shared := filepath.Join(s.job.Dir, inputs.IgnoreFile)
	buildKits := s.dockerfile + inputs.IgnoreFile
	podmans := filepath.Join(s.job.Dir, ".containerignore")
	for _, file := range []string{shared, buildKits, podmans} {
		if err := h.File("an ignore file", file); err != nil {
			return err
		}
	}
	var ignoreFiles []string
	if s.buildKit != "1" || isPodman || !exists(buildKits) {
		ignoreFiles = append(ignoreFiles, shared)
	}
	if (s.buildKit != "0" || isPodman) && exists(buildKits) {
		ignoreFiles = append(ignoreFiles, buildKits)
	}
	if exists(podmans) {
		ignoreFiles = append(ignoreFiles, podmans)
	}
	if isPodman {
		own := s.dockerfile + ".containerignore"
		if err := h.File("an ignore file", own); err != nil {
			return err
		}
		if exists(own) {
			ignoreFiles = append(ignoreFiles, own)
		}
	}

	for _, file := range ignoreFiles {
		ignore, err := inputs.Ignored(file)
		if err != nil {
			return err
		}
		if err := hashTree(h, inputs.Tree{Root: s.job.Dir, Ignore: ignore}, sources); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hashTree(h *inputs.Hasher, tree inputs.Tree, sources []string) error {
	// The builder follows a link that it is given, to wherever in the context that leads.
	mayReadAnything := func(source string) bool { return source == wholeContext || meetsLink(tree.Root, source) }
	if slices.ContainsFunc(sources, mayReadAnything) {
		return h.Tree(tree, wholeContext)
	}
	var errs []error
	for _, source := range sources {
		matches := []string{source}
		if strings.ContainsAny(source, "*?") {
			h.Watch(watch.Under(tree.Root, source).Less(tree.Root, tree.Ignore...).Exactly())
			matches = glob(tree.Root, source)
		}
		for _, match := range matches {
			errs = append(errs, h.Tree(tree, filepath.FromSlash(match)))
		}
	}
	return errors.Join(errs...)
}

// meetsLink reports whether a source, or a folder on the way to it, is a link.
func meetsLink(root, source string) bool {
	for ; source != "."; source = path.Dir(source) {
		for _, match := range glob(root, source) {
			if _, err := os.Readlink(filepath.Join(root, match)); err == nil {
				return true
			}
		}
	}
	return false
}

// glob gives a plain path as it is, since fs.Glob would pass over a link that leads nowhere on this machine.
func glob(root, source string) []string {
	if !strings.ContainsAny(source, "*?") {
		return []string{source}
	}
	folders := glob(root, path.Dir(source))
	var matches []string
	for _, folder := range folders {
		entries, _ := fs.ReadDir(os.DirFS(root), folder) // what is no folder holds nothing
		for _, entry := range entries {
			// With only * and ? in it, the pattern cannot be broken.
			if isMatch, _ := path.Match(path.Base(source), entry.Name()); isMatch {
				matches = append(matches, path.Join(folder, entry.Name()))
			}
		}
	}
	return matches
}
