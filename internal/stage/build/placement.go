package build

import (
	"cmp"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/loader"
)

// NoContext is the KubeContext of a build for some cluster that is not at hand.
const NoContext = "none"

// Destination says where an image has to be available.
type Destination struct {
	// KubeContext is that of the cluster that will run it, or empty if none will.
	KubeContext string
	// Local is what the kubeconfig tells of that cluster.
	Local site.Local
	// Nodes are its nodes, as far as they are known.
	Nodes site.Nodes
	// Registry is its own registry, if images go there.
	Registry site.Registry
	// Docker says that a test runs it in the Docker engine.
	Docker bool
}

// placement says which image goes where. Nothing in this file has a side effect.
type placement struct {
	repository string
	push       bool
	// loader takes an image that is not pushed into the cluster.
	loader loader.Loader
	// runsInEngine says that the Docker engine must have an image that is not pushed.
	runsInEngine bool
}

func place(artifact Artifact, options Options) (placement, error) {
	p := placement{push: options.pushes(artifact)}
	if !p.push {
		p.loader = options.loader()
		p.runsInEngine = options.Destination.Docker || !p.loader.Exists()
	}
	relocated, err := options.Registry.Relocate(artifact.ImageName())
	if err != nil {
		return placement{}, err
	}
	p.repository, _, err = image.Split(relocated)
	return p, err
}

// chosenPush is nil unless the user has chosen.
func (o Options) chosenPush(artifact Artifact) *bool { return cmp.Or(o.Push, artifact.local().Push) }

func (o Options) pushes(artifact Artifact) bool {
	if choice := o.chosenPush(artifact); choice != nil {
		return *choice
	}
	destination := o.Destination
	switch {
	case destination.KubeContext == "":
		return false
	case !o.isLocal(), destination.Registry.Host != "", o.disablesLoad():
		return true
	case o.Registry.LocalCluster != nil, o.loader().Exists():
		return false
	}
	return !destination.sharesEngine()
}

// isLocal reports whether the cluster is on this machine.
func (o Options) isLocal() bool {
	return o.Registry.IsLocalCluster(o.Destination.Local != site.Local{})
}

// sharesEngine reports whether the nodes run the engine's own images.
func (d Destination) sharesEngine() bool {
	switch d.Local.Product {
	case site.DockerDesktop:
		// Where its nodes run containerd, they pull from the engine through a mirror.
		return true
	case site.OrbStack, site.RancherDesktop, site.Colima:
		return !d.Nodes.HaveOwnImages
	default:
		return false
	}
}

func (o Options) disablesLoad() bool {
	disabled := map[site.Product]*bool{site.Kind: o.Registry.KindDisableLoad, site.K3d: o.Registry.K3dDisableLoad}
	choice := disabled[o.Destination.Local.Product]
	return choice != nil && *choice
}

func (o Options) loader() loader.Loader {
	if o.disablesLoad() {
		return loader.Loader{}
	}
	return loader.For(o.Destination.Local)
}
