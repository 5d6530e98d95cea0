package warm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// firstSignalCode begins the exit codes that say a signal has ended the process. Only the runtime can tell why.
const firstSignalCode = 128

// judge takes the stream's word for a plain exit of an undisturbed pod. For all else it ends the Job, and takes its verdict.
func (a *attempt) judge(ctx context.Context, status wire.Status) result.Verdict {
	hasExited := status.Phase == wire.Ended
	needsJob := a.outputs != nil || status.ExitCode != 0 && a.round.AttachesObjects
	if hasExited && !needsJob && !status.IsDisturbed && status.ExitCode < firstSignalCode {
		exit := diag.Exit{Subject: fmt.Sprintf("container %q", a.config.Container), Code: status.ExitCode, LastLines: a.lines.Tail()}
		verdict := diag.Judge(exit)
		a.round.OnExit(verdict.Outcome)
		if a.isUndisturbed(ctx) {
			return verdict
		}
	}

	isOverdue := !hasExited && !a.hasEnded() && ctx.Err() == nil
	if hasExited {
		a.endContainer(ctx)
	}
	a.stop()
	<-a.ended
	verdict := a.verdict
	verdict.Leftovers = nil // the pool reports them
	switch {
	case isOverdue:
		verdict = diag.OutOfTime(diag.Ending{Timeout: time.Duration(a.spec.Timeout)}, !a.begun.IsZero(), nil)
	case !hasExited && verdict.Outcome == result.Passed:
		a.events.Warnf("the stream to the test was lost, so its last lines may be missing")
	case verdict.Outcome == result.Failed && a.begun.IsZero():
		verdict.Outcome = result.Error // only the helper has run
	}
	if a.outputs != nil && a.spec.OutputsDir != "" {
		if err := os.CopyFS(a.spec.OutputsDir, os.DirFS(a.outputsDir())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			verdict.Losses = append(verdict.Losses, "the outputs were not all copied: "+err.Error())
		}
	}
	return verdict
}

// endContainer has the helper exit as the test has, and waits for the Job's verdict on that.
func (a *attempt) endContainer(ctx context.Context) {
	var told *helper.Link
	for {
		if link, _ := a.state(); link != nil && link != told {
			told = link
			_, _ = link.Ask(ctx, wire.Request{Exit: true}) // its exit is the only answer
		}
		select {
		case <-a.changed:
		case <-a.ended:
			return
		case <-ctx.Done():
			return
		}
	}
}

// isUndisturbed asks the API server, since a pod is marked for its deletion or eviction before its container hears of that.
func (a *attempt) isUndisturbed(ctx context.Context) bool {
	client, first := a.round.Objects.For(a.events), a.podOf()
	pod, err := objects.Call(ctx, client, "confirm the result", func(ctx context.Context) (*corev1.Pod, error) {
		return client.Typed.CoreV1().Pods(first.Namespace).Get(ctx, first.Name, metav1.GetOptions{})
	})
	return err == nil && pod.UID == first.UID && diag.Disrupted(diag.Facts{Job: a.job, Pod: pod}, false) == nil && pod.DeletionTimestamp == nil
}
