package plan

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/source/image"
)

func podRunning(reference string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: '" + reference + "'}]}}"
}

func TestWhichImagesAreCalledUnused(t *testing.T) {
	const (
		shop    = "build: {artifacts: [{image: shop}]}\n"
		app     = "manifests: {rawYaml: [app.yaml]}\n"
		twoTest = "verify: [{name: t, host: {command: [x]}}, {name: other, container: {image: shop}}]"
	)
	var (
		deploy   = Request{Builds: BuildUsed, Application: DeployToStay}
		onlyT    = Request{Builds: BuildPossible, Application: DeployForRun, Steps: true, Tests: Selected{Names: []string{"t"}}}
		supplied = Settings{Images: []image.Built{{Name: "shop", Tag: "r.example/shop:1"}}}
	)
	for name, c := range map[string]struct {
		request  Request
		settings Settings
		config   string
		// inManifest is the image in app.yaml, and want the end of the warning, if there is one.
		inManifest, want string
	}{
		"an artifact":                        {wholePipeline, Settings{}, shop + app + hostTest, "busybox", "uses it"},
		"a supplied image":                   {deploy, supplied, app, "busybox", "uses it"},
		"with a near name":                   {deploy, Settings{}, shop + app, "shopp:1", `did you mean "shopp"?`},
		"in another registry":                {deploy, Settings{}, shop + app, "ghcr.io/acme/shop", `did you mean "ghcr.io/acme/shop"?`},
		"named only with a digest":           {deploy, Settings{}, shop + app, "shop@sha256:" + strings.Repeat("a", 64), "uses it"},
		"spelt in full":                      {deploy, Settings{}, shop + app, "docker.io/library/shop:1", ""},
		"named as it was supplied":           {deploy, supplied, app, "r.example/shop:1", ""},
		"by an unselected test":              {onlyT, Settings{}, shop + app + twoTest, "busybox", ""},
		"by a test, when deploying":          {deploy, supplied, app + twoTest, "busybox", ""},
		"by a step":                          {deploy, Settings{}, shop + app + "teardown: [{run: {name: r, image: shop}}]", "busybox", ""},
		"by manifests that are not deployed": {testsOnly, supplied, app + hostTest, "shop", ""},
		"by an action": {
			wholePipeline, Settings{}, shop + "customActions: [{name: a, containers: [{name: c, image: shop}]}]" + hostTest, "", "",
		},
		"by a variable": {
			deploy, supplied, app + "verify: [{name: t, host: {command: [x], env: {A: '{{.IMAGE_TAG_shop}}'}}}]", "busybox", "",
		},
		"by another artifact": {
			deploy, Settings{}, "build: {artifacts: [{image: base}, {image: shop, requires: [{image: base}]}]}\n" + app, "shop", "",
		},
		"only by a test, beside an image of much the same name": {
			wholePipeline, Settings{}, shop + app + "verify: [{name: t, container: {image: shop}}]", "acme/shop-api:1", "which this run does not build",
		},
		"only by a test":                {wholePipeline, Settings{}, shop + app + "verify: [{name: t, container: {image: shop}}]", "busybox", ""},
		"perhaps by a chart":            {deploy, Settings{}, shop + "deploy: {helm: {releases: [{name: r, remoteChart: c}]}}", "", ""},
		"perhaps by a module left out":  {deploy, Settings{OmitsModules: true}, shop + app, "busybox", ""},
		"perhaps by an unreadable step": {deploy, Settings{}, shop + app + "setup: [{apply: '{{.UNSET}}'}]", "busybox", ""},
		"a test's command is never run": {
			deploy, Settings{}, shop + app + `verify: [{name: t, host: {command: [x], env: {A: '{{cmd "touch" "ran"}}'}}}]`, "busybox", "uses it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.request.WarnsOfUnusedImages = true
			p, err := planOf(t, c.request, c.settings, c.config, "app.yaml", podRunning(c.inManifest))
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(p.Warnings, "\n")
			isTheWarning := strings.HasPrefix(got, "image shop: no manifest") && strings.HasSuffix(got, c.want)
			if c.want == "" && got != "" || c.want != "" && !isTheWarning {
				t.Errorf("it warns %q, want %q", got, c.want)
			}
			if _, err := os.Stat("ran"); err == nil {
				t.Error("it ran a command of a test that is not planned")
			}
		})
	}
}

func TestAnImageIsFoundInAnySpelling(t *testing.T) {
	const config = `
build: {artifacts: [{image: a}, {image: docker.io/acme/b}, {image: c}, {image: d}]}
manifests: {rawYaml: [app.yaml]}
setup: [{run: {name: r, image: acme/b}}]
verify:
  - {name: t, container: {image: library/c}, executionMode: {kubernetesCluster: {}}}
  - {name: u, container: {image: library/d}, executionMode: {kubernetesCluster: {}}}`
	request := Request{Builds: BuildUsed, Application: DeployForRun, Steps: true, Tests: Selected{}}
	settings := Settings{Images: []image.Built{{Name: "d", Tag: "d:1"}, {Name: "index.docker.io/library/d", Tag: "d:2"}}}
	p, err := planOf(t, request, settings, config, "app.yaml", podRunning("docker.io/library/a:dev"))
	if err != nil {
		t.Fatal(err)
	}
	var built []string
	for _, node := range p.Nodes {
		if node.ID.Kind == graph.Build {
			built = append(built, node.ID.Name)
		}
	}
	if diff := cmp.Diff([]string{"a", "docker.io/acme/b", "c"}, built); diff != "" {
		t.Error(diff)
	}
	if got := p.Requires.Jobs[1].Job.Spec.Template.Spec.Containers[0].Image; got != "d:2" {
		t.Errorf("the second test runs %s, want the image that was supplied last", got)
	}
}
