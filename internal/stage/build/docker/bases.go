package docker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
)

// registryPatience bounds the questions about one image. Without an answer the build runs, and reports a real fault better.
const registryPatience = 5 * time.Second

// baseFinder looks images up where the builder would.
type baseFinder struct {
	job            builder.Job
	enginePlatform string
	// seesEngine is false if the builder may run outside the engine.
	seesEngine bool
}

// findBases says what the images stand for now, and lists their ONBUILD steps.
func (s *Sources) findBases(ctx context.Context, images []imageUse) (bases []builder.Base, triggers []string, err error) {
	engine, err := s.engine(ctx)
	if err != nil {
		return nil, nil, err
	}
	// An engine of another platform makes another image, even from scratch.
	bases = []builder.Base{{Identity: engine.Platform}}
	seesEngine := !choosesBuilder() || s.requiresLocalImage() && !s.isUsersCommand
	if engine.IsPodman && !engine.HasPodmanCLI && s.buildKit == "1" {
		seesEngine = false // buildx starts a builder in a container
	}
	finder := baseFinder{job: s.job, enginePlatform: engine.Platform, seesEngine: seesEngine}
	for _, use := range images {
		base, own, err := finder.find(ctx, use)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot tell which image %s is: %w", use.name, err)
		}
		bases, triggers = append(bases, base), append(triggers, own...)
	}
	return bases, triggers, nil
}

// find goes by the engine's image if the builder is sure to use it, and otherwise also by the registry's.
// BuildKit does not list the images that it pulls, and asks the registry again for each build.
func (f baseFinder) find(ctx context.Context, use imageUse) (base builder.Base, triggers []string, err error) {
	platforms := f.platformsOf(use)
	local, isLocal := inspect(ctx, use.name)
	base.Identity, triggers = local.ID, local.Config.OnBuild
	for _, pulled := range local.RepoDigests {
		_, digest, _ := strings.Cut(pulled, "@")
		base.PulledAs = append(base.PulledAs, digest)
	}
	if isLocal && f.seesEngine && local.isFor(platforms) {
		return base, triggers, nil
	}

	digest, remoteTriggers, err := f.askRegistry(ctx, use.name, platforms)
	return builder.Base{Identity: local.ID + digest}, append(triggers, remoteTriggers...), err
}

func (f baseFinder) platformsOf(use imageUse) []string {
	switch {
	case use.platform == buildPlatform:
		return []string{f.enginePlatform}
	case use.platform != "":
		return []string{use.platform}
	case len(f.job.Platforms) > 0:
		return f.job.Platforms
	}
	return []string{cmp.Or(os.Getenv("DOCKER_DEFAULT_PLATFORM"), f.enginePlatform)}
}

// engineImage is part of what `docker image inspect` prints.
type engineImage struct {
	ID                        string
	OS, Architecture, Variant string
	RepoDigests               []string
	Config                    struct{ OnBuild []string }
}

func inspect(ctx context.Context, name string) (image engineImage, isLocal bool) {
	text, err := store.InspectInEngine(ctx, name, "{{json .}}")
	if err == nil {
		err = json.Unmarshal([]byte(text), &image)
	}
	return image, err == nil
}

func (i engineImage) isFor(platforms []string) bool {
	own := i.OS + "/" + i.Architecture
	isOther := func(platform string) bool { return platform != own && platform != own+"/"+i.Variant }
	return !slices.ContainsFunc(platforms, isOther)
}

func (f baseFinder) askRegistry(ctx context.Context, written string, platforms []string) (digest string, triggers []string, err error) {
	name, err := reference.ParseDockerRef(written)
	if err != nil {
		return "", nil, err
	}
	registry, repository, err := f.sourceOf(ctx, name)
	if err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, registryPatience)
	defer cancel()
	switch name := name.(type) {
	case reference.Digested:
		digest = name.Digest().String()
	case reference.Tagged:
		digest, err = registry.Peek(ctx, repository+":"+name.Tag())
	}
	if err != nil {
		return "", nil, err
	}
	for _, platform := range platforms {
		own, err := registry.Triggers(ctx, repository, digest, platform)
		if err != nil {
			return "", nil, err
		}
		triggers = append(triggers, own...)
	}
	return digest, triggers, nil
}

// sourceOf follows the engine to its mirror of Docker Hub, whose tags may lag behind.
func (f baseFinder) sourceOf(ctx context.Context, name reference.Named) (registry store.Registry, repository string, err error) {
	registry = f.job.Registry
	if reference.Domain(name) != "docker.io" {
		return registry, name.Name(), nil
	}
	mirrors, err := store.EngineMirrors(ctx)
	if err != nil || len(mirrors) == 0 {
		return registry, name.Name(), err
	}
	mirror, err := url.Parse(mirrors[0])
	if err != nil {
		return registry, "", err
	}
	if mirror.Scheme == "http" {
		registry.Insecure = append(slices.Clone(registry.Insecure), mirror.Host)
	}
	return registry, mirror.Host + "/" + reference.Path(name), nil
}
