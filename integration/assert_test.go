//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	fp "github.com/verify/verify/integration/faultproxy"
)

func TestAssertionsThatHold(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", "resources: {requests: {cpu: 0.01}}")+
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {word: sesame}}")
	p.write("expected.yaml", `
		{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, status: {readyReplicas: {{.PODS}}}}
		---
		{apiVersion: v1, kind: Pod, metadata: {labels: {app: web}}, status: {phase: Running}}`)
	p.config(rawApp + p.text(`
		setup: [{get: {resource: deployment/web, jsonPath: .spec.replicas, as: PODS}}]
		verify:
		  - name: all
		    assert:
		      - {resource: deploy/web, match: {status: {readyReplicas: "{{.PODS}}", conditions: [{type: Available, status: "True"}]}}}
		      - {resource: deploy/web, match: {status: {unavailableReplicas: null}}}
		      - {selector: app=web, match: {spec: {containers: [{name: web, resources: {requests: {cpu: 0.01}}}]}}}
		      - {selector: app=web, cel: "object.status.containerStatuses.all(c, c.restartCount == 0)", holdsFor: 1s}
		      - {resource: secret/key, match: {stringData: {word: sesame}}}
		      - {resource: secret/debug, absent: true}
		      - {resource: pods, match: {status: {phase: Failed}}, absent: true}
		      - {resource: services, count: 1}
		      - {resource: configmaps, any: true, cel: "'ca.crt' in object.data"}
		      - {file: expected.yaml}`))
	p.run(0, "run").says("1 passed").never("warning")
}

func TestAssertionsThatMustNotPass(t *testing.T) {
	p := newProject(t)
	p.apply(`
		{apiVersion: v1, kind: ConfigMap, metadata: {name: good, labels: {set: a}}, data: {state: good}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: bad, labels: {set: a}}, data: {state: bad}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: going, finalizers: [verify.test/hold]}}
		---
		{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {word: open-sesame}}
		---` + strings.ReplaceAll(web("hello", "image: 'busybox:nope'"), "\n", "\n\t\t"))
	p.kubectl("delete", "configmap/going", "--wait=false")
	defer p.kubectl("patch", "configmap/going", "-p", `{"metadata": {"finalizers": null}}`)
	p.await("the pull to fail", func() bool { return strings.Contains(p.kubectl("get", "pods"), "Image") })
	p.config(p.text(`
		defaults: {within: 1s}
		verify:
		  - {name: misspelt, assert: [{resource: deployment/web, match: {status: {readyReplica: 1}}}]}
		  - {name: misspelt-absent, assert: [{resource: pods, absent: true, match: {status: {phaes: Failed}}}]}
		  - {name: misspelt-has, assert: [{resource: pods, cel: "object.spec.containers.all(c, !has(c.securityContex))"}]}
		  - {name: unquoted, assert: [{resource: pods, absent: true, match: {status: {conditions: [{type: Ready, status: False}]}}}]}
		  - {name: misspelt-kind, assert: [{resource: secrte/debug, absent: true}]}
		  - {name: misspelt-namespace, assert: [{resource: secret/debug, namespace: nowhere, absent: true}]}
		  - {name: impossible-name, assert: [{resource: secret/KEY, absent: true}]}
		  - {name: left-out, assert: [{resource: deployments, absent: true, cel: object.status.readyReplicas < object.spec.replicas}]}
		  - {name: matches-nothing, assert: [{selector: app=wbe, cel: "true"}]}
		  - {name: one-among-bad, assert: [{resource: configmaps, selector: set=a, match: {data: {state: good}}}]}
		  - {name: too-many, assert: [{resource: configmaps, selector: set=a, count: 1}]}
		  - {name: being-deleted, assert: [{resource: configmap/going}]}
		  - name: secret
		    assert: [{resource: secret/key, match: {stringData: {word: x}}}, {resource: secret/key, cel: "object.data.word == ''"}]
		  - {name: unready, assert: [{resource: deployment/web, match: {status: {readyReplicas: 1}}}]}
		  - name: costly
		    assert:
		      - resource: configmap/kube-root-ca.crt
		        cel: "[object.data['ca.crt'].split('')].all(l, l.all(a, l.all(b, l.all(c, true))))"`))
	invalid, unmet := "error check-invalid", "failed check-unmet"
	p.run(1).outcomes(map[string]string{
		"misspelt": invalid, "misspelt-absent": invalid, "misspelt-has": invalid, "unquoted": invalid, "costly": invalid,
		"impossible-name": invalid, "left-out": invalid, "misspelt-kind": "error step-failed", "misspelt-namespace": "error step-failed",
		"matches-nothing": unmet, "one-among-bad": unmet, "too-many": unmet, "being-deleted": unmet, "secret": unmet, "unready": unmet,
	}).says(`no field status.readyReplica; did you mean "readyReplicas"`, `did you mean "phase"`, `did you mean "securityContext"`,
		"needs quotes", "no namespace nowhere", "there is no pod with app=wbe", `configmap/bad: data.state: wanted "good", got "bad"`,
		"wanted 1, got 2", "it is being deleted", "status.readyReplicas: wanted 1, got nothing", `cannot pull image "busybox:nope"`,
		"stopped at CEL's cost").never("open-sesame|b3Blbi1zZXNhbWU")
}

