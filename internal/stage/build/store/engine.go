package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/tool"
)

var (
	pushedDigest = regexp.MustCompile(`digest: (sha256:[0-9a-f]{64})`)
	errTagMoved  = errors.New("another build moved the tag during the push")
)

func docker(ctx context.Context, args ...string) error {
	return tool.Runner{}.Run(ctx, append([]string{"docker"}, args...)...)
}

// InspectInEngine fills a format of `docker image inspect` in. It fails if the engine lacks the image.
func InspectInEngine(ctx context.Context, image, format string) (string, error) {
	return tool.Runner{}.Output(ctx, "docker", "image", "inspect", "--format", format, image)
}

// EnginePlatform is the one that the engine builds for unless it is given another, such as linux/amd64.
func EnginePlatform(ctx context.Context) (string, error) {
	return tool.Runner{}.Output(ctx, "docker", "version", "--format", "{{.Server.Os}}/{{.Server.Arch}}")
}

// EngineMirrors lists the URLs that the engine asks in place of Docker Hub.
func EngineMirrors(ctx context.Context) ([]string, error) {
	out, err := tool.Runner{}.Output(ctx, "docker", "info", "--format", "{{range .RegistryConfig.Mirrors}}{{.}} {{end}}")
	return strings.Fields(out), err
}

// TagInEngine gives an image both its pinned name and its tag. It fails if the engine lacks the image.
func TagInEngine(ctx context.Context, id string, as Name) error {
	if err := docker(ctx, "tag", id, as.Pinned(id)); err != nil {
		return err
	}
	return docker(ctx, "tag", id, as.Tagged())
}

// UntagInEngine takes a tag off an image that has others.
func UntagInEngine(ctx context.Context, tag Name) error { return docker(ctx, "rmi", tag.Tagged()) }

// LoadIntoEngine reads an archive.
func LoadIntoEngine(ctx context.Context, path string) error {
	_, err := tool.Runner{}.Output(ctx, "docker", "load", "--input", path)
	return err
}

// pushFromEngine makes one attempt.
func pushFromEngine(ctx context.Context, id string, as Name) (digest string, err error) {
	if err := docker(ctx, "tag", id, as.Tagged()); err != nil {
		return "", err
	}
	out, err := tool.Runner{}.Output(ctx, "docker", "push", as.Tagged())
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return "", fmt.Errorf("%w: %s", err, strings.Join(failure.LastLines, " "))
	}
	if err != nil {
		return "", err
	}
	match := pushedDigest.FindStringSubmatch(out)
	if match == nil {
		return "", errors.New("`docker push` named no digest")
	}
	digest = match[1]

	// Docker pushes by tag, so what went may be another build's image.
	known, err := InspectInEngine(ctx, id, "{{.Id}} {{.RepoDigests}}")
	if err != nil {
		return "", err
	}
	if !strings.Contains(known, digest) {
		return "", errTagMoved
	}
	return digest, nil
}
