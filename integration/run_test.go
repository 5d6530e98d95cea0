//go:build integration

package integration

import (
	"testing"

	"github.com/verify/verify/integration/faultproxy"
)

func TestPass(t *testing.T) {
	p := newProject(t)
	p.script("echo hello; echo; echo last")
	r := p.run(0).prints("check", "hello", "", "last").says(`(?m)^  passed +check +\d+\.\ds$`, `1 passed in`)
	if got, want := r.stderr.String(), "verify: context "; len(got) < len(want) || got[:len(want)] != want {
		t.Errorf("stderr does not start with the context: %q", got)
	}
}

func TestFailureShowsCodeReasonAndLastLines(t *testing.T) {
	p := newProject(t)
	p.tests(entry("good", "true") + entry("bad", "seq 30; exit 37"))
	p.run(1).diagnoses("failed", "exit-code").
		says(`exit code: +37`, `reason: +container "bad" exited with code 37`, `last lines: \| 21\n(.*\n){8} +\| 30`, `1 passed, 1 failed`)
}

func TestTestsRunSideBySide(t *testing.T) {
	p := newProject(t)
	p.tests(entry("a", "echo up; sleep 600") + entry("b", "echo up; sleep 600"))
	p.start().awaits(`\[a\] up`).awaits(`\[b\] up`).signal(interrupt).finishes(130).says("2 cancelled")
}

func TestNeedsAndSelection(t *testing.T) {
	p := newProject(t)
	p.tests(entry("late", "echo late", "needs: [early]") + entry("early", "echo early") +
		entry("broken", "exit 1") + entry("after-broken", "echo never", "needs: [broken]"))
	p.run(0, "late").says(`(?s)\[early\] early.*\[late\] late`).never("broken")
	p.run(1, "after-broken").diagnoses("skipped", "need-unmet").never("never")
}

func TestTimeout(t *testing.T) {
	p := newProject(t)
	p.script("echo began; sleep 600", "timeout: 15")
	p.run(1).diagnoses("failed", "timeout").says("timed out after 15s", `last lines: \| began`)
}

func TestTimeoutBeforeTheStartIsAnError(t *testing.T) {
	p := newProject(t)
	p.script("true", "timeout: 10", "pod: {nodeSelector: {disk: none}}")
	p.run(3).diagnoses("error", "unschedulable-selector").says("timed out after 10s before it started")
}

func TestOverridesOfEachKind(t *testing.T) {
	p := newProject(t)
	p.tests(entry("merge", "hostname", `executionMode: {kubernetesCluster: {overrides: '{"spec":{"template":{"spec":{"hostname":"one"}}}}'}}`) +
		entry("strategic", "echo $WORD", jobSpec("template: {spec: {containers: [{name: strategic, env: [{name: WORD, value: two}]}]}}")) +
		entry("json", "hostname", "executionMode: {kubernetesCluster: {overrideType: json, overrides: [{op: add, path: /spec/template/spec/hostname, value: three}]}}"))
	p.run(0).prints("merge", "one").prints("strategic", "two").prints("json", "three")
}

func TestManifestKeepsItsCommand(t *testing.T) {
	p := newProject(t)
	p.write("job.yaml", `
		apiVersion: batch/v1
		kind: Job
		spec: {template: {spec: {containers: [{name: check, image: other, command: [sh, -c, "exit 5"]}, {name: extra, image: other}]}}}`)
	p.tests("- {name: check, container: {name: check}, executionMode: {kubernetesCluster: {jobManifestPath: job.yaml}}}")
	p.run(1).says(`exit code: +5`, `warning: .*dropped.*extra`)
}

func TestCallersEnvArrivesLiterally(t *testing.T) {
	p := newProject(t)
	p.write("test.env", "export A=from-file\nB='pa$$word $(A)'\nC=overridden\n")
	p.script(`echo "$A"; echo "$B"; echo "$C"`)
	p.run(0, "--env-file", "test.env", "--env", "C=x=y,z").prints("check", "from-file", "pa$$word $(A)", "x=y,z")
}

func TestAnyTestNameWorks(t *testing.T) {
	p := newProject(t)
	p.tests(entry("Checkout API_smoke test, with a name that is far longer than any DNS label may be", "true") + entry("日本語", "true"))
	p.run(0).says("2 passed")
}

func TestSharedContainerNamesGiveWayToTestNames(t *testing.T) {
	p := newProject(t)
	p.tests(`
		- {name: one, container: {name: same, command: [echo, "1"]}}
		- {name: two, container: {name: same, command: [echo, "2"]}}
		- {name: three, container: {name: own, command: [echo, "3"]}}`)
	p.run(0).prints("one", "1").prints("two", "2").prints("own", "3")
}

func TestTwoRunsDoNotTouchEachOther(t *testing.T) {
	p := newProject(t)
	p.script(`echo up; sleep $PAUSE`)
	long := p.start("--env", "PAUSE=600", "--run-id", "shared").awaits(`\[check\] up`)
	p.start("--env", "PAUSE=0", "--run-id", "shared").exits(0)
	if left := p.objects(); len(left) != 2 || long.hasEnded() {
		t.Errorf("the first run's Job and pod should still be there, found %v", left)
	}
	long.signal(interrupt).finishes(130)
}

func TestRestrictedNamespace(t *testing.T) {
	p := newProject(t)
	p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
	p.script("id -u", "podSecurity: restricted", "pod: {initContainers: [{name: init, image: 'busybox:1.35', command: ['true']}]}")
	p.run(0).prints("check", "65532").never("warning")
}

func TestBadInputCreatesNothing(t *testing.T) {
	p := newProject(t)
	proxy := p.through()
	p.write("empty.yaml", "")
	p.tests(entry("good", "true") + entry("bad", "true", "executionMode: {kubernetesCluster: {jobManifestPath: empty.yaml}}"))
	p.run(2).says(`empty.yaml:1:1: the manifest is empty`)
	if n := proxy.Count(faultproxy.Any); n > 0 {
		t.Errorf("%d requests were sent", n)
	}
}
