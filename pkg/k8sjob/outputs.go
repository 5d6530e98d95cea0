package k8sjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/exec"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/archive"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// copySilence ends a copy that has stalled.
const copySilence = 30 * time.Second

// outputSet copies the outputs of each of a Job's pods, once.
type outputSet struct {
	run     *jobRun
	ctx     context.Context
	stop    context.CancelFunc
	begun   map[types.UID]bool
	copying sync.WaitGroup

	mu     sync.Mutex
	losses []string
}

func newOutputSet(runCtx context.Context, run *jobRun) *outputSet {
	ctx, stop := archive.CopyContext(runCtx)
	return &outputSet{run: run, ctx: ctx, stop: stop, begun: map[types.UID]bool{}}
}

// sync starts on the pods whose test is over, or with final on all that have run it.
func (s *outputSet) sync(v view, final bool) {
	if s.run.plan.outputs.dir == "" {
		return
	}
	for ordinal, p := range v.pods {
		if s.begun[p.latest.UID] || !p.started || !final && !testIsOver(p.latest, v.deciding) {
			continue
		}
		s.begun[p.latest.UID] = true
		dir := s.run.plan.outputs.dir
		if !isSingleShot(v.job) {
			dir = filepath.Join(dir, fmt.Sprint("pod-", ordinal))
			if isDisturbed(p.latest) || !allExitedZero(p.latest, v.deciding) {
				dir += archive.FailedSuffix
			}
		}
		s.copying.Go(safe.Func(s.ctx, func() { s.collect(p.latest, dir, !final && !isSingleShot(v.job)) }))
	}
}

func testIsOver(pod *corev1.Pod, deciding []string) bool {
	return isDisturbed(pod) || !slices.ContainsFunc(deciding, func(name string) bool {
		exit := statusOf(pod, name).State.Terminated
		return exit == nil || exit.ExitCode != 0 && pod.Spec.RestartPolicy != corev1.RestartPolicyNever
	})
}

// finish says what could not be copied.
func (s *outputSet) finish(v view) (losses []string) {
	s.sync(v, true)
	s.copying.Wait()
	return s.losses
}

func (s *outputSet) close() {
	s.stop()
	s.copying.Wait()
}

// collect lets the helper exit if the Job's verdict waits for the whole pod, or if the Job is going to be kept.
func (s *outputSet) collect(pod *corev1.Pod, dir string, podMustEnd bool) {
	helper := kube.Exec{Config: s.run.config, Client: s.run.client, Pod: pod, Container: OutputsContainer}
	err := s.withHelper(pod.UID, func() error { return s.copy(helper, dir) })
	if err != nil {
		s.mu.Lock()
		s.losses = append(s.losses, fmt.Sprintf("the outputs of pod %s were not all copied: %v", pod.Name, cmp.Or(context.Cause(s.ctx), err)))
		s.mu.Unlock()
	}
	if !podMustEnd && !s.run.plan.keep.Keeps(result.Failed) {
		return
	}
	err = s.withHelper(pod.UID, func() error {
		ctx, cancel := context.WithTimeout(s.ctx, copySilence)
		defer cancel()
		return helper.Run(ctx, io.Discard, "sh", "-c", ": >"+helperDone)
	})
	if err != nil && podMustEnd && !errors.Is(err, errHelperGone) {
		s.run.tracker.abandon(diag.Refused("end the container that holds the outputs of pod "+pod.Name, err, diag.Siblings{}))
	}
}

var errHelperGone = errors.New("the pod ended or was deleted first")

// withHelper waits until the helper runs, and repeats use for as long as that may help.
func (s *outputSet) withHelper(pod types.UID, use func() error) error {
	var backoff kube.Backoff
	limit := kube.Retry{Patience: s.run.options.Patience}.Limit()
	for waited := time.Duration(0); ; {
		running, err := s.helperState(pod)
		pause := 20 * time.Millisecond
		if running {
			err, pause = use(), backoff.Next()
			if _, exited := errors.AsType[exec.ExitError](err); exited || apierrors.IsForbidden(err) || errors.Is(err, archive.ErrRefused) {
				return err
			}
			waited += time.Second // the attempts themselves may take any time, and so are only counted
		}
		if running && err == nil || !running && err != nil {
			return err
		}
		waited += pause
		if waited > limit || !kube.Sleep(s.ctx, pause) {
			return cmp.Or(err, errors.New("container "+OutputsContainer+" has not started"))
		}
	}
}

func (s *outputSet) helperState(pod types.UID) (running bool, err error) {
	const advice = "--helper-image names another image with sh, sleep and tar"
	v := s.run.tracker.view()
	p := v.pods[slices.IndexFunc(v.pods, func(p podHistory) bool { return p.latest.UID == pod })]
	switch state := statusOf(p.latest, OutputsContainer).State; {
	case state.Terminated != nil && !isDisturbed(p.latest) && state.Terminated.ExitCode != 0:
		return false, fmt.Errorf("container %s exited with code %d %s; %s", OutputsContainer, state.Terminated.ExitCode, state.Terminated.Message, advice)
	case p.gone || state.Terminated != nil || isOver(p.latest):
		return false, errHelperGone
	case state.Running != nil:
		return true, nil
	}
	if d := diag.Blocked(v.facts(p.latest)); d != nil && d.State == result.Hopeless {
		return false, fmt.Errorf("%s; %s", d.Cause, advice)
	}
	return false, nil
}

func (s *outputSet) copy(helper kube.Exec, dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return errors.Join(archive.ErrRefused, err)
	}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	stream, stdout := io.Pipe()
	defer func() { _ = stream.Close() }()
	ended := make(chan error, 1)
	go func() {
		err := safe.Call(func() error { return helper.Run(ctx, stdout, "tar", "cf", "-", "-C", helperTree, ".") })
		if p := safe.As(err); p != nil {
			safe.Report(ctx, p)
		}
		_ = stdout.Close()
		ended <- err
	}()
	watched := watchedReader{stream, time.AfterFunc(copySilence, cancel)}
	defer watched.alarm.Stop()
	unpacker := archive.Unpacker{Dir: dir, Limit: s.run.plan.outputs.limit}
	err := unpacker.Unpack(watched, ".")
	if errors.Is(err, archive.ErrRefused) {
		cancel()
	}
	_, _ = io.Copy(io.Discard, watched)
	if execErr := <-ended; execErr != nil && !errors.Is(err, archive.ErrRefused) {
		return execErr
	}
	if warning := unpacker.Warning(); warning != "" {
		s.run.sink.Warnf("%s", warning)
	}
	return err
}

// watchedReader puts its alarm off for as long as data comes.
type watchedReader struct {
	io.Reader
	alarm *time.Timer
}

func (w watchedReader) Read(buffer []byte) (int, error) {
	w.alarm.Reset(copySilence)
	return w.Reader.Read(buffer)
}
