package jib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/pkg/config"
)

// An older Jib would pass over a property that it does not know, and make another image than was asked for.
const (
	oldestJib              = "1.4.0"
	oldestJibWithPlatforms = "3.2.0"
	// defaultPlatform is the one that Jib builds for on any machine.
	defaultPlatform = "linux/amd64"
)

// start is how each command begins. It makes the command fail if the project's Jib is older than that version.
func (p project) start(version string) []string {
	required := "-Djib.requiredVersion=" + version
	if p.Type == config.JibGradle {
		return []string{p.program, "--console=plain", "_skaffoldFailIfJibOutOfDate", required}
	}
	modules := []string{"--non-recursive"}
	if p.Project != "" {
		modules = []string{"--projects", p.Project, "--also-make"}
	}
	return slices.Concat([]string{p.program, "--batch-mode", "jib:_skaffold-fail-if-jib-out-of-date", required}, p.Args, modules)
}

// gradleTask is the task of that name in the project.
func (p project) gradleTask(name string) string {
	if p.Project == "" {
		return ":" + name
	}
	return ":" + strings.TrimPrefix(p.Project, ":") + ":" + name
}

// listCommand prints the project's inputs.
func (p project) listCommand() []string {
	if p.Type == config.JibGradle {
		return slices.Concat(p.start(oldestJib), []string{p.gradleTask("_jibSkaffoldFilesV2"), "--quiet"}, p.Args)
	}
	return append(p.start(oldestJib), "jib:_skaffold-files-v2", "--quiet")
}

// buildCommand leaves the image in its registry if the job pushes, and otherwise in the Docker engine.
func (p project) buildCommand(job builder.Job, image string) []string {
	version := oldestJib
	if slices.ContainsFunc(job.Platforms, func(platform string) bool { return platform != defaultPlatform }) {
		version = oldestJibWithPlatforms
	}
	command := append(p.start(version), p.properties(job)...)
	if p.Type == config.JibGradle {
		return append(command, p.gradleBuild(job, image)...)
	}
	return append(command, p.mavenBuild(job, image)...)
}

func (p project) gradleBuild(job builder.Job, image string) []string {
	task := "jibDockerBuild"
	if job.Push {
		task = "jib"
	}
	// An option belongs to the task before it, and Args may name other tasks.
	args := []string{p.gradleTask(task), "--image=" + image}
	if job.SkipTests {
		args = append(args, "-x", "test")
	}
	return append(args, p.Args...)
}

func (p project) mavenBuild(job builder.Job, image string) []string {
	goal := "jib:dockerBuild"
	if job.Push {
		goal = "jib:build"
	}
	args := []string{"prepare-package", goal}
	if p.Project != "" {
		// The modules that it depends on have to be packaged, and must make no image.
		args = []string{"package", goal, "-Djib.containerize=" + p.Project}
	}
	if job.SkipTests {
		args = append(args, "-DskipTests=true")
	}
	return append(args, "-Dimage="+image)
}

// properties are the same for both programs.
func (p project) properties(job builder.Job) []string {
	var properties []string
	registry, _, _ := strings.Cut(job.Name.Repository, "/")
	if slices.Contains(job.Registry.Insecure, registry) {
		properties = append(properties, "-Djib.allowInsecureRegistries=true")
	}
	if p.FromImage != "" {
		required := job.Pinned(p.FromImage)
		// Only a reference with a digest is of an image that was pushed.
		if required != "" && !job.Push && !strings.Contains(required, "@") {
			required = "docker://" + required
		}
		properties = append(properties, "-Djib.from.image="+cmp.Or(required, p.FromImage))
	}
	if len(job.Platforms) > 0 {
		properties = append(properties, "-Djib.from.platforms="+strings.Join(job.Platforms, ","))
	}
	return properties
}
