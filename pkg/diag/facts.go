package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Facts is what is known of a pod and its Job. Fields may be left empty where
// a function does not ask for them.
type Facts struct {
	Job *batchv1.Job
	Pod *corev1.Pod
	// Events may include those of other objects, which are passed over.
	Events []*corev1.Event
	// Warnings are what the API server said when it accepted the Job.
	Warnings []string
	// Main names the containers whose exit ends the test.
	Main []string
	// Siblings tells queueing behind the caller's own work from being stuck.
	Siblings Siblings
}

// Siblings says how far the caller's other Jobs have got. What they hold will be freed.
type Siblings struct {
	// HaveJobs: another Job exists.
	HaveJobs bool
	// HavePods: another pod exists.
	HavePods bool
	// HaveNodes: another pod has been taken up by a node.
	HaveNodes bool
	// AwaitNewNode: another pod is waiting for a node that Karpenter is adding.
	AwaitNewNode bool
}

// container joins a container's spec and status.
type container struct {
	corev1.ContainerStatus
	spec corev1.Container
	init bool
}

func (c container) String() string {
	if c.init {
		return fmt.Sprintf("init container %q", c.Name)
	}
	return fmt.Sprintf("container %q", c.Name)
}

func (c container) waiting() corev1.ContainerStateWaiting {
	if c.State.Waiting == nil {
		return corev1.ContainerStateWaiting{}
	}
	return *c.State.Waiting
}

func containersOf(pod *corev1.Pod) []container {
	var all []container
	join := func(specs []corev1.Container, statuses []corev1.ContainerStatus, init bool) {
		for _, spec := range specs {
			c := container{ContainerStatus: corev1.ContainerStatus{Name: spec.Name}, spec: spec, init: init}
			if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == spec.Name }); i >= 0 {
				c.ContainerStatus = statuses[i]
			}
			all = append(all, c)
		}
	}
	join(pod.Spec.InitContainers, pod.Status.InitContainerStatuses, true)
	join(pod.Spec.Containers, pod.Status.ContainerStatuses, false)
	return all
}

func podCondition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// events are in order of their last occurrence.
type events []*corev1.Event

func (f Facts) podEvents() events {
	if f.Pod == nil {
		return nil
	}
	return f.eventsOf(f.Pod.UID)
}

func (f Facts) jobEvents() events {
	if f.Job == nil {
		return nil
	}
	return f.eventsOf(f.Job.UID)
}

func (f Facts) eventsOf(uid types.UID) events {
	return events(f.Events).where(func(e *corev1.Event) bool { return e.InvolvedObject.UID == uid }).sorted()
}

func (list events) where(keep func(*corev1.Event) bool) events {
	var kept events
	for _, event := range list {
		if keep(event) {
			kept = append(kept, event)
		}
	}
	return kept
}

// sorted breaks ties of the one-second timestamps by the order in which the server stored the events.
func (list events) sorted() events {
	slices.SortStableFunc(list, func(a, b *corev1.Event) int {
		return cmp.Or(lastSeen(a).Compare(lastSeen(b)),
			cmp.Compare(len(a.ResourceVersion), len(b.ResourceVersion)), cmp.Compare(a.ResourceVersion, b.ResourceVersion))
	})
	return list
}

func lastSeen(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	}
	return event.EventTime.Time
}

func (list events) with(reasons ...string) events {
	return list.where(func(e *corev1.Event) bool { return slices.Contains(reasons, e.Reason) })
}

func (list events) saying(parts ...string) events {
	return list.where(func(e *corev1.Event) bool { return containsAny(e.Message, parts...) })
}

func (list events) about(c container) events {
	return list.where(func(e *corev1.Event) bool { return strings.HasSuffix(e.InvolvedObject.FieldPath, "{"+c.Name+"}") })
}

// reason and message are those of the latest event, or empty.
func (list events) reason() string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1].Reason
}

func (list events) message() string {
	if len(list) == 0 {
		return ""
	}
	return strings.TrimPrefix(list[len(list)-1].Message, "(combined from similar events): ")
}

// warnings quotes the latest Warning events.
func (list events) warnings() []string {
	const most = 5
	list = list.where(func(e *corev1.Event) bool { return e.Type == corev1.EventTypeWarning })
	var lines []string
	for _, event := range list[max(len(list)-most, 0):] {
		lines = append(lines, event.Reason+": "+event.Message)
	}
	return lines
}
