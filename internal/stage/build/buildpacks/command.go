package buildpacks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
)

// These are Skaffold's defaults.
const (
	defaultBuilder    = "gcr.io/buildpacks/builder:v1"
	defaultDescriptor = "project.toml"
)

// publishes reports whether pack itself pushes the image.
func (p *packBuilder) publishes() bool {
	return slices.Contains(p.settings.BuildArgs, "--publish") || slices.Contains(p.settings.BuildArgs, "--publish=true")
}

// previous is the name of the image whose layers the buildpacks may reuse.
func (p *packBuilder) previous() store.Name {
	if p.publishes() {
		return p.job.Name
	}
	return store.Name{Repository: p.job.Name.Repository, Tag: "buildpacks-previous"}
}

func (p *packBuilder) descriptor() string {
	return filepath.Join(p.job.Dir, cmp.Or(p.settings.ProjectDescriptor, defaultDescriptor))
}

func (p *packBuilder) command(image store.Name) []string {
	job, settings := p.job, p.settings
	if settings.Builder == "" && len(settings.Buildpacks) == 0 {
		settings.Builder, settings.TrustBuilder = defaultBuilder, true
	}
	command := []string{"pack", "build", image.Tagged(), "--path", job.Dir}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				command = append(command, flag, value)
			}
		}
	}

	builtBuilder, builtRunImage := job.Pinned(settings.Builder), job.Pinned(settings.RunImage)
	add("--builder", cmp.Or(builtBuilder, settings.Builder))
	add("--run-image", cmp.Or(builtRunImage, settings.RunImage))
	if builtBuilder != "" || builtRunImage != "" {
		// Such an image may be in no registry, and its reference is pinned to its content.
		add("--pull-policy", "if-not-present")
	}
	// pack finds the default by itself, and would fail if it were named and missing.
	if cmp.Or(settings.ProjectDescriptor, defaultDescriptor) != defaultDescriptor {
		add("--descriptor", p.descriptor())
	}
	add("--buildpack", settings.Buildpacks...)
	add("--env", settings.Env...)
	add("--platform", job.Platforms...)
	for _, volume := range settings.Volumes {
		add("--volume", strings.TrimSuffix(p.volumeSource(volume.Host)+":"+volume.Target+":"+volume.Options, ":"))
	}
	if settings.TrustBuilder {
		command = append(command, "--trust-builder")
	}
	if settings.ClearCache {
		command = append(command, "--clear-cache")
	}

	// pack would name its caches after the fresh tag, and so never find them again.
	volume := "verify-pack-" + inputs.SumOf(append([]string{job.Name.Repository, job.Dir}, job.Platforms...)...)[:16]
	add("--cache", "type=build;format=volume;name="+volume+".build", "type=launch;format=volume;name="+volume+".launch")
	add("--previous-image", p.previous().Tagged())
	return append(command, settings.BuildArgs...)
}

// volumeSource makes a path absolute, and leaves the name of a Docker volume as it is.
func (p *packBuilder) volumeSource(host string) string {
	path := p.job.Resolve(host)
	_, statErr := os.Stat(path)
	absolute, err := filepath.Abs(path)
	if isName := statErr != nil && filepath.Base(host) == host; isName || err != nil {
		return host
	}
	return absolute
}
