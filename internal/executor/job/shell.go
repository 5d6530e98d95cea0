package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// runWithShell is Run for an attempt that may get a shell. plain is its Job as that would otherwise be.
func (e Executor) runWithShell(
	ctx context.Context, test executor.Test, plain *k8sjob.Plan, attempt executor.Attempt,
) (result.Verdict, error) {
	request, holder := *attempt.Shell, hold.New(*attempt.Shell)
	untimed := test
	untimed.Timeout, untimed.Settings.RunTimeout = 0, 0
	plan, err := e.Compose(untimed)
	if err != nil {
		return result.Verdict{}, err
	}
	target := hold.Target{Test: test.Name}
	if request.ReplacesTest {
		replaceTest(plan, holder.Wrapper())
	} else if err := wrapTest(ctx, plan, holder.Wrapper(), request); err != nil {
		hold.WarnNotHeld(attempt.Sink, err)
		return runPlan(ctx, test, plain, attempt), nil
	}
	limit := takeOverDeadlines(plan.Job, time.Duration(test.Timeout))
	if !request.ReplacesTest {
		target.Limit = limit
	}
	for _, container := range plan.DecidingContainers() {
		target.Containers = append(target.Containers, container.Name)
	}

	var job atomic.Pointer[result.Resource]
	target.Run = func(ctx context.Context, sink result.Sink) result.Verdict {
		held := attempt
		held.Sink = func(event result.Event) {
			if event.Kind == result.Created && event.Resource.Kind == "Job" {
				job.Store(event.Resource)
			}
			sink(event)
		}
		if request.ReplacesTest && attempt.Held != nil {
			return e.runShellWithSyncedFiles(ctx, untimed, plan, holder.Wrapper(), held)
		}
		return runPlan(ctx, test, plan, held)
	}
	target.Exec = func(ctx context.Context, container string, streams tty.Streams, command []string) (int, error) {
		pod, err := podOf(ctx, attempt.Objects, job.Load())
		if err != nil {
			return 0, err
		}
		exec := kube.Exec{Config: attempt.Objects.Connection.Config, Client: attempt.Objects.Typed, Pod: pod, Container: container}
		code, err := exec.Interact(ctx, streams, command...)
		return code, fault.Refused("run a shell in pod "+pod.Name, err)
	}
	return holder.Run(ctx, target, attempt.Sink, func() result.Verdict { return runPlan(ctx, test, plain, attempt) }), nil
}

// runShellWithSyncedFiles gives the shell the files that the test would get, if those are newer than its image's.
func (e Executor) runShellWithSyncedFiles(
	ctx context.Context, test executor.Test, plan *k8sjob.Plan, wrapper []string, attempt executor.Attempt,
) result.Verdict {
	compose := func(test executor.Test) (*k8sjob.Plan, error) {
		plan, err := e.Compose(test)
		if err == nil {
			replaceTest(plan, wrapper)
		}
		return plan, err
	}
	verdict, err := attempt.Held(ctx, test, compose, attempt.Sink)
	if errors.Is(err, executor.ErrNotHeld) {
		return runPlan(ctx, test, plan, attempt)
	}
	if err != nil {
		return fault.Verdict(ctx, diag.Step, fmt.Errorf("the test's image is older than its sources, and %w; press r to rebuild it", err))
	}
	return verdict
}

// replaceTest leaves the Job one pod, in which nothing ends the wait for the shell.
func replaceTest(plan *k8sjob.Plan, wrapper []string) {
	for _, container := range plan.DecidingContainers() {
		container.Command, container.Args = escaped(corev1.Container{Command: wrapper}).Command, nil
		container.StartupProbe, container.LivenessProbe, container.ReadinessProbe = nil, nil, nil
		container.RestartPolicy, container.RestartPolicyRules = nil, nil
	}
	spec := &plan.Job.Spec
	spec.Completions, spec.Parallelism, spec.BackoffLimit = new(int32(1)), new(int32(1)), new(int32(0))
	spec.BackoffLimitPerIndex, spec.MaxFailedIndexes, spec.PodFailurePolicy, spec.SuccessPolicy = nil, nil, nil, nil
	spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
}

// wrapTest puts the wrapper before the command of each deciding container, or says why it cannot.
func wrapTest(ctx context.Context, plan *k8sjob.Plan, wrapper []string, request hold.Request) error {
	// What is done in a shell could make a later pod pass.
	if plan.NeedsNativeSidecars() {
		return errors.New("its Job has several pods, or retries by itself")
	}
	for _, container := range plan.DecidingContainers() {
		var image hold.ImageCommand
		if len(container.Command) == 0 {
			inspected, err := request.InspectImage(ctx, container.Image)
			if err != nil {
				return fmt.Errorf("it has no `command`, and the entrypoint of %s cannot be read from here: %w", container.Image, err)
			}
			// A kubelet expands $(NAME) in a container's words, but not in an image's.
			literal := escaped(corev1.Container{Command: inspected.Entrypoint, Args: inspected.Cmd})
			image = hold.ImageCommand{Entrypoint: literal.Command, Cmd: literal.Args}
		}
		if err := hold.CheckEnv(container.Env); err != nil {
			return err
		}
		container.Args = image.CommandLine(*container)
		container.Command = escaped(corev1.Container{Command: wrapper}).Command
	}
	return nil
}

// takeOverDeadlines returns the shortest of the test's limits, and leaves the Job only a deadline that has room for a shell.
func takeOverDeadlines(job *batchv1.Job, timeout time.Duration) diag.Ending {
	limit, shortest := diag.Ending{Timeout: timeout}, timeout
	for _, seconds := range []*int64{job.Spec.ActiveDeadlineSeconds, job.Spec.Template.Spec.ActiveDeadlineSeconds} {
		deadline := time.Duration(ptr.Deref(seconds, 0)) * time.Second
		if deadline > 0 && (shortest == 0 || deadline < shortest) {
			limit, shortest = diag.Ending{Deadline: deadline}, deadline
		}
	}
	job.Spec.ActiveDeadlineSeconds = new(int64((shortest + hold.Longest).Seconds()))
	job.Spec.Template.Spec.ActiveDeadlineSeconds = nil
	return limit
}

// podOf finds the one pod of a Job whose test has started.
func podOf(ctx context.Context, client objects.Client, job *result.Resource) (*corev1.Pod, error) {
	options := metav1.ListOptions{LabelSelector: batchv1.ControllerUidLabel + "=" + job.UID}
	list, err := kube.Fetch(ctx, kube.Retry{Patience: client.Patience}, func(ctx context.Context) (*corev1.PodList, error) {
		return client.Typed.CoreV1().Pods(job.Namespace).List(ctx, options)
	})
	if err != nil {
		return nil, fault.Refused("find the test's pod", err)
	}
	at := slices.IndexFunc(list.Items, func(pod corev1.Pod) bool {
		owner := metav1.GetControllerOf(&pod)
		return owner != nil && string(owner.UID) == job.UID && pod.DeletionTimestamp == nil
	})
	if at < 0 {
		return nil, fmt.Errorf("the pod of Job %s has gone", job.Name)
	}
	return &list.Items[at], nil
}
