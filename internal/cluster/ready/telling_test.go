package ready

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

func TestSlowStops(t *testing.T) {
	runs := withStatus(corev1.ContainerStatus{Name: "c", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}})
	grace := func(seconds int64) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.DeletionGracePeriodSeconds = &seconds }
	}
	preStop := func(pod *corev1.Pod) {
		pod.Spec.Containers = []corev1.Container{{Name: "c", Lifecycle: &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{}}}}
	}
	for name, c := range map[string]struct {
		pod     *corev1.Pod
		seconds int64
		want    string
	}{
		"it ignores the signal": {podOf("a", runs, beingDeleted, grace(30)), 10, `container "c" ignores SIGTERM`},
		"it has a hook":         {podOf("a", runs, beingDeleted, grace(30), preStop), 10, "preStop"},
		"it has just been told": {podOf("a", runs, beingDeleted, grace(30)), 2, ""},
		"it has stopped":        {podOf("a", beingDeleted, grace(30)), 10, ""},
		"its grace is short":    {podOf("a", runs, beingDeleted, grace(1)), 10, ""},
		"it is not deleted":     {podOf("a", runs), 10, ""},
	} {
		var stops SlowStops
		var told []string
		for at := range c.seconds + 1 {
			stops.Note(second(at).Time, func(e result.Event) { told = append(told, e.Text) }, "deployment/web", c.pod)
		}
		if len(told) != min(len(c.want), 1) || !strings.Contains(strings.Join(told, ""), c.want) {
			t.Errorf("%s: got %q", name, told)
		}
	}
}

func TestAWaiterKeepsQuietAboutANormalStart(t *testing.T) {
	for _, c := range []struct {
		code     string
		seconds  int64
		wantTold int
		givesUp  bool
	}{
		{"probe-failing", 10, 0, false},
		{"probe-failing", 20, 1, false},
		{"probe-failing", 60, 1, true},
		{"crash-loop", 0, 1, false},
	} {
		told, givesUp := 0, false
		waiter := NewWaiter(time.Minute, func(result.Event) { told++ })
		for at := range c.seconds + 1 {
			givesUp = waiter.Check(second(at).Time, &result.Diagnosis{Code: c.code, State: result.MayHeal})
		}
		if told != c.wantTold || givesUp != c.givesUp {
			t.Errorf("%+v: told %d times, and giving up is %v", c, told, givesUp)
		}
	}
}
