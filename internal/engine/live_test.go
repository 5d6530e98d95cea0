package engine

import (
	"slices"
	"testing"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
)

func TestWhatKeepsAnImageFromEverBeingSynced(t *testing.T) {
	const (
		app      = "{image: app}"
		hostTest = "verify: [{name: t, host: {command: [x]}}]\n"
		jobTest  = "verify: [{name: t, in: cluster, container: {image: app}"
		hook     = "{before: [{command: [x]}]}"
	)
	for name, c := range map[string]struct {
		artifacts, rest string
		isSynced        bool
	}{
		"nothing":                  {app, hostTest, true},
		"a test's own image":       {app, jobTest + "}]", true},
		"a test in Docker":         {app, "verify: [{name: t, in: docker, container: {image: app}}]", false},
		"a test's service":         {app, "verify: [{name: t, in: cluster, container: {image: x}, services: {s: {image: app, port: 1}}}]", false},
		"a test's init container":  {app, jobTest + ", pod: {initContainers: [{name: i, image: x}]}}]", false},
		"a test's template":        {app, "verify: [{name: t, host: {command: [x], env: [{name: I, value: '{{.IMAGE_TAG_app}}'}]}}]", false},
		"a step":                   {app, hostTest + "teardown: [{run: {name: s, image: app}}]", false},
		"a check of the image":     {app, hostTest + "test: [{image: app, custom: [{command: x}]}]", false},
		"a deployment's hook":      {app, hostTest + "deploy: {kubectl: {hooks: {after: [{host: {command: [x]}}]}}}", false},
		"a build's hook":           {"{image: app, hooks: " + hook + "}", hostTest, false},
		"an argument with the tag": {"{image: app, docker: {buildArgs: {V: '{{.IMAGE_TAG}}'}}}", hostTest, false},
		"an image built on it":     {app + ", {image: top, requires: [{image: app}]}", hostTest, false},
	} {
		t.Run(name, func(t *testing.T) {
			inEmptyFolder(t)
			l := newLoop(t, map[string]string{
				"verify.yaml": "apiVersion: verify/v1\nmanifests: {rawYaml: [app.yaml]}\nbuild: {artifacts: [" + c.artifacts + "]}\n" + c.rest,
				"app.yaml":    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {containers: [{image: app}]}}}}",
			})
			l.syncs = true
			planned, err := l.freshPlan()
			l.check(err)
			isSync := func(node plan.Node) bool { return node.ID == graph.ID{Kind: graph.Sync, Name: "app"} }
			if isSynced := slices.ContainsFunc(planned.Nodes, isSync); isSynced != c.isSynced {
				t.Errorf("it may be synced: %v, want %v", isSynced, c.isSynced)
			}
		})
	}
}
