package store

import (
	"cmp"
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/sys/tool"
)

// EngineProgram is the command that drives the engine: docker, or podman if there is only that.
func EngineProgram() string {
	_, noDocker := exec.LookPath("docker")
	_, noPodman := exec.LookPath("podman")
	if noDocker != nil && noPodman == nil {
		return "podman"
	}
	return "docker"
}

// AskEngine runs that command, and returns what it prints.
func AskEngine(ctx context.Context, args ...string) (string, error) {
	return tool.Runner{}.Output(ctx, append([]string{EngineProgram()}, args...)...)
}

func tellEngine(ctx context.Context, args ...string) error {
	_, err := AskEngine(ctx, args...)
	return err
}

// Engine describes the engine, and the program that reaches it.
type Engine struct {
	// Platform is the one that it builds for unless it is given another, such as linux/amd64.
	Platform string
	// IsPodman is about the engine, and HasPodmanCLI about the program, whatever that is called.
	IsPodman, HasPodmanCLI bool
}

// DescribeEngine fails if the engine cannot be reached.
func DescribeEngine(ctx context.Context) (Engine, error) {
	text, err := AskEngine(ctx, "version", "--format", "{{json .}}")
	if err != nil {
		return Engine{}, err
	}
	engine := parseVersion(text)
	if engine.Platform == "" {
		// The program is neither Docker nor Podman, but imitates the former.
		engine.Platform, err = AskEngine(ctx, "version", "--format", "{{.Server.Os}}/{{.Server.Arch}}")
	}
	return engine, err
}

func parseVersion(text string) Engine {
	type component struct{ Name string }
	// Only Podman has OsArch, and it has no Server unless that is remote.
	var version struct {
		Client struct{ OsArch string }
		Server struct {
			OS, Arch, OsArch string
			Components       []component
		}
	}
	if err := json.Unmarshal([]byte(text), &version); err != nil {
		return Engine{}
	}
	server := version.Server
	engine := Engine{Platform: cmp.Or(server.OsArch, version.Client.OsArch), HasPodmanCLI: version.Client.OsArch != ""}
	if server.Arch != "" {
		engine.Platform = server.OS + "/" + server.Arch
	}
	engine.IsPodman = engine.HasPodmanCLI || slices.Contains(server.Components, component{Name: "Podman Engine"})
	return engine
}

// InspectInEngine fills a format of `docker image inspect` in. It fails if the engine lacks the image.
func InspectInEngine(ctx context.Context, image, format string) (string, error) {
	return AskEngine(ctx, "image", "inspect", "--format", format, image)
}

// IDInEngine is the id of an image, by which the engine's other commands can find it.
func IDInEngine(ctx context.Context, image string) (string, error) {
	id, err := InspectInEngine(ctx, image, "{{.Id}}")
	if err != nil {
		return "", err
	}
	// Podman leaves the algorithm out.
	return "sha256:" + hexOf(id), nil
}

// EngineMirrors lists the URLs that the engine asks in place of Docker Hub.
func EngineMirrors(ctx context.Context) ([]string, error) {
	out, err := AskEngine(ctx, "info", "--format", "{{range .RegistryConfig.Mirrors}}{{.}} {{end}}")
	return strings.Fields(out), err
}

// inFull spells the name as a node does. Podman would put one without a registry under localhost/, where no pod looks for it.
func (n Name) inFull() Name { return Name{Repository: image.Canonical(n.Repository), Tag: n.Tag} }

// TagInEngine gives an image both its pinned name and its tag. It fails if the engine lacks the image.
func TagInEngine(ctx context.Context, id string, as Name) error {
	if err := tellEngine(ctx, "tag", id, as.inFull().Pinned(id)); err != nil {
		return err
	}
	return moveTag(ctx, id, as, func() error { return nil })
}

// moveTag keeps this user's other builds from moving the tag again until then has returned.
func moveTag(ctx context.Context, id string, as Name, then func() error) error {
	tag := as.inFull().Tagged()
	unlock, err := Lock(ctx, tag, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	if err := tellEngine(ctx, "tag", id, tag); err != nil {
		return err
	}
	return then()
}

// UntagInEngine takes a tag off an image that has others.
func UntagInEngine(ctx context.Context, tag Name) error { return tellEngine(ctx, "rmi", tag.Tagged()) }

// LoadIntoEngine reads an archive.
func LoadIntoEngine(ctx context.Context, path string) error {
	return tellEngine(ctx, "load", "--input", path)
}

// SaveFromEngine writes an archive that holds the image under its pinned name.
func SaveFromEngine(ctx context.Context, id string, as Name, path string) error {
	return tellEngine(ctx, "save", "--output", path, as.inFull().Pinned(id))
}
