//go:build integration

package integration

import (
	"os"
	"strings"
	"testing"
)

const twoPartsConfig = `
apiVersion: verify/v1
build: {artifacts: [{image: cart, context: cart, ko: {fromImage: scratch}}, {image: web, context: web, ko: {fromImage: scratch}}]}
manifests: {rawYaml: [k8s/*.yaml]}
verify:
  - {name: cart, uses: [deployment/cart], within: 1s, http: {service: cart, expect: {body: good}}}
  - {name: web, uses: [service/web], within: 1s, http: {service: web, expect: {body: good}}}
`

const partManifest = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: PART}
spec:
  selector: {matchLabels: {app: PART}}
  template:
    metadata: {labels: {app: PART}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - {name: main, image: PART, envFrom: [{configMapRef: {name: PART}}], readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}
---
{apiVersion: v1, kind: Service, metadata: {name: PART}, spec: {selector: {app: PART}, ports: [{port: 8080}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: PART}, data: {MODE: first}}
`

func TestUsesNarrowsWhatTheLoopReruns(t *testing.T) {
	p := buildProject(t)
	serve := func(part, word string) { p.write(part+"/main.go", strings.ReplaceAll(devService, "WORD", word)) }
	for _, part := range []string{"cart", "web"} {
		serve(part, "good "+part)
		p.write(part+"/go.mod", "module "+part+"\ngo 1.21")
		p.write("k8s/"+part+".yaml", strings.ReplaceAll(partManifest, "PART", part))
	}
	p.write("verify.yaml", twoPartsConfig)
	l := p.dev()
	l.round(`2 passed \(2 of 2 run\)`, "build:cart", "build:web", "deploy:app", "cart", "web")

	t.Log("the image behind a Service")
	serve("web", "bad")
	l.round(`1 passed, 1 failed \(1 of 2 run\).* \(synced\)`, "web")

	t.Log("a manifest, whose deployment needs the image of what has been synced")
	p.write("k8s/web.yaml", strings.NewReplacer("PART", "web", "first", "second").Replace(partManifest))
	l.round(`1 passed, 1 failed \(1 of 2 run\).* \(rebuilt\)`, "build:web", "deploy:app", "web")

	t.Log("a ConfigMap that a workload reads")
	p.write("k8s/cart.yaml", strings.NewReplacer("PART", "cart", "first", "second").Replace(partManifest))
	l.round(`1 passed, 1 failed \(1 of 2 run\)`, "deploy:app", "cart")

	t.Log("a test whose part cannot be built keeps no pass")
	p.write("cart/main.go", "package main\nimport \"cart/absent\"")
	l.round(`build failed; 0 passed, 1 failed, 1 skipped`, "sync:cart", "cart")
	l.press("q")
	l.finishes(1)
}

func TestRRedoesEverythingAndRepairsDrift(t *testing.T) {
	p := buildProject(t)
	p.write("app/main.go", strings.ReplaceAll(devService, "WORD", "one"))
	p.write("app/go.mod", "module app\ngo 1.21")
	p.write("k8s/web.yaml", devManifest)
	p.write("k8s/prices.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: cheap}}")
	p.write("verify.yaml", `
apiVersion: verify/v1
build: {artifacts: [{image: app, context: app, ko: {fromImage: scratch}}]}
manifests: {rawYaml: [k8s/*.yaml]}
setup: [{create: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: fixture}}}}]
verify:
  - name: intact
    within: 1s
    assert:
      - {resource: configmap/prices, match: {data: {tea: cheap}}}
      - {resource: configmap/fixture, match: {metadata: {name: fixture}}}
      - {resource: deployment/web, match: {status: {readyReplicas: 1}}}
`)
	l := p.dev()
	everything := []string{"build:app", "deploy:app", "setup:1:create", "intact"}
	l.round(`1 passed`, everything...)

	p.kubectl("patch", "configmap/prices", "-p", `{"data": {"tea": "dear"}}`)
	p.kubectl("delete", "configmap/fixture", "deployment/web")
	l.press("r")
	p.wantMatches(l.round(`1 passed \(1 of 1 run\), after r`, append(everything, "reset:setup")...), `build:app: building `)
	l.press("q")
	l.finishes(0)
	p.wantApplication()
}

const pickConfig = `
apiVersion: verify/v1
verify:
  - {name: cart, watch: [shared.txt], host: {command: ["true"]}}
  - {name: web, watch: [shared.txt], host: {command: ["true"]}}
`

func TestAPickKeepsTheLoopToSomeTests(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("shared.txt", "1")
	p.write("verify.yaml", pickConfig)
	l := p.dev()
	l.round(`2 passed \(2 of 2 run\)`, "cart", "web")
	l.press("/car")
	l.round(`2 passed \(1 of 2 run, only /car\), after /car`, "cart")

	l.press("/wbe")
	l.until(`no test matches "wbe"; did you mean "web"\?\n.*the selection has not changed`)
	p.write("shared.txt", "2")
	l.round(`1 passed, 1 skipped \(1 of 2 run, only /car\), after shared.txt`, "cart")
	l.press("/")
	l.round(`2 passed \(1 of 2 run\), after /`, "web")

	t.Log("a pass on older code does not count at the end")
	l.press("/w*")
	l.round(`2 passed \(1 of 2 run, only /w\*\)`, "web")
	p.write("shared.txt", "3")
	l.round(`1 passed, 1 skipped`, "web")
	l.press("q")
	l.finishes(3).says(`skipped +cart .*not-picked`)
}

func TestKeysThatOnlyAnswerLeaveARoundAlone(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", `
apiVersion: verify/v1
verify: [{name: slow, watch: [], host: {command: [sh, -c, 'echo waiting; until [ -e go ]; do sleep 0.1; done']}}]
`)
	l := p.dev()
	l.awaits(`\[slow\] waiting`)
	l.press("?")
	l.awaits(`(?s)the keys are:.*Enter .*\n  r .*/NAME .*\n  q `)
	l.press("/absent")
	l.awaits(`no test matches "absent"`)
	p.write("go", "")
	l.round(`1 passed \(1 of 1 run\), after the start`, "slow")
	l.press("q")
	l.finishes(0).never(`round 2`)
}
