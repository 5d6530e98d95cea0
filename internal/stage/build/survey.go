package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/build/store"
)

// Surveyor asks the cluster that will run the images. *site.Surveyor is one.
type Surveyor interface {
	Nodes(context.Context) (site.Nodes, error)
	Registry(context.Context) (site.Registry, error)
}

// Survey finds out, before anything is built, what the images must be built for and where they can go.
type Survey struct {
	Cluster Surveyor
	// ChecksNodes has the images built for the nodes' platforms.
	ChecksNodes bool
	// HasRepository says that the user has chosen the default repository, which may be none.
	HasRepository bool
	Warnf         func(format string, args ...any)
}

// Complete adds what it finds to the options. It fails for an image that could not get to the cluster.
func (s Survey) Complete(ctx context.Context, artifacts []Artifact, options Options) (Options, error) {
	for _, written := range options.Platforms {
		if err := checkPlatform(written); err != nil {
			return options, fmt.Errorf("--platform: %w", err)
		}
	}
	if options.Destination.KubeContext != "" {
		options.Destination.Nodes = s.nodes(ctx, artifacts, options)
		if registry := s.registry(ctx, artifacts, options); registry.Host != "" {
			options.Destination.Registry, options.Registry.DefaultRepo = registry, registry.Host
		}
	}
	var problems []error
	for _, artifact := range artifacts {
		platforms, warning := choosePlatforms(artifact, options)
		if len(platforms) == 0 && wantsEveryPlatform(artifact, options) && artifact.Custom == nil {
			warning = artifact.Image + " is built for this machine only: `all` stands for the platforms of the nodes, which are not known"
		}
		if warning != "" {
			s.Warnf("%s", warning)
		}
		problems = append(problems, checkPushable(ctx, artifact, options))
	}
	return options, cmp.Or(context.Cause(ctx), textfile.Join(problems...))
}

func (s Survey) nodes(ctx context.Context, artifacts []Artifact, options Options) site.Nodes {
	mayShareEngine := options.Destination.sharesEngine()
	if !s.ChecksNodes && !mayShareEngine {
		return site.Nodes{}
	}
	nodes, err := s.Cluster.Nodes(ctx)
	if !s.ChecksNodes {
		nodes.Platforms = nil
		return nodes
	}
	namesNoPlatform := func(artifact Artifact) bool {
		platforms, _ := choosePlatforms(artifact, options)
		return len(platforms) == 0
	}
	if apierrors.IsForbidden(err) {
		err = errors.New("this user may not")
	}
	if err != nil && slices.ContainsFunc(artifacts, namesNoPlatform) {
		s.Warnf("cannot list the nodes (%v), so images are built for this machine's platform; --platform names another", err)
	}
	return nodes
}

// registry is the cluster's own, if images should go there. A remote cluster's is the last resort.
func (s Survey) registry(ctx context.Context, artifacts []Artifact, options Options) site.Registry {
	mayBePushed := func(artifact Artifact) bool {
		choice := options.chosenPush(artifact)
		return choice == nil || *choice
	}
	hasNowhereToGo := func(artifact Artifact) bool { return checkPushable(ctx, artifact, options) != nil }
	if s.HasRepository || !slices.ContainsFunc(artifacts, mayBePushed) {
		return site.Registry{}
	}
	if !options.isLocal() && !slices.ContainsFunc(artifacts, hasNowhereToGo) {
		return site.Registry{}
	}
	registry, err := s.Cluster.Registry(ctx)
	if err != nil {
		s.Warnf("cannot tell whether the cluster has a registry of its own: %v", err)
	}
	// A test in Docker could not pull the name that the nodes use, while a loaded image serves both.
	if registry.HasTwoNames() && options.Destination.Docker && options.loader().Exists() {
		return site.Registry{}
	}
	return registry
}

// checkPushable refuses an image that would go to Docker Hub only because it names no registry, and would be denied there.
func checkPushable(ctx context.Context, artifact Artifact, options Options) error {
	placed, err := place(artifact, options)
	if err != nil || !placed.push || image.NamesRegistry(placed.repository) {
		return nil //nolint:nilerr // Check reports a name that is not valid
	}
	onHub := image.Canonical(placed.repository)
	var obstacle string
	switch {
	case strings.HasPrefix(onHub, "docker.io/library/"):
		obstacle = "which only Docker can push"
	case store.LacksCredentials(ctx, placed.repository):
		obstacle = "for which there is no `docker login`"
	default:
		return nil
	}
	const format = "%s must be pushed%s, but names no registry. It would be %s, %s. " +
		"Name a registry with --default-repo, or pass --push=false if the image need not leave this machine"
	return artifact.Module.Errorf(artifact.Key+".image", format, artifact.Image, options.reasonToPush(artifact), onHub, obstacle)
}

func (o Options) reasonToPush(artifact Artifact) string {
	destination := o.Destination
	switch {
	case o.chosenPush(artifact) != nil, destination.KubeContext == NoContext:
		return ""
	case o.isLocal() && destination.Nodes.HaveOwnImages && !o.disablesLoad():
		return fmt.Sprintf(" since the nodes of %s do not run Docker", destination.Local.Product)
	}
	return " for the cluster of context " + destination.KubeContext
}
