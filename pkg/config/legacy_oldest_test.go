package config

import (
	"encoding/json"
	"testing"
)

func TestTheOldestVersionsMeanWhatTheirSuccessorsDo(t *testing.T) {
	for _, test := range []struct{ version, old, today string }{
		{
			"v1alpha1",
			`build: {tagPolicy: sha256, local: {skipPush: yes}, artifacts: [{imageName: a, workspace: w, dockerfilePath: D, buildArgs: {A: b}}]}`,
			`build: {tagPolicy: {sha256: {}}, local: {push: false}, artifacts: [{image: a, context: w, docker: {dockerfile: D, buildArgs: {A: b}}}]}`,
		},
		{
			"v1alpha1",
			`deploy: {name: x, kubectl: {manifests: [{paths: [a, b]}, {paths: [c], parameters: {IMAGE: a}}]}}`,
			"manifests: {rawYaml: [a, b, c]}\ndeploy: {kubectl: {}}",
		},
		{
			"v1alpha2",
			`build: {local: {skipPush: false}, artifacts: [{imageName: a, docker: {dockerfilePath: D}}]}`,
			`build: {local: {push: true}, artifacts: [{image: a, docker: {dockerfile: D}}]}`,
		},
		{
			"v1alpha2",
			`deploy: {helm: {releases: [{name: r, chartPath: c, valuesFilePath: v.yaml, values: {image: a}}]}}`,
			`deploy: {helm: {releases: [{name: r, chartPath: c, valuesFiles: [v.yaml], setValueTemplates: {image: "{{.IMAGE_FULLY_QUALIFIED_a}}"}}]}}`,
		},
		{"v1alpha3", `deploy: {kustomize: {kustomizePath: k}}`, "manifests: {kustomize: {paths: [k]}}\ndeploy: {kubectl: {}}"},
		{"v2alpha2", `deploy: {kustomize: {path: k}}`, "manifests: {kustomize: {paths: [k]}}\ndeploy: {kubectl: {}}"},
		{"v2alpha3", `deploy: {kubectl: {manifests: [k8s/*]}}`, "manifests: {rawYaml: [k8s/*]}\ndeploy: {kubectl: {}}"},
		{
			"v1beta6",
			`build: {kaniko: {namespace: n, flags: [--build-arg=A=b]}, artifacts: [{image: a, docker: {dockerfile: D}}]}`,
			`build: {cluster: {}, artifacts: [{image: a, kaniko: {dockerfile: D, flags: [--build-arg=A=b]}}]}`,
		},
		{
			"v1beta8",
			`build: {executionEnvironment: {name: local}, artifacts: [{image: a, plugin: {name: docker, properties: {target: t}}}]}`,
			`build: {local: {}, artifacts: [{image: a, docker: {target: t}}]}`,
		},
		{
			"v1beta13",
			`build: {artifacts: [{image: a, jibMaven: {module: m, args: [-q], profile: p}}, {image: b, jibGradle: {}}]}`,
			`build: {artifacts: [{image: a, jib: {args: [-q, --activate-profiles, p], project: m, type: maven}}, {image: b, jib: {type: gradle}}]}`,
		},
	} {
		t.Run(test.version, func(t *testing.T) {
			stages := func(version, sections string) string {
				loaded := files{"skaffold.yaml": "apiVersion: skaffold/" + version + "\n" + sections}.mustLoad(t, Options{})
				encoded, err := json.MarshalIndent(loaded.Modules[0].Stages, "", " ")
				if err != nil {
					t.Fatal(err)
				}
				return string(encoded)
			}
			equal(t, "stages", stages(test.version, test.old), stages("v4beta14", test.today))
		})
	}
}

func TestMistakesInTheOldestVersionsKeepTheirPlace(t *testing.T) {
	_, err := files{"skaffold.yaml": `
		apiVersion: skaffold/v1alpha1
		build:
		  local: {skipPush: perhaps}
		deploy:
		  kubectl: {manifests: [{path: a.yaml}]}
	`}.load(t, Options{})
	wantError(t, err, "skaffold.yaml:3:21: push must be true or false", "skaffold.yaml:5:25: an item of rawYaml must be a string")
}
