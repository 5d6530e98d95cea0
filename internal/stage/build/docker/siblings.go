package docker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
)

// pin replaces the names of other artifacts. Where the builder will not get the new text, they are loose instead.
func (s *Sources) pin(text []byte) pinnedDockerfile {
	args := buildArgs{values: map[string]string{}}
	maps.Copy(args.values, s.args.values)
	for _, arg := range flagValues(s.cliFlags, "--build-arg") {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue {
			value, hasValue = os.LookupEnv(name)
		}
		if hasValue {
			args.values[name] = value
		}
	}
	pinned := pinDockerfile(text, args, s.referenceOf)
	// A flag may also give an artifact's image another name.
	for _, named := range flagValues(s.cliFlags, "--build-context") {
		if _, name, isImage := strings.Cut(named, "=docker-image://"); isImage && s.siblingsImage(name) != "" {
			pinned.loose = append(pinned.loose, name)
		}
	}
	namesOtherFile := len(flagValues(s.cliFlags, "--file"))+len(flagValues(s.cliFlags, "-f")) > 0
	if s.isUsersCommand || namesOtherFile {
		isOther := func(name string) bool { return s.referenceOf(name) == "" }
		return pinnedDockerfile{text: text, names: pinned.names, loose: slices.DeleteFunc(slices.Clone(pinned.names), isOther)}
	}
	return pinned
}

// referenceOf is empty for a name that is no artifact's, or that a flag has given a meaning.
func (s *Sources) referenceOf(name string) string {
	for _, named := range flagValues(s.cliFlags, "--build-context") {
		if key, _, _ := strings.Cut(named, "="); image.Same(strings.TrimSuffix(key, ":latest"), strings.TrimSuffix(name, ":latest")) {
			return ""
		}
	}
	return s.siblingsImage(name)
}

func (s *Sources) siblingsImage(name string) string {
	sibling, _ := s.job.SiblingCalled(name)
	if sibling.IsBuiltOnJob {
		return ""
	}
	return sibling.Reference
}

// flagValues finds both `--flag value` and `--flag=value`.
func flagValues(flags []string, flag string) []string {
	var values []string
	for i, word := range flags {
		if value, isJoined := strings.CutPrefix(word, flag+"="); isJoined {
			values = append(values, value)
		} else if word == flag && i+1 < len(flags) {
			values = append(values, flags[i+1])
		}
	}
	return values
}

// withSiblings calls build with the Dockerfile to use, and fails unless the artifacts in it were this run's.
func (s *Sources) withSiblings(ctx context.Context, build func(pinnedDockerfile) error) error {
	text, _ := os.ReadFile(s.dockerfile) // the build reports it
	pinned := s.pin(text)
	if err := s.job.AnnounceBases(pinned.names...); err != nil {
		return err
	}
	loose := slices.Compact(slices.Sorted(slices.Values(pinned.loose)))
	for _, name := range loose {
		const message = "%s cannot be replaced in this build, so its tag is only checked afterwards; to be sure, use an alias of `requires`"
		s.job.Sink.Warnf(message, name)
		s.restoreTag(ctx, name)
	}
	if err := build(pinned); err != nil {
		return err
	}
	for _, name := range loose {
		if s.isOtherImage(ctx, name) {
			const message = "%s is not this run's image, %s, so the build may hold other code; name the base by an alias of `requires`"
			return fmt.Errorf(message, name, s.siblingsImage(name))
		}
	}
	return nil
}

// GuardCommand runs the user's own command, which builds that Dockerfile. It fails if an artifact in it was not this run's.
func GuardCommand(ctx context.Context, job builder.Job, dockerfile string, args map[string]string, command func() error) error {
	return SourcesOfCommand(job, dockerfile, args).withSiblings(ctx, func(pinnedDockerfile) error { return command() })
}

// restoreTag moves the engine's tag as the sibling's build would have, had that not been skipped. Any other name is not ours to move.
func (s *Sources) restoreTag(ctx context.Context, name string) {
	sibling, _ := s.job.SiblingCalled(name)
	own := store.Name{Repository: image.Repository(sibling.Reference), Tag: sibling.Tag}
	if !image.Same(name, own.Tagged()) && !image.Same(name+":latest", own.Tagged()) {
		return
	}
	id, err := store.IDInEngine(ctx, sibling.Reference)
	if err == nil {
		_ = store.TagInEngine(ctx, id, own) // isOtherImage reports a tag that has not moved
	}
}

// isOtherImage looks the name up as a builder does: in the engine, and else in the registry that the sibling was pushed to.
func (s *Sources) isOtherImage(ctx context.Context, name string) bool {
	reference := s.siblingsImage(name)
	_, digest, isPushed := strings.Cut(reference, "@")
	if found, isLocal := inspect(ctx, name); isLocal {
		wanted, _ := inspect(ctx, reference)
		hasDigest := func(pulled string) bool { return strings.HasSuffix(pulled, "@"+digest) }
		return found.ID != wanted.ID && !slices.ContainsFunc(found.RepoDigests, hasDigest)
	}
	if !isPushed || image.Canonical(name) != image.Canonical(reference) {
		return false
	}
	found, err := s.job.Registry.Peek(ctx, name)
	return err == nil && found != digest
}

// writeDockerfile gives the path of the file to build. A copy goes into the folder, with the ignore files that go by the original's name.
func (s *Sources) writeDockerfile(pinned pinnedDockerfile, folder string) (string, error) {
	if len(pinned.references) == 0 {
		return s.dockerfile, nil
	}
	// A folder of its own keeps it apart from the link to the context.
	path := filepath.Join(folder, "pinned", filepath.Base(s.dockerfile))
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	for _, suffix := range []string{inputs.IgnoreFile, ".containerignore"} {
		patterns, err := os.ReadFile(s.dockerfile + suffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(path+suffix, patterns, 0o600); err != nil {
			return "", err
		}
	}
	return path, os.WriteFile(path, pinned.text, 0o600)
}
