//go:build integration

package integration

import (
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The cluster is no OpenShift, so the test writes the annotation that it would.
func TestTheUserComesFromOpenShiftsRange(t *testing.T) {
	p := newProject(t)
	p.kubectl("annotate", "namespace", p.namespace, "openshift.io/sa.scc.uid-range=1000620000/10000")
	p.tests(entry("made-up", "id -u", "podSecurity: restricted") +
		entry("own", "id -u", "podSecurity: restricted", "pod: {securityContext: {runAsUser: 65532}}") +
		"setup: [{run: {name: step, kind: Job, image: 'busybox:1.35', podSecurity: restricted, " +
		"command: [sh, -c, 'id -u | grep -x 1000620000']}}]")
	p.run(0).prints("made-up", "1000620000").prints("own", "65532")
}

func TestARestrictedTestNeedsNoRightOnItsNamespace(t *testing.T) {
	p := newProject(t)
	p.grant(plainRole)
	p.script("id -u", "podSecurity: restricted")
	p.run(0).prints("check", "65532").never("warning")
}

func TestTestsWaitForTheRouteDelay(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", ""))
	p.hosts(rawApp)
	run := p.start("run", "--route-delay=1h").awaits(`waiting (1h|59m).* for the nodes' routes`)
	run.signal(syscall.SIGTERM).finishes(143).never(`\[check\] up`)
}

// Karpenter drops the Events beyond its tenth. The test records one, for one of two pods.
func TestOneNominationCoversTheRunsOtherPods(t *testing.T) {
	p := newProject(t)
	const elsewhere = "pod: {nodeSelector: {pool: new}}"
	p.tests(entry("first", "true", elsewhere) + entry("second", "true", elsewhere))
	run := p.start().awaits("first.*waiting: the pod is unschedulable").awaits("second.*waiting: the pod is unschedulable")
	pod := p.pods()[0]
	must(p.client.CoreV1().Events(p.namespace).Create(t.Context(), &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: "nominated"}, Reason: "Nominated", Message: "Pod should schedule on: nodeclaim/new",
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: p.namespace, Name: pod.Name, UID: pod.UID},
		LastTimestamp:  metav1.Now(),
	}, metav1.CreateOptions{}))
	run.awaits("first.*the autoscaler is adding a node").awaits("second.*the autoscaler is adding a node")
	run.signal(syscall.SIGTERM).finishes(143)
}
