// Package image maps the names of a project's images to the references that are run.
package image

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/distribution/reference"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Builds is the JSON that `skaffold build --file-output` writes.
type Builds struct {
	Builds []Built `json:"builds"`
}

// Built is one image.
type Built struct {
	Name string `json:"imageName"`
	Tag  string `json:"tag"`
}

// ReadBuilds reads such a file, or stdin for "-".
func ReadBuilds(ctx context.Context, path string, stdin io.Reader) ([]Built, error) {
	file, err := textfile.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	documents, err := yamldoc.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || documents[0].Get("builds") == nil {
		return nil, file.At(0).Errorf(`expected {"builds": [...]}, as a build's --file-output or -q gives`)
	}
	checker := yamldoc.Checker{Unknown: func(textfile.Pos, string) {}}
	builds := yamldoc.Decode[Builds](&checker, documents[0], "the file").Builds
	for i, built := range builds {
		_, err := reference.Parse(built.Tag)
		switch {
		case built.Name == "" || err != nil:
			pos := documents[0].PosOf("builds", fmt.Sprint(i), "tag")
			checker.Problems.Add(pos.Errorf("a build needs an imageName and a valid tag, not %q and %q", built.Name, built.Tag))
		case !isName(built.Name):
			pos := documents[0].PosOf("builds", fmt.Sprint(i), "imageName")
			checker.Problems.Add(pos.Errorf("%q is not a valid image name", built.Name))
		}
	}
	return builds, checker.Problems.Err()
}

// ParseFlag reads a value of --images: NAME=REFERENCE, or a reference that replaces its own repository's name.
func ParseFlag(value string) (Built, error) {
	name, tag, named := strings.Cut(value, "=")
	if !named {
		tag = value
	}
	repository, _, err := Split(tag)
	if err != nil || name == "" {
		return Built{}, fmt.Errorf("--images: %q is not IMAGE:TAG or NAME=IMAGE:TAG", value)
	}
	if !named {
		name = repository
	}
	if !isName(name) {
		return Built{}, fmt.Errorf("--images: %q is not a valid image name", name)
	}
	return Built{Name: name, Tag: tag}, nil
}

// Split cuts a reference into its repository, as written, and the rest: ":tag", "@digest", both or neither.
func Split(image string) (repository, version string, err error) {
	parsed, err := reference.Parse(image)
	if err != nil {
		return "", "", fmt.Errorf("%q is not a valid image name: %w", image, err)
	}
	named, hasName := parsed.(reference.Named)
	if !hasName {
		return "", "", fmt.Errorf("%q is not a valid image name", image)
	}
	return named.Name(), strings.TrimPrefix(image, named.Name()), nil
}

// Repository is a reference without its tag and digest. What is no reference, such as a ko:// name, stands for itself.
func Repository(image string) string {
	repository, _, err := Split(image)
	if err != nil {
		return image
	}
	return repository
}
