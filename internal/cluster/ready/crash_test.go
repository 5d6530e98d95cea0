package ready

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/pkg/k8sjob"
)

func second(n int64) metav1.Time { return metav1.Unix(100_000+n, 0) }

func exited(code int32, started int64) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, StartedAt: second(started)}}
}

// podOf makes a pod of that controller, which was created at second 0 and is not ready.
func podOf(controller types.UID, changes ...func(*corev1.Pod)) *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyAlways}}
	pod.UID, pod.CreationTimestamp = "pod of "+controller, second(0)
	pod.OwnerReferences = []metav1.OwnerReference{{UID: controller, Controller: new(true)}}
	for _, change := range changes {
		change(pod)
	}
	return pod
}

func withStatus(status corev1.ContainerStatus) func(*corev1.Pod) {
	return func(pod *corev1.Pod) { pod.Status.ContainerStatuses = []corev1.ContainerStatus{status} }
}

func ofJob(pod *corev1.Pod) { pod.Spec.RestartPolicy = corev1.RestartPolicyNever }

func beingDeleted(pod *corev1.Pod) { pod.DeletionTimestamp = new(second(0)) }

func TestCrashesOf(t *testing.T) {
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	backingOff := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}
	after := func(state corev1.ContainerState, restarts int32) func(*corev1.Pod) {
		return withStatus(corev1.ContainerStatus{State: state, LastTerminationState: exited(1, 0), RestartCount: restarts})
	}
	initExit := func(code int32) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{State: exited(code, 0)}}
		}
	}
	failed := withStatus(corev1.ContainerStatus{State: exited(1, 0)})
	type seen struct{ isCrash, isDown, isFirst bool }
	for name, c := range map[string]struct {
		pod  *corev1.Pod
		want seen
	}{
		"running":               {podOf("a", withStatus(corev1.ContainerStatus{State: running})), seen{}},
		"just crashed":          {podOf("a", failed), seen{true, true, true}},
		"a server that exits 0": {podOf("a", withStatus(corev1.ContainerStatus{State: exited(0, 0)})), seen{true, true, true}},
		"restarted":             {podOf("a", after(running, 1)), seen{true, false, true}},
		"crashed again":         {podOf("a", after(exited(1, 0), 1)), seen{true, true, false}},
		"backing off":           {podOf("a", after(backingOff, 1)), seen{true, true, false}},
		"an init has completed": {podOf("a", initExit(0)), seen{}},
		"an init has failed":    {podOf("a", initExit(1)), seen{true, true, true}},
		"of a Job":              {podOf("a", failed, ofJob), seen{}},
		"being deleted":         {podOf("a", failed, beingDeleted), seen{}},
	} {
		var got seen
		for _, found := range crashesOf(c.pod) {
			got = seen{true, found.isDown(), found.isFirst()}
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestMayBeTooEarly(t *testing.T) {
	crashed := withStatus(corev1.ContainerStatus{State: exited(1, 60)})
	crashedEarlier := withStatus(corev1.ContainerStatus{State: exited(1, 5)})
	turned := func(status corev1.ConditionStatus, at int64) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status, LastTransitionTime: second(at)}}
		}
	}
	readyAt := func(at int64) func(*corev1.Pod) { return turned(corev1.ConditionTrue, at) }
	anHourOld := func(pod *corev1.Pod) { pod.CreationTimestamp = second(-3600) }
	completed := func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodSucceeded }
	ofTest := func(pod *corev1.Pod) { pod.Labels = map[string]string{k8sjob.ManagedByLabel: k8sjob.ManagedBy} }
	for name, c := range map[string]struct {
		others []*corev1.Pod
		want   bool
	}{
		"alone":                          {nil, false},
		"a database is starting":         {[]*corev1.Pod{podOf("db")}, true},
		"it became ready afterwards":     {[]*corev1.Pod{podOf("db", readyAt(65))}, true},
		"it had no route yet":            {[]*corev1.Pod{podOf("db", readyAt(59))}, true},
		"it was ready long before":       {[]*corev1.Pod{podOf("db", readyAt(10))}, false},
		"it has been stuck for an hour":  {[]*corev1.Pod{podOf("db", anHourOld)}, false},
		"a migration runs":               {[]*corev1.Pod{podOf("job", ofJob, readyAt(10))}, true},
		"it completed long before":       {[]*corev1.Pod{podOf("job", ofJob, completed, turned(corev1.ConditionFalse, 10))}, false},
		"a replica is starting":          {[]*corev1.Pod{podOf("web", func(pod *corev1.Pod) { pod.UID = "another" })}, false},
		"an old pod is stopping":         {[]*corev1.Pod{podOf("old", beingDeleted)}, false},
		"a test runs":                    {[]*corev1.Pod{podOf("test", ofJob, ofTest)}, false},
		"a worker has the same bug":      {[]*corev1.Pod{podOf("worker", crashed)}, false},
		"an API waits for its database":  {[]*corev1.Pod{podOf("api", crashedEarlier), podOf("db", readyAt(10))}, true},
		"an API crashes with a database": {[]*corev1.Pod{podOf("api", crashed), podOf("db", readyAt(10))}, false},
	} {
		own := podOf("web", crashed)
		if got := crashesOf(own)[0].mayBeTooEarly(append(c.others, own), 2*time.Second); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
