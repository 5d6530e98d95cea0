package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/pkg/result"
)

const partsConfig = `apiVersion: verify/v1
build: {artifacts: [{image: cart, context: cart}, {image: web, context: web}]}
manifests: {rawYaml: [app.yaml]}
setup: [{event: {resource: deployment/web, reason: Began, message: hello}}]
verify:
  - {name: cart, uses: [deployment/cart], host: {command: [x]}}
  - {name: web, uses: [svc/web], host: {command: [x]}}
  - {name: whole, host: {command: [x]}}
`

const partsManifest = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  template:
    metadata: {labels: {app: cart}}
    spec: {containers: [{name: of-cart, image: cart, envFrom: [{configMapRef: {name: prices}}]}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: of-web, image: web}], volumes: [{name: v, secret: {secretName: key}}]}
---
{apiVersion: v1, kind: Service, metadata: {name: cart}, spec: {selector: {app: cart}, ports: [{port: 81}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 82}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: cheap}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: sesame}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {a: unread}}
`

// newPartsLoop has played its first round. edits alternate a text of the config and its replacement.
func newPartsLoop(t *testing.T, edits ...string) *loop {
	inEmptyFolder(t)
	l := newLoop(t, map[string]string{
		"verify.yaml": strings.NewReplacer(edits...).Replace(partsConfig), "app.yaml": partsManifest, "cart/source": "1", "web/source": "1",
	})
	l.round()
	return l
}

// wantTests plays a round, and wants it to have run exactly those tests. It gives every test's standing.
func (l *loop) wantTests(names string) (standing string) {
	l.Helper()
	ran, run := l.round()
	ran = slices.DeleteFunc(ran, func(name string) bool { return strings.Contains(name, ":") })
	if got := strings.Join(ran, " "); got != names {
		l.Fatalf("the round ran %q, want %q", got, names)
	}
	for _, task := range run.Tasks {
		if task.Role == result.Test {
			standing += fmt.Sprintf("%s=%s ", task.Name, task.Outcome)
		}
	}
	return standing + string(run.Outcome())
}

func (l *loop) wantStanding(names, want string) {
	l.Helper()
	if got := l.wantTests(names); got != want {
		l.Fatalf("the standing is %q, want %q", got, want)
	}
}

func TestUsesNarrowsWhatAChangeReruns(t *testing.T) {
	const all = "cart web whole"
	const withDeploy = "deploy: {statusCheck: true}\nsetup:"
	inManifest := func(old string) func(*loop) { return func(l *loop) { l.edit("app.yaml", old, old+"0") } }
	getting := func(target string) []string { return []string{"setup: [", "setup: [{get: {" + target + ", as: A}}, "} }
	for name, c := range map[string]struct {
		config []string
		change func(*loop)
		want   string
	}{
		"a workload's image":             {nil, func(l *loop) { l.write("cart/source", "2") }, "cart whole"},
		"the image behind a Service":     {nil, func(l *loop) { l.write("web/source", "2") }, "web whole"},
		"a workload":                     {nil, inManifest("of-cart"), "cart whole"},
		"the workload behind a Service":  {nil, inManifest("of-web"), "web whole"},
		"a ConfigMap that it reads":      {nil, inManifest("cheap"), "cart whole"},
		"a Secret behind a Service":      {nil, inManifest("sesame"), "web whole"},
		"the Service before a workload":  {nil, inManifest("port: 81"), "cart whole"},
		"an object that nothing reads":   {nil, inManifest("unread"), "whole"},
		"a ConfigMap taken away":         {nil, func(l *loop) { l.edit("app.yaml", "prices}, data", "p}, data") }, "cart whole"},
		"the setup":                      {nil, func(l *loop) { l.edit("verify.yaml", "hello", "hi") }, all},
		"a variable":                     {nil, func(l *loop) { l.env["A"] = "1" }, all},
		"how it is deployed":             {nil, func(l *loop) { l.edit("verify.yaml", "setup:", withDeploy) }, all},
		"drift":                          {nil, func(l *loop) { l.session.history.Outdate(graph.ID{Kind: graph.Deploy, Name: "app"}) }, all},
		"any, if a part is not declared": {[]string{"deployment/cart]", "deployment/cart, pod/x]"}, inManifest("unread"), "cart whole"},
		"the source of a variable":       {getting("resource: cm/other"), inManifest("unread"), all},
		"not the source of a variable":   {getting("resource: cm/other"), inManifest("cheap"), "cart whole"},
		"any, with an unknown source":    {getting("selector: a=b"), inManifest("unread"), all},
		"any, with a hook": {
			[]string{"setup:", "deploy: {kubectl: {hooks: {after: [{host: {command: [x]}}]}}}\nsetup:"}, inManifest("unread"), all,
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newPartsLoop(t, c.config...)
			c.change(l)
			l.wantTests(c.want)
			l.wantTests("")
		})
	}
}

func TestAnUnfinishedRerunKeepsNoOlderPass(t *testing.T) {
	for outcome, want := range map[result.Outcome]string{
		result.Cancelled: "cart=cancelled web=passed whole=cancelled error",
		result.Error:     "cart=skipped web=passed whole=skipped error",
	} {
		t.Run(string(outcome), func(t *testing.T) {
			l := newPartsLoop(t)
			l.write("cart/source", "2")
			l.outcomes["deploy:app"] = outcome
			l.wantStanding("", want)
			clear(l.outcomes)
			l.wantStanding("cart whole", "cart=passed web=passed whole=passed passed")
		})
	}
}
