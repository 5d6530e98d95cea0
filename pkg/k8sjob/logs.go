package k8sjob

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// logGrace is how long logs may still be read after a cancellation.
const logGrace = 2 * time.Second

// logSet reads the logs of all of a Job's containers.
type logSet struct {
	run *jobRun
	// start runs a reader until the set is closed.
	start   func(*logReader, <-chan struct{})
	stop    context.CancelFunc
	readers map[logKey]*logReader
}

type logReader struct {
	*podlog.Follower
	// tail is set before done is closed.
	tail []string
	done chan struct{}
}

func newLogSet(runCtx context.Context, run *jobRun) *logSet {
	ctx, stop := patience.Outliving(runCtx, logGrace, logGrace)
	return &logSet{
		run: run, readers: map[logKey]*logReader{}, stop: stop,
		start: func(reader *logReader, after <-chan struct{}) {
			defer close(reader.done)
			if after != nil {
				<-after
			}
			safe.Func(ctx, func() { reader.tail = reader.Run(ctx) })()
		},
	}
}

// sync starts to read each container that has run, and tells the readers what has become of theirs.
func (s *logSet) sync(v view) { s.update(v, false) }

func (s *logSet) update(v view, final bool) {
	submitted := containerNames(&s.run.submitted.Spec.Template.Spec)
	if _, _, hasHelper := s.run.plan.Ships(); hasHelper {
		submitted = submitted[:len(submitted)-1]
	}
	for ordinal, p := range v.pods {
		pod := p.latest
		// An init container's lines come before those of the containers that waited for it.
		var after <-chan struct{}
		for i, container := range allContainers(&pod.Spec) {
			key, status := logKey{pod.UID, container.Name}, statusOf(pod, container.Name)
			restartable := pod.Spec.RestartPolicy != corev1.RestartPolicyNever || container.RestartPolicy != nil
			// What a webhook injected is shown only if it is to blame.
			wanted := slices.Contains(submitted, container.Name) || container.Name == failedContainer(pod, v.deciding)
			reader, known := s.readers[key]
			if !known && (!wanted || !hasRun(status)) {
				continue
			}
			if !known {
				reader = s.newReader(pod, container.Name, instance(v, pod, ordinal), restartable)
			}
			exit := status.State.Terminated
			exitedForGood := exit != nil && (!restartable || exit.ExitCode == 0 && !isNativeSidecar(*container))
			reader.Update(podlog.State{
				Running: status.State.Running != nil, Restarts: status.RestartCount, Final: final || p.gone || isOver(pod) || exitedForGood,
			})
			if !known {
				s.readers[key] = reader
				go s.start(reader, after)
			}
			if i < len(pod.Spec.InitContainers) && exitedForGood {
				after = reader.done
			}
		}
	}
}

// instance tells apart pods that may run at the same time.
func instance(v view, pod *corev1.Pod, ordinal int) string {
	if index := completionIndex(pod); index != "" {
		return index
	}
	if ptr.Deref(v.job.Spec.Parallelism, 1) > 1 {
		return strconv.Itoa(ordinal)
	}
	return ""
}

func (s *logSet) newReader(pod *corev1.Pod, container, instance string, restartable bool) *logReader {
	run, pods, name := s.run, s.run.client.CoreV1().Pods(pod.Namespace), pod.Name
	return &logReader{done: make(chan struct{}), Follower: podlog.New(podlog.Options{
		Open: func(ctx context.Context, options corev1.PodLogOptions) (io.ReadCloser, error) {
			options.Container = container
			return pods.GetLogs(name, &options).Stream(ctx)
		},
		Restartable: restartable, Streams: run.logStreams, Patience: run.options.Patience,
		Emit: func(text string, partial bool) {
			run.sink(result.Event{Kind: result.Log, Source: container, Instance: instance, Text: text, Partial: partial})
		},
		Warn: func(phrase string) { run.sink.Warnf("the log of container %q %s", container, phrase) },
	})}
}

// finish reads every log to its present end, and returns the last lines of each.
func (s *logSet) finish(v view) map[logKey][]string {
	s.update(v, true)
	tails := make(map[logKey][]string, len(s.readers))
	for key, reader := range s.readers {
		<-reader.done
		tails[key] = reader.tail
	}
	return tails
}

// close stops all reading, and returns when no more lines will be sent.
func (s *logSet) close() {
	s.stop()
	for _, reader := range s.readers {
		<-reader.done
	}
}
