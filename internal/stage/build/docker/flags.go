package docker

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/verify/verify/pkg/config"
)

// chooseBuildKit gives the value of DOCKER_BUILDKIT. If that is empty, Docker chooses.
func chooseBuildKit(settings config.DockerBuild, local config.LocalBuild) string {
	needsBuildKit := len(settings.Secrets) > 0 || settings.SSH != ""
	choice := local.UseBuildkit
	switch {
	case needsBuildKit, choice != nil && *choice:
		return "1"
	case choice != nil:
		return "0"
	}
	return os.Getenv("DOCKER_BUILDKIT")
}

// flags are those of `docker build` that come from the settings.
func (d *dockerBuilder) flags(dockerfile, platform string) []string {
	settings := d.settings
	flags := []string{"--file", dockerfile}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.args.values)) {
		add("--build-arg", name+"="+d.args.values[name])
	}
	for _, secret := range settings.Secrets {
		if secret.Source != "" {
			add("--secret", "id="+secret.ID+",src="+d.job.Resolve(secret.Source))
		} else {
			add("--secret", "id="+secret.ID+",env="+cmp.Or(secret.Env, secret.ID))
		}
	}
	for _, from := range settings.CacheFrom {
		if from == d.job.Artifact.Image {
			from = d.job.Name.Tagged()
		}
		add("--cache-from", from)
	}
	add("--platform", platform)
	add("--target", settings.Target)
	add("--network", settings.Network)
	add("--ssh", settings.SSH)
	add("--add-host", settings.AddHost...)
	flags = append(flags, "--force-rm")
	// To Podman, --pull=false would mean that not even a missing base is pulled.
	if settings.PullParent {
		flags = append(flags, "--pull")
	}
	if settings.NoCache {
		flags = append(flags, "--no-cache")
	}
	if settings.Squash {
		flags = append(flags, "--squash")
	}
	return append(flags, settings.CLIFlags...)
}
