package build

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/builder"
)

// Destination says where an image has to be available.
type Destination struct {
	// KubeContext is that of the cluster that will run it, or empty if none will.
	KubeContext string
	// LocalCluster, unless nil, says whether that cluster does without a registry.
	LocalCluster *bool
	// Docker says that a test runs it in the Docker engine.
	Docker bool
}

// placement says which image goes where. Nothing in this file has a side effect.
type placement struct {
	repository string
	platforms  []string
	push       bool
	// loader takes an image that is not pushed into the cluster.
	loader loader
	// runsInEngine says that the Docker engine must have an image that is not pushed.
	runsInEngine bool
}

func place(artifact Artifact, options Options) (placement, error) {
	destination := options.Destination
	p := placement{platforms: choosePlatforms(artifact, options), push: destination.needsPush()}
	if choice := cmp.Or(options.Push, artifact.local().Push); choice != nil {
		p.push = *choice
	}
	if !p.push {
		if len(p.platforms) > 1 {
			const message = "an image for several platforms (%s) must be pushed; choose one with --platform"
			return placement{}, fmt.Errorf(message, strings.Join(p.platforms, ", "))
		}
		p.loader = loaderFor(destination.KubeContext)
		p.runsInEngine = destination.Docker || !p.loader.exists()
	}

	relocated, err := options.Registry.Relocate(artifact.ImageName())
	if err != nil {
		return placement{}, err
	}
	p.repository, _, err = image.Split(relocated)
	return p, err
}

func choosePlatforms(artifact Artifact, options Options) []string {
	switch {
	case len(options.Platforms) > 0:
		return options.Platforms
	case len(artifact.Platforms) > 0:
		return artifact.Platforms
	}
	return artifact.Module.Build.Platforms
}

func (d Destination) needsPush() bool {
	switch {
	case d.KubeContext == "":
		return false
	case d.LocalCluster != nil:
		return !*d.LocalCluster
	}
	sharesEngine := d.KubeContext == "docker-desktop" || d.KubeContext == "docker-for-desktop"
	return !sharesEngine && !loaderFor(d.KubeContext).exists()
}

// loader is the program that copies images into a local cluster. Its zero value is none.
type loader struct{ program, cluster string }

func loaderFor(kubeContext string) loader {
	if cluster, isKind := strings.CutPrefix(kubeContext, "kind-"); isKind {
		return loader{program: "kind", cluster: cluster}
	}
	if cluster, isK3d := strings.CutPrefix(kubeContext, "k3d-"); isK3d {
		return loader{program: "k3d", cluster: cluster}
	}
	if kubeContext == "minikube" {
		return loader{program: "minikube", cluster: kubeContext}
	}
	return loader{}
}

func (l loader) exists() bool { return l.program != "" }

// command loads source, which is an image in the engine or the path of an archive.
func (l loader) command(from builder.Location, source string) []string {
	switch {
	case l.program == "kind" && from == builder.InArchive:
		return []string{"kind", "load", "image-archive", source, "--name", l.cluster}
	case l.program == "kind":
		return []string{"kind", "load", "docker-image", source, "--name", l.cluster}
	case l.program == "k3d":
		return []string{"k3d", "image", "import", source, "--cluster", l.cluster}
	case l.program == "minikube":
		return []string{"minikube", "image", "load", source, "--profile", l.cluster}
	}
	return nil
}
