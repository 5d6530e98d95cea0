//go:build integration

package integration

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// killedRun leaves a running Job behind.
func (p *project) killedRun(id string) batchv1.Job {
	p.start("--run-id", id).awaits(`\[check\] up`).signal(syscall.SIGKILL).exits(-1)
	return p.jobOf(id)
}

func (p *project) jobOf(runID string) batchv1.Job {
	return must(p.client.BatchV1().Jobs(p.namespace).List(p.Context(), metav1.ListOptions{LabelSelector: "verify/run-id=" + runID})).Items[0]
}

func (p *project) patchJob(job batchv1.Job, manager, patch string) {
	must(p.client.BatchV1().Jobs(p.namespace).Patch(p.Context(), job.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: manager}))
}

func (p *project) wantObjects(count int) {
	p.Helper()
	if got := p.objects(); len(got) != count {
		p.Errorf("got %v, want %d objects", got, count)
	}
}

func TestAKilledRunsJobExpires(t *testing.T) {
	p := newProject(t)
	p.script(graceful, "timeout: 30")
	job := p.killedRun("dead")
	if deadline, ttl := *job.Spec.ActiveDeadlineSeconds, *job.Spec.TTLSecondsAfterFinished; deadline != 90 || ttl != 600 {
		t.Errorf("deadline %d, TTL %d", deadline, ttl)
	}
	// Shortened, to see that these two fields alone take the Job and its pod away.
	p.patchJob(job, "test", `{"spec":{"activeDeadlineSeconds":1,"ttlSecondsAfterFinished":1}}`)
	p.await("the Job to expire", func() bool { return len(p.objects()) == 0 })
}

func TestCleanRemovesDeadRunsOnly(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.script(graceful)
	p.killedRun("dead")
	live := p.start("--run-id", "live").awaits(`\[check\] up`)
	p.apply(`{apiVersion: batch/v1, kind: Job, metadata: {name: foreign, labels: {verify/run-id: dead}},
		spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}}}}`)

	p.start("clean", "--dry-run").exits(0).says("would remove Job .*run dead: its process has ended", "left run live .* still running")
	p.start("clean", "--older-than", "1h").exits(0).never("removed")
	p.start("clean", "--run-id", "live").exits(3).says("left alone")
	p.start("clean", "-n", "default").exits(0).never("dead")
	p.wantObjects(5)
	p.start("clean").exits(0).says("removed Job")
	p.wantObjects(3)
	live.signal(interrupt).exits(130)
	if got := p.objects(); len(got) != 1 || got[0] != "job/foreign" {
		t.Errorf("got %v, want the foreign Job alone", got)
	}
}

func TestCleanOfARunOnAnotherMachine(t *testing.T) {
	p := newProject(t)
	p.script(graceful)
	const elsewhere = `{"metadata":{"annotations":{"verify/owner":"v1 elsewhere 1 1"}}}`
	beating := p.start("--run-id", "beating").awaits(`\[check\] up`)
	p.patchJob(p.jobOf("beating"), "test", elsewhere)
	p.patchJob(p.killedRun("silent-"+p.namespace), "test", elsewhere)
	p.await("a heartbeat", func() bool { return p.jobOf("beating").Annotations["verify/heartbeat"] != "" })
	p.start("clean").exits(0).says("left run beating .* may still be running elsewhere", "pass --run-id silent-").never("removed")

	p.start("clean", "-n", "default", "-A", "--run-id", "silent-"+p.namespace).exits(0).says("sign of life", "removed Job .*it was named")
	p.wantObjects(2)

	// As if it had promised a beat within a second, and died.
	beating.signal(syscall.SIGKILL).exits(-1)
	p.patchJob(p.jobOf("beating"), "verify-heartbeat", `{"metadata":{"annotations":{"verify/heartbeat":"v1 9 1s"}}}`)
	p.await("the lease to end", func() bool { return strings.Contains(p.start("clean").exits(0).all(), "its heartbeat stopped") })
	p.wantNothingLeft()
}

func TestCleanRemovesOrphanedPods(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.script(graceful)
	job := p.killedRun("dead")
	p.check(p.client.BatchV1().Jobs(p.namespace).Delete(t.Context(), job.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}))
	p.await("the Job to go", func() bool { return len(p.objects()) == 1 })
	p.run(0, "clean").says("removed")
}

func TestPodsAreFreedFromAStoppedController(t *testing.T) {
	p := newSerialProject(t)
	var pid int
	must(fmt.Sscan(string(must(os.ReadFile(p.needsLocalNode()+"/controllers.pid"))), &pid))
	controllers := must(os.FindProcess(pid))
	p.script(graceful)
	r := p.start().awaits(`\[check\] up`)
	p.check(controllers.Signal(syscall.SIGSTOP))
	defer func() { p.check(controllers.Signal(syscall.SIGCONT)) }()
	r.signal(interrupt).finishes(130).says("waiting for the deletion of pod .*job-tracking").never("CLEAN-UP FAILED")
}
