package ready

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// recentLines is how many of each container's are shown. Many containers share allLines, down to fewestLines each,
	// so that the output of the test that failed stays close by.
	recentLines, allLines, fewestLines = 40, 60, 5
	// shownPods is how many of a workload's pods have their output shown.
	shownPods = 5
	// The same for reports, which take what the node has of each log.
	attachedPods = 20
	attachLimit  = 30 * time.Second
)

// lastLines is the output of the first container of the pod, which may be nil, that is in trouble and has any.
func lastLines(ctx context.Context, c objects.Client, pod *corev1.Pod, count int64) []string {
	if pod == nil {
		return nil
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		for _, previous := range []bool{false, true} {
			if !status.Ready {
				if found := podlog.Tail(ctx, c.Typed, pod, status.Name, previous, count); len(found) > 0 {
					return found
				}
			}
		}
	}
	return nil
}

// HasPods reports whether the kind is a workload or a Service.
func HasPods(r objects.Ref) bool { return r.IsWorkload() || r.Is("", "Service") }

// podsBehind lists up to most pods of each workload among refs, and of each Service, and gives those objects too.
func podsBehind(ctx context.Context, c objects.Client, refs []objects.Ref, most int) (pods []*corev1.Pod, owners []manifest.Object) {
	// Workloads first, so that a pod is shown under its own.
	for _, workloads := range []bool{true, false} {
		for _, r := range refs {
			if !HasPods(r) || r.IsWorkload() != workloads {
				continue
			}
			found, _ := c.Find(ctx, r) // what cannot be read cannot be shown
			for _, object := range found {
				selected, _ := c.Selected(ctx, r.One(object), object)
				for _, pod := range selected[:min(len(selected), most)] {
					if !slices.ContainsFunc(pods, func(other *corev1.Pod) bool { return other.UID == pod.UID }) {
						pods = append(pods, pod)
					}
				}
			}
			owners = append(owners, found...)
		}
	}
	return pods, owners
}

// Show sends the recent output and the Warning events of the workloads among refs, and of those behind its Services.
// The heading comes first, if there is anything to show.
func Show(ctx context.Context, c objects.Client, refs []objects.Ref, heading string) {
	sink := c.Sink
	showHeading := sync.OnceFunc(func() { sink.Progressf("%s", heading) })
	c.Sink = func(event result.Event) {
		showHeading()
		sink(event)
	}

	subjectsIn := map[string][]types.UID{}
	pods, owners := podsBehind(ctx, c, refs, shownPods)
	containers := 0
	for _, pod := range pods {
		containers += len(pod.Status.ContainerStatuses)
	}
	for _, pod := range pods {
		subjectsIn[pod.Namespace] = append(subjectsIn[pod.Namespace], pod.UID)
		showPod(ctx, c, pod, min(max(allLines/max(containers, 1), fewestLines), recentLines))
	}
	for _, owner := range owners {
		subjectsIn[owner.GetNamespace()] = append(subjectsIn[owner.GetNamespace()], owner.GetUID())
	}
	for namespace, subjects := range subjectsIn {
		for _, event := range c.Events(ctx, namespace, subjects...) {
			isNoise := slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return diag.IsStartupNoise(pod, event) })
			if event.Type == corev1.EventTypeWarning && !isNoise {
				c.Sink.Warnf("%s/%s: %s: %s", strings.ToLower(event.InvolvedObject.Kind), event.InvolvedObject.Name, event.Reason, event.Message)
			}
		}
	}
}

func showPod(ctx context.Context, c objects.Client, pod *corev1.Pod, count int) {
	for _, status := range pod.Status.ContainerStatuses {
		for _, previous := range []bool{true, false} {
			if previous && (status.RestartCount == 0 || status.State.Running == nil) {
				continue
			}
			source := labelOf(pod, status.Name)
			if previous {
				source += " before its restart"
			}
			// That many were read of a crash, so that the two can be compared.
			output := podlog.Tail(ctx, c.Typed, pod, status.Name, previous, recentLines)
			hasCrashed := previous || status.State.Running == nil
			if hasCrashed && c.Crashes.HasOutput(strings.Join(output, "\n")) {
				continue
			}
			for _, line := range output[max(len(output)-count, 0):] {
				c.Sink(result.Event{Kind: result.ApplicationLog, Source: source, Text: line})
			}
		}
	}
}

// labelOf is the source of a container's lines.
func labelOf(pod *corev1.Pod, container string) string {
	if len(pod.Status.ContainerStatuses) == 1 && pod.Status.ContainerStatuses[0].Name == container {
		return "pod/" + pod.Name
	}
	return "pod/" + pod.Name + "/" + container
}

// Attach sends the whole logs of the same pods, for reports.
func Attach(ctx context.Context, c objects.Client, refs []objects.Ref) {
	ctx, cancel := context.WithTimeout(ctx, attachLimit)
	defer cancel()
	pods, _ := podsBehind(ctx, c, refs, attachedPods)
	for _, pod := range pods {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if status.LastTerminationState.Terminated != nil && status.State.Waiting == nil {
				attach(ctx, c, pod, corev1.PodLogOptions{Container: status.Name, Previous: true}, ".previous.log")
			}
			if status.State.Waiting == nil || status.RestartCount > 0 {
				attach(ctx, c, pod, corev1.PodLogOptions{Container: status.Name}, ".log")
			}
		}
	}
}

func attach(ctx context.Context, c objects.Client, pod *corev1.Pod, options corev1.PodLogOptions, suffix string) {
	file := result.ApplicationFolder + pod.Name + "." + options.Container + suffix
	output := lines.New(func(text string, partial bool) {
		c.Sink(result.Event{Kind: result.Attachment, Source: file, Text: text, Partial: partial})
	})
	stream, err := c.Typed.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &options).Stream(ctx)
	if err == nil {
		_, err = io.Copy(output, stream)
		_ = stream.Close()
	}
	output.Flush()
	if err != nil {
		c.Sink.Warnf("the report may lack lines of container %q of pod %s: %v", options.Container, pod.Name, err)
	}
}
