//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
)

// failsOnce fails in the first pod of its test, which leaves a mark on the node.
func (p *project) failsOnce(keys ...string) string {
	p.needsLocalNode()
	return fmt.Sprintf(`- name: check
  container: {command: [sh, -c, 'if mkdir /marks/$SHARD_INDEX-mark; then echo first; exit 1; fi 2>&-; echo second'], volumeMounts: [{name: marks, mountPath: /marks}]}
  pod: {volumes: [{name: marks, hostPath: {path: %s}}]}
  %s
`, p.TempDir(), strings.Join(keys, "\n  "))
}

func TestSelectionAndRerun(t *testing.T) {
	p := newProject(t)
	p.tests(entry("base", "true") + entry("api-1", "true", "needs: [base]", "tags: [fast]") +
		entry("api-2", `test "$FIXED"`, "tags: [slow]") + entry("after", "true", "needs: [api-2]"))
	p.run(2, "--rerun-failed").says("nothing to rerun")
	p.run(0, "api-*", "--exclude=slow").says("passed +base", "2 passed in")
	p.run(1).diagnoses("skipped", "need-unmet")
	p.run(0, "--tags=fast").says("2 passed in")
	p.run(0, "--rerun-failed", "--env=FIXED=1").says("passed +api-2", "passed +after", "2 passed in")
	p.run(2, "--rerun-failed").says("nothing to rerun")
}

func TestParallelAndFailFast(t *testing.T) {
	p := newProject(t)
	p.tests(entry("a", "true") + entry("b", "exit 1") + entry("c", "true"))
	p.run(1, "--parallel=1").says(`(?s)a: passed.*b: created.*b: failed.*c: created`, "2 passed, 1 failed")
	p.run(1, "--parallel=1", "--fail-fast").diagnoses("cancelled", "fail-fast").never("c: created")
	p.tests(entry("slow", "sleep 600") + entry("b", "exit 1"))
	p.run(1, "--fail-fast", "--junit=junit.xml").diagnoses("cancelled", "fail-fast")
	p.wantMatches(p.read("junit.xml"), "<failure", "<skipped")
}

func TestTheRunsTimeout(t *testing.T) {
	p := newProject(t)
	p.tests(entry("slow", "echo begun; sleep 600") + entry("stuck", "true", "pod: {nodeSelector: {no: where}}"))
	p.run(1, "--timeout=15s").diagnoses("failed", "run-timeout").diagnoses("error", "run-timeout").says(`last lines: \| begun`, "evidence: .*(node|schedul)")
}

func TestRetries(t *testing.T) {
	p := newProject(t)
	p.tests(p.failsOnce("retries: 2"))
	run := p.run(0, "--report-dir=out").prints("check", "first", "second").says(`1 passed \(1 flaky\)`, "trying again")
	if jobs := strings.Count(run.all(), "created Job"); jobs != 2 {
		t.Errorf("%d Jobs were created", jobs)
	}
	p.wantFiles(map[string]string{"out/tests/check/attempt-1/check.log": "first\n", "out/tests/check/attempt-2/check.log": "second\n"})
	if test := p.report().Tests[0]; test.Outcome != "passed" || !test.Flaky || len(test.Attempts) != 2 {
		t.Errorf("got %+v", test)
	}

	p.tests(p.failsOnce("retries: 2"))
	p.run(1, "--fail-on-flaky").diagnoses("failed", "flaky")
	p.tests(p.failsOnce())
	p.run(1, "--repeat=3").prints("check", "first", "second", "second").says("1 of 3 repeats did not pass")
	p.script("exit 4", "retries: 1")
	p.run(1).says("exit code: +4", "0 passed, 1 failed")
}

func TestShards(t *testing.T) {
	t.Parallel()
	const script = `echo $SHARD_INDEX of $SHARD_TOTAL; test $SHARD_INDEX != "$BAD"`
	for _, mode := range []string{"cluster", "local"} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t).withDocker()
			p.script(script, "shards: 3")
			p.run(0, "--mode", mode).prints("check#0", "0 of 3").prints("check#2", "2 of 3").says("3 shards", "1 passed in")
			p.run(1, "--mode", mode, "--env=BAD=1", "--report-dir=out").says("1 of 3 shards did not pass; shard 1", `failed +shard 1`, `passed +shard 2`)
			if got := fmt.Sprint(p.report().Tests[0].Shards); got != "[{passed} {failed} {passed}]" {
				t.Errorf("the shards are %s", got)
			}
		})
	}
	t.Run("only the shard that failed is retried", func(t *testing.T) {
		p := newProject(t)
		p.tests(strings.Replace(p.failsOnce("shards: 2", "retries: 1"), "if mkdir", "if [ $SHARD_INDEX = 1 ] && mkdir", 1))
		p.run(0).prints("check#0", "second").prints("check#1", "first", "second").says("1 flaky")
	})
}