func TestAStatusFromBeforeTheChangeSatisfiesNothing(t *testing.T) {
	p := newProject(t)
	p.defineGitOpsKinds()
	p.apply("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, spec: {path: old}}")
	report := func(ofStatus, ofCondition int) {
		p.setStatus("kustomization/shop", fmt.Sprintf(
			`{"observedGeneration": %d, "conditions": [{"type": "Ready", "status": "True", "observedGeneration": %d}]}`, ofStatus, ofCondition))
	}
	report(1, 1)
	p.apply("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, spec: {path: new}}")
	p.config(p.text(`
		defaults: {within: 1s}
		verify:
		  - {name: match, assert: [{resource: kustomization/shop, match: {status: {conditions: [{type: Ready, status: "True"}]}}}]}
		  - {name: cel, assert: [{resource: kustomization/shop, cel: "object.status.conditions.all(c, c.status == 'True')"}]}
		  - {name: absent, assert: [{resource: kustomizations, absent: true, match: {status: {conditions: [{type: Ready, status: "False"}]}}}]}
		  - {name: spec, assert: [{resource: kustomization/shop, match: {spec: {path: new}}}]}`))
	p.run(1).says("1 passed, 3 failed", "its status is about generation 1, and its spec is at 2")
	report(2, 1)
	p.run(1).says("1 passed, 3 failed", "its condition Ready is about generation 1")
	report(2, 2)
	p.run(0)
}

func TestAnAssertionWaitsForAllAtOnce(t *testing.T) {
	p := newProject(t)
	p.apply(configMap("a", "out") + configMap("b", "lit"))
	p.config("verify: [{name: check, within: 3m, assert: " +
		"[{resource: cm/a, match: {data: {a: lit}}}, {resource: cm/b, match: {data: {b: lit}}}]}]")
	run := p.start().awaits(`waiting: configmap/a: data.a: wanted "lit"`)
	p.apply(configMap("b", "out"))
	p.apply(configMap("a", "lit"))
	run.awaits(`waiting: configmap/b: data.b: wanted "lit"`)
	p.apply(configMap("b", "lit"))
	run.finishes(0)
}

func TestHoldsFor(t *testing.T) {
	t.Parallel()
	holds := func(duration string) string {
		return "verify: [{name: check, within: 3s, assert: [{resource: configmap/debug, absent: true, holdsFor: " + duration + "}]}]"
	}
	t.Run("what comes and goes breaks it", func(t *testing.T) {
		p := newProject(t)
		p.config(holds("2m"))
		run := p.start().awaits("true now")
		p.apply(configMap("debug", "x"))
		p.kubectl("delete", "configmap/debug")
		run.finishes(1).diagnoses("failed", "check-broken").says("it held for only .* of 2m0s: configmap/debug: wanted it absent")
	})
	t.Run("it is no pass without a watch", func(t *testing.T) {
		p := newProject(t)
		p.config(holds("2s"))
		p.through(fp.On(fp.Watches, fp.Answer(http.StatusForbidden)))
		p.run(3).diagnoses("error", "check-not-made").says("without a gap")
	})
	t.Run("a dead watch hides no change", func(t *testing.T) {
		p := newProject(t)
		p.config(holds("2m"))
		p.through(fp.On(fp.Watches, fp.Stall()))
		run := p.start().awaits("true now")
		p.apply(configMap("debug", "x"))
		run.finishes(1).diagnoses("failed", "check-broken")
	})
}

