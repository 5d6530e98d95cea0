package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// upgrade rewrites the sections of a skaffold/v2beta* document or profile in today's grammar.
func upgrade(n *yamldoc.Node) *yamldoc.Node {
	n = move(n, []string{"deploy", "kubectl", "manifests"}, "manifests", "rawYaml")
	if kustomize := n.Get("deploy", "kustomize"); kustomize.Is(yamldoc.Map) {
		n = n.WithPath([]string{"manifests", "kustomize"}, kustomize.Without("flags", "defaultNamespace", "hooks"))
		n = n.WithPath([]string{"deploy", "kubectl"}, yamldoc.Merge(kustomize.Without("paths", "buildArgs"), n.Get("deploy", "kubectl")))
	}
	if deploy := n.Get("deploy"); deploy != nil {
		n = n.With("deploy", deploy.Without("kustomize"))
	}
	n = eachItem(n, []string{"deploy", "helm", "releases"}, upgradeRelease)
	return eachItem(n, []string{"build", "artifacts"}, func(artifact *yamldoc.Node) *yamldoc.Node {
		artifact = move(artifact, []string{"buildpack"}, "buildpacks")
		artifact = move(artifact, []string{"ko", "platforms"}, "platforms")
		if secret := artifact.Get("docker", "secret"); secret != nil {
			docker := artifact.Get("docker").Without("secret")
			if !secret.Absent() {
				docker = docker.With("secrets", yamldoc.NewList([]*yamldoc.Node{secret.Without("dst")}, secret.Pos))
			}
			artifact = artifact.With("docker", docker)
		}
		return artifact
	})
}

var notInTemplateName = regexp.MustCompile(`[^A-Za-z0-9_]`)

// upgradeRelease spells artifactOverrides out as templates.
func upgradeRelease(release *yamldoc.Node) *yamldoc.Node {
	release = move(release, []string{"values"}, "artifactOverrides")
	if release.Get("remote").Str() == "true" {
		release = move(release, []string{"chartPath"}, "remoteChart")
	}
	parts := [][2]string{{"", "{{.IMAGE_FULLY_QUALIFIED_@}}"}}
	if convention := release.Get("imageStrategy", "helm"); convention.Get("explicitRegistry").Str() == "true" {
		parts = [][2]string{{".registry", "{{.IMAGE_DOMAIN_@}}"}, {".repository", "{{.IMAGE_REPO_NO_DOMAIN_@}}"}, {".tag", "{{.IMAGE_TAG_@}}"}}
	} else if convention != nil {
		parts = [][2]string{{".repository", "{{.IMAGE_REPO_@}}"}, {".tag", "{{.IMAGE_TAG_@}}"}}
	}
	for _, value := range flattened("", release.Get("artifactOverrides")) {
		image := notInTemplateName.ReplaceAllString(value.Value.Text, "_")
		for _, part := range parts {
			template := yamldoc.NewString(strings.Replace(part[1], "@", image, 1), value.Value.Pos)
			release = release.WithPath([]string{"setValueTemplates", value.Key + part[0]}, template)
		}
	}
	return release.Without("artifactOverrides", "imageStrategy", "remote")
}

// flattened lists the scalars of nested maps under dotted keys.
func flattened(prefix string, n *yamldoc.Node) []yamldoc.Field {
	var fields []yamldoc.Field
	for _, field := range n.Entries() {
		field.Key = prefix + field.Key
		if field.Value.Kind == yamldoc.Map {
			fields = append(fields, flattened(field.Key+".", field.Value)...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

func move(n *yamldoc.Node, from []string, to ...string) *yamldoc.Node {
	value := n.Get(from...)
	if value == nil {
		return n
	}
	parent, key := from[:len(from)-1], from[len(from)-1]
	return n.WithPath(parent, n.Get(parent...).Without(key)).WithPath(to, value)
}

// eachItem changes the items of the list at path, if there is one.
func eachItem(n *yamldoc.Node, path []string, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	list := n.Get(path...)
	if !list.Is(yamldoc.List) {
		return n
	}
	items := slices.Clone(list.Items)
	for i := range items {
		items[i] = change(items[i])
	}
	return n.WithPath(path, yamldoc.NewList(items, list.Pos))
}
