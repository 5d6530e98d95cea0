package config

import (
	"slices"
	"strconv"

	"github.com/verify/verify/internal/source/yamldoc"
)

// upgradeOldest rewrites the sections of a document or profile from before skaffold/v2beta1 in that version's grammar.
// No key that those versions dropped came back with another meaning, so one pass serves them all.
func upgradeOldest(n *yamldoc.Node) *yamldoc.Node {
	n = atKey(n, "build", upgradeOldestBuild)
	return atKey(n, "deploy", upgradeOldestDeploy)
}

func upgradeOldestBuild(build *yamldoc.Node) *yamldoc.Node {
	if policy := build.Get("tagPolicy"); policy.Is(yamldoc.String) {
		build = build.With("tagPolicy", emptyMap(policy).With(policy.Text, emptyMap(policy)))
	}
	build = unwrapNamed(build, "executionEnvironment")
	build = atKey(build, "local", turnSkipPushAround)
	build = eachItem(build, []string{"artifacts"}, upgradeOldestArtifact)

	// Kaniko was the builder of all artifacts, and its flags are the only setting that reaches the image.
	if kaniko := build.Get("kaniko"); !kaniko.Absent() {
		build = build.With("cluster", emptyMap(kaniko))
		if flags := kaniko.Get("flags"); !flags.Absent() {
			build = eachItem(build, []string{"artifacts"}, func(artifact *yamldoc.Node) *yamldoc.Node {
				return move(artifact, []string{"docker"}, "kaniko").WithPath([]string{"kaniko", "flags"}, flags)
			})
		}
	}
	// Azure's builder took Dockerfiles, like the one that is used here.
	return build.Without("kaniko", "acr")
}

// turnSkipPushAround leaves a value that is no boolean under its new name, where it is reported.
func turnSkipPushAround(local *yamldoc.Node) *yamldoc.Node {
	skipPush := local.Get("skipPush")
	if skipPush.Absent() {
		return local.Without("skipPush")
	}
	var checker yamldoc.Checker
	push := skipPush
	skips := yamldoc.Decode[bool](&checker, skipPush, "skipPush")
	if len(checker.Problems) == 0 {
		push = yamldoc.NewString(strconv.FormatBool(!skips), skipPush.Pos)
	}
	return local.Without("skipPush").With("push", push)
}

func upgradeOldestArtifact(artifact *yamldoc.Node) *yamldoc.Node {
	artifact = unwrapNamed(artifact, "plugin")
	artifact = move(artifact, []string{"imageName"}, "image")
	artifact = move(artifact, []string{"workspace"}, "context")
	artifact = move(artifact, []string{"dockerfilePath"}, "docker", "dockerfile")
	artifact = move(artifact, []string{"buildArgs"}, "docker", "buildArgs")
	artifact = move(artifact, []string{"docker", "dockerfilePath"}, "docker", "dockerfile")
	artifact = atKey(artifact, "kaniko", func(kaniko *yamldoc.Node) *yamldoc.Node { return kaniko.Without("buildContext") })
	artifact = atKey(artifact, "buildpack", func(buildpack *yamldoc.Node) *yamldoc.Node { return buildpack.Without("forcePull") })

	if gradle := artifact.Get("jibGradle"); !gradle.Absent() {
		artifact = artifact.With("jib", gradle.With("type", yamldoc.NewString("gradle", gradle.Pos)))
	}
	if maven := artifact.Get("jibMaven"); !maven.Absent() {
		artifact = artifact.With("jib", upgradeJibMaven(maven))
	}
	return artifact.Without("jibGradle", "jibMaven")
}

func upgradeJibMaven(maven *yamldoc.Node) *yamldoc.Node {
	maven = move(maven, []string{"module"}, "project")
	if profile := maven.Get("profile"); profile.Str() != "" {
		args := append(slices.Clone(maven.Get("args").Elements()), yamldoc.NewString("--activate-profiles", profile.Pos), profile)
		maven = maven.With("args", yamldoc.NewList(args, profile.Pos))
	}
	return maven.Without("profile").With("type", yamldoc.NewString("maven", maven.Pos))
}

func upgradeOldestDeploy(deploy *yamldoc.Node) *yamldoc.Node {
	deploy = atKey(deploy, "kubectl", func(kubectl *yamldoc.Node) *yamldoc.Node { return atKey(kubectl, "manifests", flattenManifests) })
	deploy = atKey(deploy, "kustomize", func(kustomize *yamldoc.Node) *yamldoc.Node {
		return moveIntoList(moveIntoList(kustomize, "kustomizePath", "paths"), "path", "paths")
	})
	deploy = eachItem(deploy, []string{"helm", "releases"}, func(release *yamldoc.Node) *yamldoc.Node {
		return moveIntoList(release, "valuesFilePath", "valuesFiles")
	})
	return deploy.Without("name")
}

// flattenManifests lists the paths of skaffold/v1alpha1's groups of manifests. Their parameters are dropped, as Skaffold
// has done ever since it came to find images by their names.
func flattenManifests(manifests *yamldoc.Node) *yamldoc.Node {
	if !manifests.Is(yamldoc.List) {
		return manifests
	}
	var paths []*yamldoc.Node
	for _, item := range manifests.Items {
		if item.Is(yamldoc.Map) && len(item.Without("paths", "parameters").Fields) == 0 {
			paths = append(paths, item.Get("paths").Elements()...)
		} else {
			paths = append(paths, item)
		}
	}
	return yamldoc.NewList(paths, manifests.Pos)
}

// unwrapNamed turns `key: {name: docker, properties: P}` into `docker: P`.
func unwrapNamed(n *yamldoc.Node, key string) *yamldoc.Node {
	wrapper := n.Get(key)
	name, properties := wrapper.Get("name").Str(), wrapper.Get("properties")
	if name == "" {
		return n.Without(key)
	}
	if properties.Absent() {
		properties = emptyMap(wrapper)
	}
	return n.Without(key).With(name, properties)
}

// moveIntoList turns `from: value` into `to: [value]`.
func moveIntoList(n *yamldoc.Node, from, to string) *yamldoc.Node {
	value := n.Get(from)
	if value.Absent() || value.Is(yamldoc.String) && value.Text == "" {
		return n.Without(from)
	}
	return n.Without(from).With(to, yamldoc.NewList([]*yamldoc.Node{value}, value.Pos))
}

// atKey rewrites the value of a key, if it has one.
func atKey(n *yamldoc.Node, key string, rewrite func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	if n.Get(key).Absent() {
		return n
	}
	return n.With(key, rewrite(n.Get(key)))
}

func emptyMap(at *yamldoc.Node) *yamldoc.Node { return &yamldoc.Node{Kind: yamldoc.Map, Pos: at.Pos} }
