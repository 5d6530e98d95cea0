//go:build integration

package integration

import (
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	fp "github.com/verify/verify/integration/faultproxy"
)

func (p *project) kubectl(args ...string) string {
	p.Helper()
	p.needsLocalNode()
	out, err := exec.CommandContext(p.Context(), "kubectl", append([]string{"-n", p.namespace}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (p *project) wantMatches(text string, patterns ...string) {
	p.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			p.Errorf("%q is not in:\n%s", pattern, text)
		}
	}
}

func TestEventsOnTheJob(t *testing.T) {
	p := newProject(t)
	p.tests(entry("good", "true") + entry("bad", "exit 2"))
	p.run(1)
	if got := p.events("TestStarted"); len(got) > 0 {
		t.Errorf("Events were recorded without --events: %v", got)
	}
	p.start("--events", "--keep=always").exits(1)
	p.wantMatches(p.kubectl("describe", "jobs"),
		`Normal +TestStarted .* verify +Test "good" started`, `Normal +TestPassed`, `Warning +TestFailed .*Test "bad": failed: .*exited with code 2`)
}

func TestEventOnTheNodeAtFault(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: $NAMESPACE}, handler: absent}")
	p.tests(entry("on-$NAMESPACE", "true", "pod: {runtimeClassName: $NAMESPACE}") + entry("off-$NAMESPACE", "false"))
	p.run(1, "--events", "--patience=2s")
	description := p.kubectl("describe", "node", p.onlyNode())
	p.wantMatches(description, `Warning +TestError .*Test "on-`+p.namespace+`": error: .*sandbox`)
	if strings.Contains(description, `Test "off-`+p.namespace) {
		t.Error("a test's own failure was blamed on the node")
	}
}

func TestAnEventThatCannotBeRecordedOnlyWarns(t *testing.T) {
	p := newProject(t)
	p.script("true")
	p.through(fp.On(func(r *http.Request) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/events")
	}, fp.Answer(403)))
	p.run(0, "--events").says("warning: cannot record Event TestPassed")
}
