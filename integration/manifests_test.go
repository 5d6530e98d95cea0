//go:build integration

package integration

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestAGeneratedNameIsOwnedLikeAnyOther(t *testing.T) {
	p := newProject(t)
	const unnamed = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {generateName: made-, labels: {app: a}}}\n"
	p.write("app.yaml", unnamed+unnamed)
	p.configures("manifests: {rawYaml: [app.yaml]}")
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: made-other, generateName: made-, labels: {app: a}}}")
	names := func() string {
		return p.kubectl("get", "configmaps", "-l", "app=a", "-o", "jsonpath={..metadata.name}")
	}

	p.run(0, "run").says(`created configmap/made-\w{5}`)
	p.wantMatches(names(), "^made-other$")

	p.run(0, "deploy")
	first := names()
	p.run(0, "deploy")
	if second := names(); len(strings.Fields(second)) != 3 || second == first {
		t.Errorf("the first deploy left %s, and the second %s", first, second)
	}
	p.run(0, "delete", "--force")
	p.wantMatches(names(), "^made-other$")
}

func TestKubectlsFlagsAreFollowed(t *testing.T) {
	p := newProject(t)
	deploys := func(word, flags string) {
		p.write("app.yaml", "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c, a.b: 1}, "+
			"immutable: true, data: {a: "+word+"}}\n"+
			"---\n{apiVersion: v1, kind: PodTemplate, metadata: {name: t}, template: {spec: {containers: [{name: c, image: i, typo: 1}]}}}")
		p.configures("manifests: {rawYaml: [app.yaml]}\ndeploy: {kubectl: {flags: {" + flags + "}}}")
	}
	deploys("old", "apply: [--server-side]")
	p.run(3, "deploy").says("not declared in schema")
	deploys("old", "disableValidation: true")
	p.run(0, "deploy").says(`the unknown field metadata.a.b is left out`, `template.spec.containers\[0\].typo is left out`)

	deploys("new", "apply: [--validate=false]")
	p.run(3, "deploy").says("immutable")
	deploys("new", "apply: [--validate=false, --force]")
	p.run(0, "deploy").says("replacing configmap/c")
	p.wantMatches(p.kubectl("get", "configmap/c", "-o", "jsonpath={.data.a}"), "^new$")
}

func TestAnImageThatIsLeftIsNoSilentPass(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {terminationGracePeriodSeconds: 0, "+
		"containers: [{name: c, image: 'busybox:1.35', command: [sleep, '600']}]}}")
	const supplied = "--images=busybox=localhost:5000/busybox@sha256:0000000000000000000000000000000000000000000000000000000000000000"

	p.configures("manifests: {rawYaml: [app.yaml]}\nresourceSelector: {allow: [{groupKind: Pod, image: [.spec.typo.image]}]}")
	p.run(3, "run", supplied).says("where it is not replaced", "runs busybox:1.35, and not")

	p.write("rules.json", `{"deny": [{"groupKind": "Pod"}]}`)
	p.run(0, "run", supplied, "--resource-selector-rules-file=rules.json").says("as resourceSelector demands")
}

func TestManifestsAreReadAfterABuildsHook(t *testing.T) {
	p := newProject(t).withBuildTools()
	p.write("Dockerfile", "FROM busybox:1.35")
	p.write("next.yaml", configMap("c", "new"))
	p.write("app.yaml", configMap("c", "old"))
	p.configures(`
		build: {artifacts: [{image: app, hooks: {after: [{command: [cp, next.yaml, app.yaml]}]}}]}
		manifests: {rawYaml: [app.yaml]}`)
	p.run(0, "deploy")
	p.wantMatches(p.kubectl("get", "configmap/c", "-o", "jsonpath={.data.c}"), "^new$")
}

func TestAChartIsPackagedAndGetsItsValuesAsSpelt(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.write("chart/templates/all.yaml", `
			apiVersion: v1
			kind: ConfigMap
			metadata: {name: c}
			data:
			  a: "{{.Chart.Version}} {{.Chart.AppVersion}} {{.Values.tag}} {{.Values.zip}} {{.Values.hosts}} {{.Values.word}}"
			  b: old # from-param: ${word}
			---
			apiVersion: apps/v1
			kind: Deployment
			metadata: {name: d}
			spec:
			  replicas: 0
			  selector: {matchLabels: {a: b}}
			  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}`)
		p.write("values.env", "word=file")
		p.configures(`deploy: {helm: {releases: [{name: r, chartPath: chart, packaged: {version: 2.0.0, appVersion: "{{.WORD}}"}, ` +
			`recreatePods: true, setValues: {tag: 1.10, zip: 0123, hosts: "a,b", word: config}}]}}`)
		p.env = append(p.env, "WORD=app")

		p.run(0, "render", "--set-value-file=values.env").says("a: 2.0.0 app 1.10 0123 a,b file", "b: file")
		for range 2 {
			p.run(0, "deploy", "--set-value-file=values.env", "--set=word=flag")
		}
		p.wantMatches(p.kubectl("get", "configmap/c", "-o", "jsonpath={.data.a} {.data.b}"), "^2.0.0 app 1.10 0123 a,b flag flag$")
		p.wantMatches(p.kubectl("get", "deployment/d", "-o", "jsonpath={.spec.template.metadata.annotations}"), "verify/restarted-at")
	})
}

// secretsPlugin stands in for helm-secrets. Like that, it takes only files that exist, and fails to decrypt a plain one.
const secretsPlugin = `decrypt() { grep -q 'ENC\[' "$1" && sed 's/.*ENC\[\(.*\)\].*/\1/' "$1" | base64 -d; }
if [ "$1" = decrypt ]; then decrypt "$2"; exit; fi
for word; do
  shift
  if [ "$before" = --values ]; then
    [ -f "$word" ] || exit 1
    if text=$(decrypt "$word"); then word=$HELM_PLUGIN_DIR/decrypted; echo "$text" >"$word"; fi
  fi
  before=$word
  set -- "$@" "$word"
done
exec "$HELM_BIN" "$@"
`

func TestDecryptedValuesAreDeployedAndMasked(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.write("plugins/secrets/plugin.yaml", "{name: secrets, version: 4.0.0, command: $HELM_PLUGIN_DIR/run}")
		p.executable("plugins/secrets/run", secretsPlugin)
		p.write("secrets.yaml", "all: ENC["+base64.StdEncoding.EncodeToString([]byte("password: hunter22"))+"]")
		p.write("plain.yaml", "user: shop")
		p.write("chart/templates/all.yaml", "{{if .Values.fails}}{{fail (print `bad ` .Values.user `:` .Values.password)}}{{end}}\n"+
			configMap("c", "'{{.Values.user}} {{.Values.password}} {{.Values.host}}'"))
		p.configures("deploy: {helm: {releases: [{name: r, chartPath: chart, useHelmSecrets: true, " +
			"valuesFiles: [plain.yaml, secrets.yaml], overrides: {host: db}}]}}")

		p.run(0, "render").says("shop hunter22 db", "these manifests hold a secret")
		p.run(0, "deploy")
		p.wantMatches(p.kubectl("get", "configmap/c", "-o", "jsonpath={.data.c}"), "^shop hunter22 db$")
		p.run(3, "deploy", "--set=fails=true").says(`bad shop:\*\*\*`).never("hunter22")
	})
}
