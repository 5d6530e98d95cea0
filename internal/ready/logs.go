package ready

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/kube"
	"github.com/verify/verify/internal/lines"
	"github.com/verify/verify/internal/objects"
	"github.com/verify/verify/pkg/result"
)

const (
	recentLines = 40
	recentBytes = 64 << 10
	// shownPods is how many of a workload's pods have their output shown.
	shownPods = 5
)

// tail is the end of a container's log, or of its previous run's. It is empty if that cannot be read.
func tail(ctx context.Context, c objects.Client, pod *corev1.Pod, container string, previous bool, count int64) []string {
	var tail []string
	output := lines.New(func(text string, _ bool) { tail = append(tail, text) })
	text, err := kube.Fetch(ctx, kube.Retry{}, func(ctx context.Context) ([]byte, error) {
		options := &corev1.PodLogOptions{Container: container, Previous: previous, TailLines: &count, LimitBytes: new(int64(recentBytes))}
		return c.Typed.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	})
	if err == nil && !strings.HasPrefix(string(text), "unable to retrieve container logs") {
		_, _ = output.Write(text)
	}
	output.Flush()
	return tail
}

// lastLines is the output of the first container of the pod, which may be nil, that is in trouble and has any.
func lastLines(ctx context.Context, c objects.Client, pod *corev1.Pod, count int64) []string {
	if pod == nil {
		return nil
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		for _, previous := range []bool{false, true} {
			if !status.Ready {
				if found := tail(ctx, c, pod, status.Name, previous, count); len(found) > 0 {
					return found
				}
			}
		}
	}
	return nil
}

// Show sends the recent output and the Warning events of the workloads among refs, and of those behind its Services.
func Show(ctx context.Context, c objects.Client, refs []objects.Ref) {
	subjects, namespaces := map[types.UID]bool{}, map[string]bool{}
	// Workloads first, so that a pod is shown under its own.
	for _, services := range []bool{false, true} {
		for _, r := range refs {
			if !r.IsWorkload() && !r.Is("", "Service") || r.Is("", "Service") != services {
				continue
			}
			found, _ := c.Find(ctx, r) // what cannot be read cannot be shown
			for _, object := range found {
				pods, _ := c.Selected(ctx, r.One(object), object)
				for _, pod := range pods[:min(len(pods), shownPods)] {
					if !subjects[pod.UID] {
						showPod(ctx, c, pod)
					}
					subjects[pod.UID] = true
				}
				subjects[object.GetUID()], namespaces[r.Namespace] = true, true
			}
		}
	}
	for namespace := range namespaces {
		for _, event := range c.Events(ctx, namespace) {
			if event.Type == corev1.EventTypeWarning && subjects[event.InvolvedObject.UID] {
				c.Sink.Warnf("%s/%s: %s: %s", strings.ToLower(event.InvolvedObject.Kind), event.InvolvedObject.Name, event.Reason, event.Message)
			}
		}
	}
}

func showPod(ctx context.Context, c objects.Client, pod *corev1.Pod) {
	for _, status := range pod.Status.ContainerStatuses {
		label := "pod/" + pod.Name
		if len(pod.Status.ContainerStatuses) > 1 {
			label += "/" + status.Name
		}
		for _, previous := range []bool{true, false} {
			if previous && (status.RestartCount == 0 || status.State.Running == nil) {
				continue
			}
			for _, line := range tail(ctx, c, pod, status.Name, previous, recentLines) {
				c.Sink(result.Event{Kind: result.Log, Source: label + map[bool]string{true: " before its restart"}[previous], Text: line})
			}
		}
	}
}
