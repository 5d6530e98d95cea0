package diag_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/pkg/diag"
)

func second(n int64) metav1.Time { return metav1.Unix(100_000+n, 0) }

// probedPod has a container that started at second 0, and a condition Ready that last changed at since.
func probedPod(ready corev1.ConditionStatus, since int64) *corev1.Pod {
	probe := &corev1.Probe{PeriodSeconds: 1, TimeoutSeconds: 1}
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node", RestartPolicy: corev1.RestartPolicyAlways}}
	pod.Spec.Containers = []corev1.Container{{Name: "c", ReadinessProbe: probe, StartupProbe: probe, LivenessProbe: probe}}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: second(since)}}
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: second(0)}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "c", State: running}}
	return pod
}

func containerEvent(reason, message string, first, last int64) *corev1.Event {
	return &corev1.Event{
		Reason: reason, Message: message, FirstTimestamp: second(first), LastTimestamp: second(last),
		InvolvedObject: corev1.ObjectReference{FieldPath: "spec.containers{c}"},
	}
}

func TestIsStartupNoise(t *testing.T) {
	for name, c := range map[string]struct {
		pod         *corev1.Pod
		probe       string
		first, last int64
		want        bool
	}{
		"until it was ready":       {probedPod("True", 5), "Readiness", 1, 4, true},
		"a startup probe":          {probedPod("True", 5), "Startup", 1, 4, true},
		"long before a crash":      {probedPod("False", 60), "Readiness", 1, 4, true},
		"it has never been ready":  {probedPod("False", 0), "Readiness", 1, 4, false},
		"it has made it unready":   {probedPod("False", 60), "Readiness", 1, 60, false},
		"it was unready meanwhile": {probedPod("True", 60), "Readiness", 50, 59, false},
		"again since it is ready":  {probedPod("True", 5), "Readiness", 1, 30, false},
		"a liveness probe":         {probedPod("True", 5), "Liveness", 1, 4, false},
	} {
		if got := diag.IsStartupNoise(c.pod, containerEvent("Unhealthy", c.probe+" probe failed", c.first, c.last)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestOnlyAProbeThatFailsNowIsBlamed(t *testing.T) {
	for name, c := range map[string]struct {
		probe      string
		at         int64
		hasStarted bool
		want       bool
	}{
		"in this run":                     {"Readiness", 3, true, true},
		"in the run before":               {"Readiness", -3, true, false},
		"a startup probe":                 {"Startup", 3, false, true},
		"a startup probe that has passed": {"Startup", 3, true, false},
	} {
		pod := probedPod("False", 0)
		pod.Status.ContainerStatuses[0].Started, pod.Status.ContainerStatuses[0].RestartCount = &c.hasStarted, 1
		facts := diag.Facts{Pod: pod, Events: []*corev1.Event{containerEvent("Unhealthy", c.probe+" probe failed", c.at, c.at)}}
		if got := diag.ProbeFailing(diag.Blocked(facts)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAPodThatIsStillStartingCitesNoReadinessProbe(t *testing.T) {
	pod := probedPod("False", 0)
	pod.Status.Phase, pod.Status.StartTime = corev1.PodPending, new(second(0))
	pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}}
	events := []*corev1.Event{containerEvent("Unhealthy", "Readiness probe failed: refused", 1, 1), containerEvent("Odd", "trouble", 1, 1)}
	for _, event := range events {
		event.Type = corev1.EventTypeWarning
	}
	got := diag.Blocked(diag.Facts{Pod: pod, Events: events})
	if got.Code != "starting" || !slices.Equal(got.Evidence, []string{"Odd: trouble"}) {
		t.Errorf("got %+v", got)
	}
}

func TestAServersExitIsBlamedOnAProbeOnlyIfTheKubeletSaysSo(t *testing.T) {
	for kill, want := range map[string]string{
		"Container c failed startup probe, will be restarted": "probe-killed",
		"Stopping container c":                                "exit-code",
	} {
		pod := probedPod("False", 0)
		pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
		events := []*corev1.Event{containerEvent("Unhealthy", "Startup probe failed", 1, 2), containerEvent("Killing", kill, 9, 9)}
		exit, _ := diag.ExitOf(diag.Facts{Pod: pod, Events: events}, "c", nil)
		if got := diag.Judge(exit).Diagnosis.Code; got != want {
			t.Errorf("%s: got %s, want %s", kill, got, want)
		}
	}
}
