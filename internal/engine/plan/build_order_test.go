package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/engine/graph"
)

func TestTheOrderOfBuilds(t *testing.T) {
	const (
		custom    = "custom: {buildCommand: make}"
		templated = `docker: {dockerfile: from-arg, buildArgs: {BASE: "%s"}}`
	)
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "mvn"), nil, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools)

	// In want, "b<a" says that b only waits for a, and "b:a" that it is made from a.
	for name, c := range map[string]struct{ version, local, a, b, want string }{
		"side by side":                   {"verify/v1", "", "", custom, "a b"},
		"one at a time":                  {"verify/v1", "concurrency: 1", "", "", "a b<a"},
		"a later one that is required":   {"verify/v1", "concurrency: 1", "requires: [{image: b}]", "", "b a:b<b"},
		"Skaffold's, with known bases":   {"skaffold/v4beta11", "", "", "", "a b"},
		"Skaffold's, with a command":     {"skaffold/v4beta11", "", "", custom, "a b<a"},
		"Skaffold's, with a hook":        {"skaffold/v4beta11", "", "hooks: {after: [{command: [x]}]}", "", "a b<a"},
		"Skaffold's, with a variable":    {"skaffold/v4beta11", "", "", fmt.Sprintf(templated, "{{.X}}"), "a b<a"},
		"Skaffold's, with no limit":      {"skaffold/v4beta11", "concurrency: 0", "", custom, "a b"},
		"a base in a template":           {"verify/v1", "", "", fmt.Sprintf(templated, "{{.IMAGE_REPO}}/a:{{.IMAGE_TAG}}"), "a b:a"},
		"a base that is pinned":          {"verify/v1", "", "", fmt.Sprintf(templated, "a:1@sha256:0"), "a b"},
		"a later base":                   {"verify/v1", "", fmt.Sprintf(templated, "b:latest"), "", "b a:b"},
		"two that name each other":       {"verify/v1", "", fmt.Sprintf(templated, "b"), fmt.Sprintf(templated, "a"), "b a:b"},
		"two that write the same folder": {"verify/v1", "", "jib: {project: a}", "jib: {project: b}", "a b<a"},
	} {
		t.Run(name, func(t *testing.T) {
			const format = "apiVersion: %s\nbuild: {local: {%s}, artifacts: [{image: a, %s}, {image: b, %s}]}"
			text := fmt.Sprintf(format, c.version, c.local, c.a, c.b)
			p, err := planOf(t, Request{Builds: BuildAll}, Settings{}, "requires: [{path: images.yaml}]",
				"images.yaml", text, "pom.xml", "", "Dockerfile", "FROM busybox", "from-arg", "ARG BASE\nFROM $BASE")
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, node := range slices.DeleteFunc(p.Nodes, func(node Node) bool { return node.ID.Kind != graph.Build }) {
				word := node.ID.Name
				for _, id := range node.Needs {
					word += ":" + id.Name
				}
				for _, id := range node.After {
					word += "<" + id.Name
				}
				got = append(got, word)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestAnUnusedImageWithoutItsTool(t *testing.T) {
	t.Setenv("PATH", "")
	const artifacts = "build: {artifacts: [{image: app, buildpacks: {}}]}" + hostTest
	p, err := planOf(t, wholePipeline, Settings{}, artifacts)
	if err != nil || !strings.Contains(strings.Join(p.Warnings, "\n"), "left out") {
		t.Errorf("got %v, want it left out with a warning", err)
	}
	_, err = planOf(t, wholePipeline, Settings{}, artifacts+"\ntest: [{image: app, custom: [{command: x}]}]")
	if err == nil || !strings.Contains(err.Error(), "pack is not on the PATH") {
		t.Errorf("got %v, want an error, since its check could not run", err)
	}
}
