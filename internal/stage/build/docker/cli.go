package docker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	dockerconfig "github.com/docker/cli/cli/config"

	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
)

// cli is how `docker build` must be called on this machine, so that it leaves its image in the engine.
type cli struct {
	// env is added to the caller's environment.
	env   []string
	flags []string
}

func (d *dockerBuilder) findCLI(ctx context.Context) (cli, error) {
	engine, err := d.engine(ctx)
	if err != nil {
		return cli{}, fmt.Errorf("cannot reach the Docker engine: %w", err)
	}
	if engine.HasPodmanCLI {
		// Podman's default format drops SHELL, HEALTHCHECK and ONBUILD.
		return cli{env: []string{"BUILDAH_FORMAT=" + cmp.Or(os.Getenv("BUILDAH_FORMAT"), "docker")}}, nil
	}

	buildKit := d.buildKit
	if engine.IsPodman && buildKit == "" && !choosesBuilder() {
		// Podman's socket has no BuildKit, so buildx would start one in a container.
		buildKit = "0"
	}
	var found cli
	if buildKit != "" {
		found.env = []string{"DOCKER_BUILDKIT=" + buildKit}
	}
	if buildKit == "0" || !isBuildx(ctx, found.env) {
		return found, nil
	}
	// Only the engine's own builder loads an image without being told to.
	found.flags = []string{"--load"}
	if choosesBuilder() && d.requiresLocalImage() {
		// That builder has the name of the context.
		own, err := store.AskEngine(ctx, "context", "show")
		if err != nil {
			return cli{}, err
		}
		found.env = append(found.env, "BUILDX_BUILDER="+own)
	}
	return found, nil
}

// isBuildx asks the CLI, whose choice depends on its version, its plugins, its config and the environment.
func isBuildx(ctx context.Context, env []string) bool {
	help, _ := tool.Runner{Env: env}.Output(ctx, "docker", "build", "--help") // the build reports a CLI that is broken
	return strings.Contains(help, "--load ")
}

// choosesBuilder reports whether `docker build` may use a buildx builder outside the engine, which does not see the engine's images.
// It does not follow `docker buildx use` unless `docker buildx install` has made it an alias.
func choosesBuilder() bool {
	return os.Getenv("BUILDX_BUILDER") != "" || dockerconfig.LoadDefaultConfigFile(io.Discard).Aliases["builder"] != ""
}

// requiresLocalImage reports whether the build starts from an artifact that was not pushed.
func (s *Sources) requiresLocalImage() bool {
	references := slices.AppendSeq(slices.Clone(s.pinnedTo), maps.Values(s.job.Required))
	return slices.ContainsFunc(references, store.IsPinnedByTag)
}

func (s *Sources) engine(ctx context.Context) (store.Engine, error) {
	return s.described.Get(ctx, store.DescribeEngine)
}

// DefaultPlatform implements builder.Native.
func (d *dockerBuilder) DefaultPlatform(ctx context.Context) string {
	engine, _ := d.engine(ctx) // the build reports an engine that is down
	return cmp.Or(os.Getenv("DOCKER_DEFAULT_PLATFORM"), engine.Platform)
}
