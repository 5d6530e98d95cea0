package plan

import (
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/pkg/result"
)

func TestWhatIsSaidOfManifests(t *testing.T) {
	const (
		hook      = "hooks: {before: [{command: [x]}]}"
		hooked    = "build: {artifacts: [{image: shop, " + hook + "}]}\n"
		made      = "manifests: {rawYaml: [made.yaml]}\n"
		madeChart = "helm: {releases: [{name: r, chartPath: made}]"
	)
	var (
		deploy   = Request{Builds: BuildUsed, Application: DeployToStay}
		render   = Request{Application: DeployToStay}
		lint     = Request{Builds: CheckBuilds, Application: CheckApplication}
		supplied = Settings{Images: []image.Built{{Name: "shop", Tag: "shop:1"}}}
	)
	for name, c := range map[string]struct {
		request                Request
		settings               Settings
		config, warning, error string
	}{
		"a glob beside a match": {request: deploy, config: "manifests: {rawYaml: [app.yaml, 'x/*']}", warning: "yaml:2: x/* matches no"},
		"nothing that matches":  {request: deploy, config: made, error: "made.yaml matches no manifest"},
		"a bucket":              {request: deploy, config: "manifests: {rawYaml: [app.yaml, 'gs://b/a.yaml']}", error: "Cloud Storage"},
		"after a build's hook":  {request: deploy, config: hooked + made},
		"the same, in lint":     {request: lint, config: hooked + made, warning: "unless a hook fixes it"},
		"the same, in render":   {request: render, config: hooked + made, error: "matches no manifest"},
		"the same, not built":   {request: deploy, settings: supplied, config: hooked + made, error: "matches no manifest"},
		"only a build's hook":   {request: deploy, config: hooked, error: "has no manifests"},
		"a chart after a build": {request: deploy, config: hooked + "deploy: {" + madeChart + "}}"},
		"a chart after its hook": {
			request: deploy, config: "deploy: {" + madeChart + ", hooks: {before: [{host: {command: [x]}}]}}}",
		},
		"a chart without a hook": {request: deploy, config: "deploy: {" + madeChart + "}}", error: "there is no made"},
		"a custom field": {
			request: deploy, settings: supplied, config: "manifests: {rawYaml: [custom.yaml]}",
			warning: "Shop s names the image shop in .spec.workerImage, where it is not replaced",
		},
		"a flag that is refused": {
			request: deploy, config: "manifests: {rawYaml: [app.yaml]}\ndeploy: {kubectl: {flags: {apply: [--all]}}}",
			error: "verify.yaml:3:",
		},
		"a selector without a match": {
			request: deploy, config: "manifests: {rawYaml: [app.yaml]}\ndeploy: {kubectl: {flags: {apply: [-la=b]}}}",
			error: "matches none",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := planOf(t, c.request, c.settings, c.config, "app.yaml", "---\n"+podRunning("busybox"), "Dockerfile", "FROM scratch",
				"custom.yaml", "---\n{apiVersion: acme.example/v1, kind: Shop, metadata: {name: s}, spec: {workerImage: 'shop:old'}}")
			if err != nil || c.error != "" {
				if err == nil || c.error == "" || !strings.Contains(err.Error(), c.error) {
					t.Errorf("the error is %v, want %q", err, c.error)
				}
				return
			}
			got := strings.Join(p.Warnings, "\n")
			if !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("it warns %q, want %q", got, c.warning)
			}
		})
	}
}

func TestEachConfigHasItsOwnNamespace(t *testing.T) {
	const text = `
manifests: {rawYaml: ["{{.STAGE}}.yaml"]}
deploy: {kubectl: {defaultNamespace: unused, flags: {global: [-n, first], apply: [-l, "a=b"]}}}
---
apiVersion: verify/v1
manifests: {rawYaml: [app.yaml]}
deploy: {kubectl: {defaultNamespace: test}}`
	p, err := planOf(t, Request{Application: DeployToStay}, Settings{Environ: map[string]string{"STAGE": "dev"}}, text,
		"dev.yaml", "---\n{apiVersion: v1, kind: Secret, metadata: {name: s, labels: {a: b}}}\n---\n"+podRunning("unselected"),
		"app.yaml", "---\n"+podRunning("busybox"))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := p.RenderApplication(t.Context(), &out, func(result.Event) {}); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if !strings.Contains(got, "name: s\n  namespace: first") || strings.Count(got, "namespace:") != 1 ||
		strings.Contains(got, "unselected") {
		t.Errorf("it renders %s", got)
	}
}
