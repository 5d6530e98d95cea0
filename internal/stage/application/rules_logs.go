package application

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/safe"
)

const (
	// mostMatches is how many forbidden lines are quoted.
	mostMatches = 10
	// mostStreams leaves most of a node's inotify instances to the tests.
	mostStreams = 24
)

// logScan looks for forbidden lines. It reads each log once the tests have ended. It also follows them while the tests run,
// since a pod that is deleted takes its log with it.
type logScan struct {
	patterns []*regexp.Regexp
	// before has the time of each container's last line from before the tests. That is the node's own, so no clocks are compared.
	before map[containerID]time.Time

	ctx       context.Context
	stop      context.CancelFunc
	following sync.WaitGroup

	mu       sync.Mutex
	followed map[containerID]bool
	matches  []match
}

type match struct {
	container containerID
	time      time.Time
	text      string
}

// logOf is the output of one container.
type logOf struct {
	pod *corev1.Pod
	container
}

func (l logOf) id() containerID { return containerID{l.pod.UID, l.Name} }

func logsIn(seen *snapshot) (logs []logOf) {
	for _, w := range seen.workloads {
		for _, pod := range w.pods {
			for _, c := range containersOf(pod) {
				if !c.started().IsZero() || c.status.LastTerminationState.Terminated != nil {
					logs = append(logs, logOf{pod, c})
				}
			}
		}
	}
	return logs
}

// scanLogs begins a scan, which must be stopped. The loader has checked the patterns.
func scanLogs(ctx context.Context, client objects.Client, patterns []string, first *snapshot) (*logScan, error) {
	s := &logScan{before: map[containerID]time.Time{}, followed: map[containerID]bool{}}
	for _, text := range patterns {
		s.patterns = append(s.patterns, regexp.MustCompile(text))
	}
	for _, log := range logsIn(first) {
		// A container that has printed nothing may have a previous run that has.
		s.before[log.id()] = log.started().Add(-time.Nanosecond)
		note := func(at time.Time, _ string) { s.before[log.id()] = at }
		if err := log.readWhole(ctx, client, corev1.PodLogOptions{TailLines: new(int64(1))}, note); err != nil {
			return nil, err
		}
	}
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.follow(client, first)
	return s, nil
}

// follow opens a stream for each container that runs and has none.
func (s *logScan) follow(client objects.Client, seen *snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, log := range logsIn(seen) {
		if s.followed[log.id()] || log.status.State.Running == nil || len(s.followed) == mostStreams || s.ctx.Err() != nil {
			continue
		}
		s.followed[log.id()] = true
		s.following.Go(safe.Func(s.ctx, func() {
			options := s.optionsFor(log)
			options.Follow = true
			_ = log.read(s.ctx, client, options, s.scannerOf(log)) // the next look opens it again, and finish reports a lasting fault
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.followed, log.id())
		}))
	}
}

func (s *logScan) optionsFor(log logOf) (options corev1.PodLogOptions) {
	if since := s.before[log.id()]; since.After(time.Unix(0, 0)) {
		options.SinceTime = &metav1.Time{Time: since}
	}
	return options
}

func (s *logScan) scannerOf(log logOf) func(time.Time, string) {
	return func(at time.Time, text string) {
		// A colour's escape ends in a letter, which would join the word after it.
		text = ansi.Strip(text)
		isForbidden := slices.ContainsFunc(s.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
		if !isForbidden || !at.After(s.before[log.id()]) {
			return
		}
		found := match{log.id(), at, fmt.Sprintf("pod/%s: %s", log.pod.Name, lines.Shorten(text, 300))}
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.matches) < mostMatches && !slices.Contains(s.matches, found) {
			s.matches = append(s.matches, found)
		}
	}
}

func (s *logScan) close() {
	s.stop()
	s.following.Wait()
}

// finish gives the first forbidden lines, also with an error.
func (s *logScan) finish(ctx context.Context, client objects.Client, last *snapshot) (found []string, err error) {
	for _, log := range logsIn(last) {
		options := s.optionsFor(log)
		if err == nil {
			err = log.readWhole(ctx, client, options, s.scannerOf(log))
		}
		// The status may not show a restart yet. A node refuses if there has been none, and need not have kept the log.
		options.Previous = true
		_ = log.readWhole(ctx, client, options, s.scannerOf(log))
	}
	s.close()
	for _, m := range s.matches {
		found = append(found, m.text)
	}
	return found, err
}

// readWhole rides out faults. A pod that has just gone has nothing left to read.
func (l logOf) readWhole(ctx context.Context, client objects.Client, options corev1.PodLogOptions, take func(time.Time, string)) error {
	_, err := objects.Call(ctx, client, "read the log of pod "+l.pod.Name, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, l.read(ctx, client, options, take)
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (l logOf) open(ctx context.Context, client objects.Client, options corev1.PodLogOptions) (io.ReadCloser, error) {
	options.Container = l.Name
	return client.Typed.CoreV1().Pods(l.pod.Namespace).GetLogs(l.pod.Name, &options).Stream(ctx)
}

func (l logOf) read(ctx context.Context, client objects.Client, options corev1.PodLogOptions, take func(time.Time, string)) error {
	options.Timestamps = true
	stream, err := l.open(ctx, client, options)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	var at time.Time
	isContinued := false
	output := lines.New(func(text string, isPartial bool) {
		// Only the first piece of a very long line has its time.
		if !isContinued {
			var stamp string
			stamp, text, _ = strings.Cut(text, " ")
			at, _ = time.Parse(time.RFC3339Nano, stamp) // a line without one is the kubelet's own
		}
		isContinued = isPartial
		if !at.IsZero() {
			take(at, text)
		}
	})
	defer output.Flush()
	_, err = io.Copy(output, stream)
	return err
}
