package docker

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/home"
	"github.com/verify/verify/pkg/config"
)

// runModeArg is the build argument through which Skaffold tells a Dockerfile which command builds it.
const runModeArg = "SKAFFOLD_RUN_MODE"

func settingsOf(artifact config.Artifact) config.DockerBuild {
	return *cmp.Or(artifact.Docker, &config.DockerBuild{})
}

func templates(artifact config.Artifact) []builder.Template {
	settings := settingsOf(artifact)
	network := builder.Template{Key: "network", Text: settings.Network}
	return append(append(ArgTemplates("buildArgs", settings.BuildArgs), builder.ListTemplates("cliFlags", settings.CLIFlags)...), network)
}

// ArgTemplates lists what ExpandArgs reads, for arguments that are written at that key.
func ArgTemplates(key string, args map[string]*string) []builder.Template {
	var all []builder.Template
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if text := args[name]; text != nil {
			all = append(all, builder.Template{Key: key + "." + name, Text: *text})
		} else {
			all = append(all, builder.Template{Key: key + "." + name, Variable: name})
		}
	}
	return all
}

// ExpandArgs gives an argument without a value that of its variable in vars, and leaves it out if there is none.
func ExpandArgs(written map[string]*string, expand template.Expander, vars map[string]string) (map[string]string, error) {
	args := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if written[name] == nil {
			if value, isSet := vars[name]; isSet {
				args[name] = value
			}
			continue
		}
		value, err := expand(*written[name])
		if err != nil {
			return nil, fmt.Errorf("the value of %s: %w", name, err)
		}
		args[name] = value
	}
	return args, nil
}

func expandSettings(job builder.Job) (settings config.DockerBuild, args map[string]string, err error) {
	settings = settingsOf(job.Artifact)
	expand := job.Expander()
	args, err = ExpandArgs(settings.BuildArgs, expand, job.RunVars)
	if err != nil {
		return settings, nil, fmt.Errorf("buildArgs: %w", err)
	}
	settings.CLIFlags, err = builder.ExpandList(settings.CLIFlags, expand)
	if err != nil {
		return settings, nil, fmt.Errorf("cliFlags: %w", err)
	}
	settings.Network, err = expand(settings.Network)
	if err != nil {
		return settings, nil, fmt.Errorf("network: %w", err)
	}
	settings.Network = normalNetwork(settings.Network)
	settings.Secrets = slices.Clone(settings.Secrets)
	for i, secret := range settings.Secrets {
		settings.Secrets[i].Source, err = home.Expand(secret.Source)
		if err != nil {
			return settings, nil, fmt.Errorf("secrets: %w", err)
		}
	}
	return settings, args, nil
}

// normalNetwork takes Docker's own modes in any case, as Skaffold does, and keeps the case of a name.
func normalNetwork(network string) string {
	mode, _, _ := strings.Cut(network, ":")
	if lower := strings.ToLower(mode); slices.Contains([]string{"default", "host", "bridge", "none", "container"}, lower) {
		return lower + network[len(mode):]
	}
	return network
}

// withImpliedArgs adds the arguments that the config need not name.
func withImpliedArgs(job builder.Job, dockerfile string, written map[string]string) map[string]string {
	args := map[string]string{}
	// Any other Dockerfile gives the same image for every command, so their builds can share a key.
	text, _ := os.ReadFile(dockerfile) // the build reports it
	if bytes.Contains(text, []byte(runModeArg)) {
		args[runModeArg] = string(job.Mode)
	}
	maps.Copy(args, job.Required)
	maps.Copy(args, written)
	return args
}

func baseNames(artifact config.Artifact, dir string) (names []string, complete bool) {
	settings := settingsOf(artifact)
	names, complete = BaseNames(artifact, dir, settings.Dockerfile, settings.BuildArgs)
	// A flag can pass an argument, or replace an image.
	return append(names, settings.CLIFlags...), complete && len(settings.CLIFlags) == 0
}

// BaseNames is that of builder.Kind, for a Dockerfile of the artifact and the arguments that it is built with.
func BaseNames(artifact config.Artifact, dir, dockerfile string, written map[string]*string) (names []string, complete bool) {
	text, err := os.ReadFile(dockerfilePath(builder.Job{Dir: dir}, dockerfile))
	if err != nil {
		return nil, false
	}
	args := map[string]string{}
	for _, required := range artifact.Requires {
		args[cmp.Or(required.Alias, required.Image)] = required.Image
	}
	for name, value := range written {
		args[name] = *cmp.Or(value, new("{{."+name+"}}"))
	}
	found := readDockerfile(text, buildArgs{values: args})
	for _, use := range found.images {
		names = append(names, use.name)
	}
	return names, !found.unknowable && !slices.ContainsFunc(names, template.In)
}
