package ready

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// crash is the latest exit of a container that is meant to keep running, or the failure of an init container before it.
type crash struct {
	pod    *corev1.Pod
	status corev1.ContainerStatus
	exit   *corev1.ContainerStateTerminated
}

// isDown reports whether the container has not been restarted yet.
func (c crash) isDown() bool {
	return c.status.State.Terminated == c.exit || c.status.State.Waiting != nil
}

// isFirst reports whether the container had not crashed before.
func (c crash) isFirst() bool {
	return c.status.RestartCount == 0 || c.status.RestartCount == 1 && !c.isDown()
}

// crashesOf passes over the pods that are meant to end: those of Jobs, and those that are being deleted.
func crashesOf(pods ...*corev1.Pod) []crash {
	var crashes []crash
	for _, pod := range pods {
		if pod.Spec.RestartPolicy != corev1.RestartPolicyAlways || pod.DeletionTimestamp != nil || hasEnded(pod) {
			continue
		}
		for i, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			isInit := i < len(pod.Status.InitContainerStatuses)
			for _, exit := range []*corev1.ContainerStateTerminated{status.State.Terminated, status.LastTerminationState.Terminated} {
				if exit != nil && (exit.ExitCode != 0 || !isInit) {
					crashes = append(crashes, crash{pod, status, exit})
					break
				}
			}
		}
	}
	return crashes
}

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// output asks for the run that crashed. The kubelet may have restarted the container since its status was read.
func (c crash) output(ctx context.Context, client objects.Client) []string {
	isPrevious := c.status.State.Terminated != c.exit
	if c.isFirst() {
		isPrevious = true // the first run is either the previous one, or there is no previous one
	}
	if lines := podlog.Tail(ctx, client.Typed, c.pod, c.status.Name, isPrevious, recentLines); len(lines) > 0 || !c.isDown() {
		return lines
	}
	return podlog.Tail(ctx, client.Typed, c.pod, c.status.Name, !isPrevious, recentLines)
}

// AwaitsRestart reports whether a container of the pods has crashed, and does not run again yet.
func AwaitsRestart(pods []*corev1.Pod) bool {
	return slices.ContainsFunc(crashesOf(pods...), crash.isDown)
}

// ShowCrashes prints the output of each container of the pods at its first crash.
func ShowCrashes(ctx context.Context, c objects.Client, pods []*corev1.Pod) {
	for _, found := range crashesOf(pods...) {
		isOver := !found.isDown() && found.exit.FinishedAt.Add(clockMargin).Before(c.Crashes.Since)
		if isOver || c.OnCrash.IsTailed || !c.Crashes.AddContainer(found.pod.UID, found.status.Name) {
			continue
		}
		lines := found.output(ctx, c)
		if len(lines) == 0 || !c.Crashes.AddOutput(strings.Join(lines, "\n")) {
			continue
		}
		c.Sink.Progressf("container %q of pod %s exited with code %d; this is its output",
			found.status.Name, found.pod.Name, found.exit.ExitCode)
		for _, line := range lines {
			c.Sink(result.Event{Kind: result.ApplicationLog, Source: labelOf(found.pod, found.status.Name), Text: line})
		}
	}
}

// JudgeCrashes returns an error if the command gives up at a crash of one of the pods, which are those of the named workload.
// Otherwise it shows the crashes.
func JudgeCrashes(ctx context.Context, c objects.Client, name string, pods []*corev1.Pod) error {
	fatal, err := fatalCrash(ctx, c, pods)
	if err != nil {
		return err
	}
	if fatal == nil {
		ShowCrashes(ctx, c, pods)
		return nil
	}
	lines := fatal.output(ctx, c)
	c.Crashes.AddContainer(fatal.pod.UID, fatal.status.Name) // the verdict shows it
	facts := diag.Facts{Pod: fatal.pod, Events: c.Events(ctx, fatal.pod.Namespace, fatal.pod.UID)}
	exit, _ := diag.ExitOf(facts, fatal.status.Name, lines) // a crash is an exit
	diagnosis := diag.Crashed(exit)
	diagnosis.Cause = fmt.Sprintf("%s: %s", name, diagnosis.Cause)
	return &fault.Error{Diagnosis: diagnosis, LastLines: lines}
}

// fatalCrash is nil if there is none.
func fatalCrash(ctx context.Context, c objects.Client, pods []*corev1.Pod) (*crash, error) {
	if !c.OnCrash.EndsWait {
		return nil, nil
	}
	for _, found := range crashesOf(pods...) {
		if !found.isDown() || c.OnCrash.ForgivesOne && found.isFirst() {
			continue
		}
		neighbours, err := c.PodsIn(ctx, found.pod.Namespace)
		if err != nil {
			return nil, err
		}
		if !found.mayBeTooEarly(neighbours, c.RouteDelay+time.Second) {
			return &found, nil
		}
	}
	return nil, nil
}
