//go:build integration

package integration

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// awaitHeldPod returns the name of a test's pod that is running, other than those.
func (p *project) awaitHeldPod(others ...string) (name string) {
	p.await("a held pod", func() bool {
		for _, pod := range p.pods() {
			if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && !slices.Contains(others, pod.Name) {
				name = pod.Name
			}
		}
		return name != ""
	})
	return name
}

// warmScript is the test "asks", which runs the script check.sh.
func (p *project) warmScript(keys string) {
	p.write("check.sh", "echo got first")
	p.tests("- {name: asks, files: {/check.sh: check.sh}, " + keys + "container: {command: [sh, /check.sh]}}")
}

func TestAHeldJobIsUsedOnceWithTheFilesOfItsRound(t *testing.T) {
	p := newProject(t)
	p.warmScript("outputs: [/results], timeout: 10s, ")
	l := p.dev("--report-dir=out")
	l.verdict("1 passed", "first")

	held := p.awaitHeldPod()
	p.write("check.sh", "echo got $(hostname); echo kept >/results/note.txt; touch /check.sh 2>/dev/null || exit 7")
	p.wantMatches(l.verdict("0 passed, 1 failed", held), "exited with code 7")
	p.wantMatches(strings.Join(p.filesNamed("out", "note.txt"), " "), "^kept\n$")

	next := p.awaitHeldPod(held)
	p.write("check.sh", "echo got $(hostname); sleep 600")
	p.wantMatches(l.verdict("0 passed, 1 failed", next), "10s")
	l.press("q")
	l.finishes(1)
	p.wantNothingLeft()
	p.wantApplication()
}

func TestTheHeartbeatDoesNotRewriteTheHelper(t *testing.T) {
	p := newProject(t)
	p.warmScript("")
	l := p.dev()
	l.verdict("1 passed", "first")

	var carriers []corev1.ConfigMap
	p.await("a heartbeat", func() bool {
		carriers = must(p.client.CoreV1().ConfigMaps(p.namespace).List(p.Context(), metav1.ListOptions{LabelSelector: "verify/beat"})).Items
		return len(carriers) > 0
	})
	for _, carrier := range carriers {
		if len(carrier.BinaryData) > 0 {
			p.Errorf("the heartbeat is on %s, which holds a piece of the helper", carrier.Name)
		}
	}
	l.press("q")
	l.finishes(0)
}

func TestAHeldJobThatIsDeletedIsNoPass(t *testing.T) {
	p := newProject(t)
	p.warmScript("")
	l := p.dev()
	l.verdict("1 passed", "first")

	t.Log("before its turn")
	lost := p.awaitHeldPod()
	p.kubectl("delete", "pod", lost)
	p.write("check.sh", "echo got second")
	l.verdict("1 passed", "second")

	t.Log("while its test runs, which exits with 0 when it is told to stop")
	held := p.awaitHeldPod(lost)
	p.write("check.sh", "trap 'exit 0' TERM; echo got $(hostname); while true; do sleep 0.1; done")
	l.awaits(`\[asks\] got ` + held)
	p.kubectl("delete", "pod", held, "--wait=false")
	p.wantMatches(l.verdict("0 passed, 1 in error", held), "deleted")
}

func TestAHeldJobIsNotUsedWithOlderConfig(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {WORD: one}}")
	p.tests("- {name: asks, container: {command: [sh, -c, 'echo got $WORD'], envFrom: [{configMapRef: {name: words}}]}}")
	l := p.dev()
	l.verdict("1 passed", "one")
	p.awaitHeldPod()
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {WORD: two}}")
	l.press("")
	l.verdict("1 passed", "two")
}

func TestWarmStartsATestDuringTheDeployment(t *testing.T) {
	p := newProject(t)
	// The application is ready only once the test's pod runs.
	const server = "until [ -e /tmp/go ]; do sleep 0.1; done; "
	p.write("app.yaml", stubborn("web", "Deployment", "", server+servingScript("one")))
	p.write("verify.yaml", "apiVersion: verify/v1\n"+plainManifests+strings.Replace(asksOnce, "-qO- web", "-qO- $WEB_SERVICE_HOST", 1))
	run := p.start("run", "--warm", "--route-delay=1h")
	p.awaitHeldPod()
	p.kubectl("wait", "--for=jsonpath={.status.phase}=Running", "pod", "-l", "app=web")
	p.kubectl("exec", "deployment/web", "--", "touch", "/tmp/go")
	run.finishes(0).prints("asks", "got one")
	p.wantApplication()
	p.wantNothingLeft()
}

// filesNamed gives the content of each file of that name below the folder.
func (p *project) filesNamed(folder, name string) (contents []string) {
	for _, path := range must(doublestar.Glob(os.DirFS(p.dir), folder+"/**/"+name)) {
		contents = append(contents, p.read(path))
	}
	return contents
}
