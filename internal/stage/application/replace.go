package application

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/stage/oldpods"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/shell"
)

// replaceOwn replaces the stale pods of the workloads that the run has deployed, and waits until those are ready again.
func (k *checking) replaceOwn(ctx context.Context, stale []stalePod) (hasReplaced bool, err error) {
	var workloads []*workload
	for _, s := range stale {
		if !k.mayReplace(s) {
			continue
		}
		k.replaced[s.workload.key] = true
		k.Sink.Progressf("%s, so it is replaced", s)
		others := slices.DeleteFunc(slices.Clone(stale), func(other stalePod) bool { return other.workload != s.workload })
		if err := k.replace(ctx, s.workload, others); err != nil {
			return false, err
		}
		workloads = append(workloads, s.workload)
	}
	for _, w := range workloads {
		if err := k.awaitReady(ctx, w); err != nil {
			return false, err
		}
	}
	return len(workloads) > 0, nil
}

func (k *checking) mayReplace(s stalePod) bool {
	written, position := k.Subject.lastWrite(s.workload.key)
	if s.remedy != replacePod || position < 0 || isStopping(s) || k.replaced[s.workload.key] {
		return false
	}
	switch classOf(s.workload.key) {
	case rolling, replicated:
		// Whoever may deploy a workload may have its pods replaced, as any rollout does.
		return true
	case barePod, job:
		return written.Ledger != nil && k.MayReplace(s.workload.object)
	default:
		return false
	}
}

func (k *checking) replace(ctx context.Context, w *workload, stale []stalePod) error {
	r, err := k.RefOf(ctx, w.object)
	if err != nil {
		return err
	}
	if err := k.awaitLaterSecond(ctx, stale); err != nil {
		return err
	}
	switch classOf(w.key) {
	case rolling:
		if k.EndsOldPods {
			return oldpods.Restart(ctx, k.Client, r, w.object)
		}
		return k.Restart(ctx, r)
	case replicated:
		return k.deletePods(ctx, w, stale)
	default:
		written, _ := k.Subject.lastWrite(w.key)
		creator := k.Owner
		creator.Ledger = written.Ledger
		return creator.Recreate(ctx, r, w.object, written.Object)
	}
}

// awaitLaterSecond makes sure that new pods can be told to be later than the change, by times that are whole seconds.
func (k *checking) awaitLaterSecond(ctx context.Context, stale []stalePod) error {
	now, err := k.Now(ctx)
	if err != nil {
		return err
	}
	isRecent := slices.ContainsFunc(stale, func(s stalePod) bool { return !now.After(s.changed) })
	if isRecent && !kube.Sleep(ctx, time.Second) {
		return ctx.Err()
	}
	return nil
}

func (k *checking) deletePods(ctx context.Context, w *workload, stale []stalePod) error {
	client := k.Client
	client.Hurry = client.Hurry && k.Ledger.Holds(w.key)
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range stale {
		group.Go(func() error {
			return safe.Call(func() error {
				pod, err := asObject(s.pod)
				if err != nil {
					return err
				}
				r, err := client.RefOf(ctx, pod)
				if err != nil {
					return err
				}
				return client.Delete(ctx, r, pod)
			})
		})
	}
	return group.Wait()
}

// restartCommand is how the user can get rid of a stale pod. It is empty where no command is sure to do that.
func (k *checking) restartCommand(s stalePod) string {
	kubectl := func(args ...string) string {
		return strings.TrimSpace("kubectl "+k.Connection.Flags) + " " + shell.Join(append([]string{"-n", s.pod.Namespace}, args...)...)
	}
	name, class := nameOf(s.workload.key), classOf(s.workload.key)
	switch {
	case s.remedy == changeTemplate || s.remedy == awaitOtherRun || k.replaced[s.workload.key]:
		return ""
	case s.remedy == awaitRollout && isPaused(s.workload.object):
		return kubectl("rollout", "resume", name)
	case s.remedy == deleteWorkload:
		return kubectl("delete", name)
	case s.remedy == deleteConfig:
		return kubectl("delete", nameOf(s.config), name)
	case class == rolling && s.remedy == replacePod:
		return kubectl("rollout", "restart", name)
	case class == rolling || class == replicated:
		return kubectl("delete", "pod", s.pod.Name)
	}
	return ""
}
