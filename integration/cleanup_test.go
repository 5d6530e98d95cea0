//go:build integration

package integration

import (
	"bufio"
	"net/http"
	"os"
	"regexp"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	fp "github.com/verify/verify/integration/faultproxy"
)

const interrupt = syscall.SIGINT

func TestSignalsCleanUp(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t)
			p.script("trap 'exit 0' TERM; echo up; sleep 600 & wait")
			p.start().awaits(`\[check\] up`).signal(signal).finishes(128 + int(signal)).says("0 passed, 1 cancelled")
		})
	}
}

func TestSignalDuringTheCreateCleansUp(t *testing.T) {
	p := newProject(t)
	p.script("sleep 600")
	arrived, proceed := make(chan struct{}), make(chan struct{})
	p.through(fp.On(fp.First(1, fp.Creates), func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			close(arrived)
			<-proceed
			next.ServeHTTP(w, r)
		})
	}))
	r := p.start()
	<-arrived
	r.signal(interrupt).awaits("stopping")
	close(proceed)
	r.finishes(130)
}

func TestSecondSignalQuitsAndSaysWhatRemains(t *testing.T) {
	p := newProject(t)
	p.script("echo up; sleep 600")
	p.through(fp.On(fp.Deletes, fp.Answer(503)))
	r := p.start().awaits(`\[check\] up`).signal(syscall.SIGTERM).awaits("a second signal").signal(interrupt).exits(130)
	job := p.objects()[0][len("job/"):]
	r.says("These may remain", "kubectl --context test -n "+p.namespace+" delete job "+job)
}

func TestClosedStdoutCleansUp(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"chatty": "while true; do echo line; usleep 10000; done", "quiet": "echo line; sleep 600"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.script(script)
			reader, writer, err := os.Pipe()
			p.check(err)
			r := p.command()
			r.cmd.Stdout = writer
			r.launch()
			p.check(writer.Close())
			must(bufio.NewReader(reader).ReadString('\n'))
			p.check(reader.Close())
			r.finishes(141).says("cannot write to stdout", "1 cancelled")
		})
	}
}

func TestKeep(t *testing.T) {
	t.Parallel()
	for keep, want := range map[string]string{"failed": `^job/bad-\w+ pod/bad-\S+ $`, "always": `^job/bad-\w+ job/good-\w+ pod/bad-\S+ pod/good-\S+ $`} {
		t.Run(keep, func(t *testing.T) {
			p := newProject(t)
			p.tests(entry("good", "true") + entry("bad", "false"))
			p.start("--keep="+keep).exits(1).says(`inspect: +kubectl .* logs .*job-name=bad-`, `remove: +kubectl .* delete job bad-`)
			got := ""
			for _, name := range p.objects() {
				got += name + " "
			}
			if !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("kept %q, want %s", got, want)
			}
		})
	}
}

func TestFailedCleanUpTurnsAPassIntoExit3(t *testing.T) {
	p := newProject(t)
	p.script("true")
	p.through(fp.On(fp.Deletes, fp.Answer(403)))
	p.start().exits(3).says("CLEAN-UP FAILED Job ", "injected 403", "1 passed, 1 not cleaned up")
}

func TestForeignFinalizerIsReportedAndLeftAlone(t *testing.T) {
	p := newProject(t)
	p.script("true", jobSpec("template: {metadata: {finalizers: [example.com/hold]}}"))
	p.start("--patience=1s").exits(3).says("CLEAN-UP FAILED", "held by finalizer example.com/hold")
	must(p.client.CoreV1().Pods(p.namespace).Patch(t.Context(), p.pods()[0].Name, types.MergePatchType,
		[]byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{}))
}

func TestLookalikesSurvive(t *testing.T) {
	p := newProject(t)
	p.script("echo up; sleep 600")
	p.through(fp.On(fp.Watches, fp.Stall()))
	r := p.start("--run-id", "mine").awaits(`\[check\] up`)

	// Someone replaces the Job by their own, and starts a pod with all of its pod's labels.
	jobs, pods := p.client.BatchV1().Jobs(p.namespace), p.client.CoreV1().Pods(p.namespace)
	pod := p.pods()[0]
	name := pod.Labels["job-name"]
	p.check(jobs.Delete(t.Context(), name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
	p.apply(`{apiVersion: batch/v1, kind: Job, metadata: {name: ` + name + `, labels: {verify/run-id: mine}},
		spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}}}}`)
	pod.ObjectMeta = metav1.ObjectMeta{Name: "copy", Labels: pod.Labels}
	must(pods.Create(t.Context(), &pod, metav1.CreateOptions{}))

	r.exits(3).diagnoses("error", "job-deleted")
	if got := p.objects(); len(got) != 2 || got[0] != "job/"+name || got[1] != "pod/copy" {
		t.Errorf("got %v, want the other Job and the copy", got)
	}
}
