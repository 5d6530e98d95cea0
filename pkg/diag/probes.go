package diag

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// firstProbeMargin allows for a busy kubelet, and for times that are whole seconds.
const firstProbeMargin = 2 * time.Second

// IsStartupNoise reports whether the Event is of a readiness or startup probe that failed only until the pod had started.
// Most do, so it explains nothing that happens later.
func IsStartupNoise(pod *corev1.Pod, event *corev1.Event) bool {
	if event.Reason != "Unhealthy" || event.InvolvedObject.UID != pod.UID {
		return false
	}
	all := containersOf(pod)
	at := slices.IndexFunc(all, func(c container) bool { return len(events{event}.about(c)) > 0 })
	if at < 0 {
		return false
	}
	c, ready := all[at], podCondition(pod, corev1.PodReady)
	var probe *corev1.Probe
	switch {
	case strings.Contains(event.Message, "Readiness probe"):
		probe = c.spec.ReadinessProbe
	case strings.Contains(event.Message, "Startup probe"):
		probe = c.spec.StartupProbe
	}
	if probe == nil {
		return false
	}
	if ready.Status != corev1.ConditionTrue {
		// A probe that has made the pod unready, or has kept it so, was failing at the time.
		return lastSeen(event).Add(firstProbeMargin).Before(ready.LastTransitionTime.Time)
	}
	// A probe that began to fail later has made a pod unready that was ready before.
	firstProbe := time.Duration(probe.InitialDelaySeconds+probe.PeriodSeconds+probe.TimeoutSeconds)*time.Second + firstProbeMargin
	beganAtStart := c.State.Running != nil && !event.FirstTimestamp.After(c.State.Running.StartedAt.Add(firstProbe))
	return beganAtStart && !lastSeen(event).After(ready.LastTransitionTime.Add(firstProbeMargin))
}

// podWarnings quotes the pod's latest Warning events, without the noise of its start.
func (f Facts) podWarnings() []string {
	return f.podEvents().where(func(event *corev1.Event) bool { return !IsStartupNoise(f.Pod, event) }).warnings()
}

// failingProbe quotes the latest failure of a probe in the container's current run. It is empty if there is none.
func (f Facts) failingProbe(c container) string {
	if c.State.Running == nil {
		return ""
	}
	hasStarted := c.Started != nil && *c.Started
	return f.podEvents().about(c).with("Unhealthy").where(func(event *corev1.Event) bool {
		hasPassedSince := hasStarted && strings.Contains(event.Message, "Startup probe")
		isOfEarlierRun := c.RestartCount > 0 && lastSeen(event).Before(c.State.Running.StartedAt.Time)
		return !hasPassedSince && !isOfEarlierRun
	}).message()
}
