// Package kaniko builds an artifact that is written for kaniko from its Dockerfile, with Docker.
package kaniko

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "kaniko",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Kaniko != nil },
	Templates: templates,
	New:       newBuilder,
	BaseNames: baseNames,
}

// RefusedKey names a key, from the artifact, with which kaniko would make an image that Docker cannot. It is empty if there is none.
func RefusedKey(settings config.KanikoBuild) string {
	// kaniko keeps its own credentials and certificates in this folder.
	isForSteps := func(mount corev1.VolumeMount) bool {
		return !strings.HasPrefix(path.Clean(mount.MountPath)+"/", "/kaniko/")
	}
	switch {
	case settings.SingleSnapshot:
		return "kaniko.singleSnapshot"
	case len(settings.IgnorePaths) > 0:
		return "kaniko.ignorePaths"
	case len(settings.Flags) > 0:
		return "kaniko.flags"
	case slices.ContainsFunc(settings.VolumeMounts, isForSteps):
		return "kaniko.volumeMounts"
	}
	return ""
}

func templates(artifact config.Artifact) []builder.Template {
	settings := artifact.KanikoSettings()
	all := append(docker.ArgTemplates("buildArgs", settings.BuildArgs), docker.ArgTemplates("label", settings.Label)...)
	for i, variable := range settings.Env {
		all = append(all, builder.Template{Key: fmt.Sprint("env.", i, ".value"), Text: variable.Value})
	}
	return all
}

func baseNames(artifact config.Artifact, dir string) (names []string, complete bool) {
	settings := artifact.KanikoSettings()
	return docker.BaseNames(artifact, filepath.Join(dir, settings.ContextSubPath), settings.Dockerfile, settings.BuildArgs)
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings := *job.Artifact.KanikoSettings()
	args, labels, err := expandSettings(job, settings)
	if err != nil {
		return nil, err
	}
	asDocker := config.DockerBuild{Dockerfile: settings.Dockerfile, Target: settings.Target}
	for _, name := range slices.Sorted(maps.Keys(settings.Label)) {
		asDocker.CLIFlags = append(asDocker.CLIFlags, "--label", name+"="+labels[name])
	}
	job.Dir = filepath.Join(job.Dir, settings.ContextSubPath)
	if !settings.Reproducible {
		return docker.New(job, asDocker, args), nil
	}
	job = job.ForOnePlatform("a reproducible image is built for one platform")
	inEngine := job
	inEngine.Push = false
	return timeless{Builder: docker.New(inEngine, asDocker, args), job: job}, nil
}

func expandSettings(job builder.Job, settings config.KanikoBuild) (args, labels map[string]string, err error) {
	vars := job.Vars()
	// These are the variables of kaniko's pod. No step sees them, but the arguments can.
	podEnv := map[string]string{"IMAGE_REPO": vars["IMAGE_REPO"], "IMAGE_NAME": vars["IMAGE_NAME"], "IMAGE_TAG": vars["IMAGE_TAG"]}
	expand := job.Expander()
	for _, variable := range settings.Env {
		podEnv[variable.Name], err = expand(variable.Value)
		if err != nil {
			return nil, nil, fmt.Errorf("env: the value of %s: %w", variable.Name, err)
		}
	}
	labels, err = docker.ExpandArgs(settings.Label, expand, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("label: %w", err)
	}
	maps.Copy(vars, podEnv)
	args, err = docker.ExpandArgs(settings.BuildArgs, job.Templates.Running(vars, job.Commands), podEnv)
	if err != nil {
		return nil, nil, fmt.Errorf("buildArgs: %w", err)
	}
	return args, labels, nil
}
