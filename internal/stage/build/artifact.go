package build

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/ko"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// Artifact is an artifact with the module that holds it.
type Artifact struct {
	config.Artifact
	Module config.Module
	// Key is where it is written.
	Key string
	// BuiltOn names the artifacts that it seems to build on without requiring them.
	BuiltOn []string
	// GoTests, if set, makes it the image of the tests of the packages that these patterns pick.
	GoTests []string
}

const supplyHint = "or build it elsewhere and pass it with -a or --images"

// Artifacts lists those of a config.
func Artifacts(pipeline *config.Pipeline) []Artifact {
	var artifacts []Artifact
	for _, module := range pipeline.Modules {
		for i, artifact := range module.Build.Artifacts {
			artifacts = append(artifacts, Artifact{Artifact: artifact, Module: module, Key: fmt.Sprint("build.artifacts.", i)})
		}
	}
	findBuiltOn(artifacts)
	return artifacts
}

// Whole is the artifact's context, less what a .dockerignore leaves out, or else less what its builder writes there.
func (a Artifact) Whole() watch.Input {
	if outputs := a.kind().Outputs; len(outputs) > 0 {
		return watch.Guess(a.dir()).Less(a.dir(), outputs...)
	}
	ignore, _ := inputs.Ignored(filepath.Join(a.dir(), inputs.IgnoreFile)) // the build reports it
	return watch.Path(a.dir()).Less(a.dir(), ignore...).Exactly()
}

// Check finds what would keep the artifact from being built, without building it.
func (a Artifact) Check() error {
	if key := a.Unsupported(); key != "" {
		const message = "%s cannot be built here, as Docker would make another image than %s asks for; remove that key, %s"
		return a.Module.Errorf(a.Key+"."+key, message, a.Image, key, supplyHint)
	}
	if len(a.chosenKinds()) > 1 {
		return a.Module.Errorf(a.Key, "%s has more than one builder", a.Image)
	}
	if _, _, err := image.Split(a.ImageName()); err != nil {
		return a.Module.Errorf(a.Key+".image", "%v", err)
	}
	if info, err := os.Stat(a.dir()); err != nil || !info.IsDir() {
		return a.Module.Errorf(a.Key+".context", "there is no folder %s", a.dir())
	}
	if kind := a.kind(); kind.Check != nil {
		if err := kind.Check(a.Artifact); err != nil {
			return a.Module.Errorf(a.Key+"."+kind.Key, "%v", err)
		}
	}
	return nil
}

func (a Artifact) resolve(path string) string { return a.Module.Resolve(a.Key, path) }

func (a Artifact) dir() string { return a.resolve(cmp.Or(a.Context, ".")) }

func (a Artifact) local() config.LocalBuild {
	// A command that is written to build in the cluster can only leave its image in a registry.
	if a.Custom != nil && a.Module.Build.Cluster != nil {
		return config.LocalBuild{Push: new(true)}
	}
	return *cmp.Or(a.Module.Build.Local, &config.LocalBuild{})
}

// ImageName turns ko://IMPORT/PATH, which any artifact may be called, into a name that a registry takes.
func (a Artifact) ImageName() string {
	if importPath, hasScheme := strings.CutPrefix(a.Image, ko.Scheme); hasScheme {
		return strings.ToLower(importPath)
	}
	return a.Image
}