func TestChecksShareTheirWatches(t *testing.T) {
	p := newProject(t)
	var tests strings.Builder
	for i := range 40 {
		fmt.Fprintf(&tests, "- {name: t%d, assert: [{resource: configmap/c%[1]d, absent: true, holdsFor: 1s}]}\n", i)
	}
	p.config("verify:\n" + tests.String())
	proxy := p.through()
	p.run(0).says("40 passed")
	if watches := proxy.Count(fp.Watches); watches != 1 {
		t.Errorf("%d watches were opened", watches)
	}
}

func TestRefused(t *testing.T) {
	p := newProject(t)
	p.labelNamespace("pod-security.kubernetes.io/enforce: baseline")
	pod := func(name, fields string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [{name: c, image: busybox, " + fields + "}]}}"
	}
	const privileged = "securityContext: {privileged: true}"
	p.write("privileged.yaml", pod("p", privileged))
	p.write("mixed.yaml", pod("p", privileged)+"\n---\n"+pod("harmless", ""))
	p.config(p.text(`
		defaults: {within: 2s}
		verify:
		  - {name: policy, within: 1m, refused: {file: privileged.yaml, message: PodSecurity}}
		  - {name: inline, within: 1m, refused: {inline: ` + pod("p", privileged) + `, message: privileged}}
		  - {name: accepted, needs: [policy], refused: {file: mixed.yaml, message: PodSecurity}}
		  - {name: other-reason, refused: {inline: ` + pod("privileged", "ports: [{containerPort: 0}]") + `, message: privileged}}
		  - {name: misspelt, refused: {inline: ` + pod("p", "privileged: true") + `, message: privileged}}
		  - {name: no-namespace, refused: {file: privileged.yaml, namespace: nowhere, message: "."}}`))
	p.run(1).outcomes(map[string]string{
		"policy": "passed", "inline": "passed", "accepted": "failed check-unmet", "other-reason": "failed check-unmet",
		"misspelt": "error check-not-made", "no-namespace": "error check-not-made",
	}).says("pod/harmless: wanted it refused, but it was accepted", "pod/privileged was refused for another reason")
	p.wantApplication()

	p.config("verify: [{name: check, refused: {file: privileged.yaml, message: forbidden}}]")
	p.grant(plainRole)
	p.run(3).diagnoses("error", "check-not-made").says("cannot patch resource")
}

func TestAFailedWaitShowsWantedAndActual(t *testing.T) {
	p := newProject(t)
	p.apply(configMap("word", "old") + "---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {word: open-sesame}}")
	p.configures("setup: [{wait: {resource: configmap/word, jsonPath: .data.word, value: new}, timeout: 1s}]")
	p.run(3).says(`.data.word: wanted "new", got "old"`)
	p.configures("setup: [{wait: {resource: secret/key, jsonPath: .data.word, value: new}, timeout: 1s}]")
	p.run(3).says("does not have the awaited value").never("b3Blbi1zZXNhbWU")
}

func TestDevRunsAnAssertionAgainWhenItsFileChanges(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", configMap("word", "one"))
	p.write("expected.yaml", configMap("word", "one"))
	p.config(rawApp + "\nverify: [{name: check, within: 1s, assert: [{file: expected.yaml}]}]")
	l := p.dev()
	l.until("round 1: 1 passed")
	p.write("expected.yaml", configMap("word", "two"))
	l.until(`round \d+: 0 passed, 1 failed`)
	p.write("app.yaml", configMap("word", "two"))
	l.until(`round \d+: 1 passed`)
	l.press("q")
	l.exits(0)
}
