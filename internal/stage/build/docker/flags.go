package docker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// env is what `docker build` gets beside the caller's environment.
func (d *dockerBuilder) env() []string {
	needsBuildKit := len(d.settings.Secrets) > 0 || d.settings.SSH != ""
	choice := d.job.Local.UseBuildkit
	switch {
	case needsBuildKit, choice != nil && *choice:
		return []string{"DOCKER_BUILDKIT=1"}
	case choice != nil:
		return []string{"DOCKER_BUILDKIT=0"}
	}
	return nil
}

// flags are those of `docker build` that come from the settings.
func (d *dockerBuilder) flags(platform string) []string {
	settings := d.settings
	flags := []string{"--file", d.dockerfile}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.buildArgs)) {
		add("--build-arg", name+"="+d.buildArgs[name])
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
	flags = append(flags, "--force-rm", fmt.Sprint("--pull=", settings.PullParent), fmt.Sprint("--no-cache=", settings.NoCache))
	if settings.Squash {
		flags = append(flags, "--squash")
	}
	return append(flags, settings.CLIFlags...)
}
