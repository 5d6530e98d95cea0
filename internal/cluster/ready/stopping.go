package ready

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/result"
)

// stopTime is how long a pod may take to stop before the user is told why. A kubelet needs up to a second to report that it has.
const stopTime = 3 * time.Second

// SlowStops tells the user why a wait sits out a grace period. Its zero value is ready.
type SlowStops struct {
	// firstSeen is on this machine's clock, which a pod's own times may not agree with.
	firstSeen map[types.UID]time.Time
	told      map[string]bool
}

// NoteRollout is Note for the pods of a Deployment, StatefulSet or DaemonSet that is not ready. It passes over other kinds.
func (s *SlowStops) NoteRollout(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) {
	if !r.RollsOut() {
		return
	}
	// Without the right to list them, there is just less to tell.
	pods, _ := c.Selected(ctx, r, object)
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil })
	if len(pods) > 0 {
		controllers, _ := c.Controllers(ctx, r, object, false)
		pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return !objects.IsOwnedBy(pod, controllers) })
		s.Note(time.Now(), c.Sink, r.String(), pods...)
	}
}

// Note takes the pods that the named workload is waiting to be rid of. It warns once of each workload.
func (s *SlowStops) Note(now time.Time, sink result.Sink, name string, pods ...*corev1.Pod) {
	if s.told == nil {
		s.firstSeen, s.told = map[types.UID]time.Time{}, map[string]bool{}
	}
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil || s.told[name] {
			continue
		}
		if _, isKnown := s.firstSeen[pod.UID]; !isKnown {
			s.firstSeen[pod.UID] = now
		}
		if why := whyStillRunning(pod); why != "" && now.Sub(s.firstSeen[pod.UID]) >= stopTime {
			s.told[name] = true
			sink.Warnf("%s: %s", name, why)
		}
	}
}

// whyStillRunning is given a pod that is being deleted. It is empty if there is no grace period worth a word.
func whyStillRunning(pod *corev1.Pod) string {
	grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second
	at := slices.IndexFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil })
	if at < 0 || grace <= stopTime {
		return ""
	}
	name := pod.Status.ContainerStatuses[at].Name
	wait := fmt.Sprintf("waiting up to %s for the old pod %s, which could still answer", grace, pod.Name)
	hasPreStop := func(c corev1.Container) bool {
		return c.Name == name && c.Lifecycle != nil && c.Lifecycle.PreStop != nil
	}
	if slices.ContainsFunc(pod.Spec.Containers, hasPreStop) {
		return fmt.Sprintf("%s: container %q is in its preStop hook, or ignores SIGTERM; "+
			"shorten the hook, have the process exit on SIGTERM, or lower terminationGracePeriodSeconds", wait, name)
	}
	return fmt.Sprintf("%s: container %q ignores SIGTERM, as PID 1 does unless it has a handler, or is slow to exit; "+
		"have it exit on SIGTERM, start it under an init such as tini, or lower terminationGracePeriodSeconds", wait, name)
}
