package application

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/ready"
)

// relistPeriod is how long a kubelet takes to notice that a container has exited.
const relistPeriod = time.Second

// judgeCrashes finds those that the wait for the rollout cannot: a pod with no readiness probe is ready before it crashes.
// Where the dev loop excuses a crash, it waits for the restart, after which it is time to look again.
func (k *checking) judgeCrashes(ctx context.Context, seen *snapshot) (hasWaited bool, err error) {
	var restarting []*workload
	for _, w := range seen.workloads {
		pods := slices.DeleteFunc(slices.Clone(w.pods), func(pod *corev1.Pod) bool { return seen.isOfOlderRevision(w, pod) })
		// A crash there may be that of files which have been replaced since. The sync's barrier judges those.
		pods = slices.DeleteFunc(pods, k.Subject.isSynced)
		if k.AllowsCrashes || k.Wait.Tolerant || !k.Subject.hasDeployed(w.key) || classOf(w.key) == custom {
			ready.ShowCrashes(ctx, k.Client, pods)
			continue
		}
		if err := ready.JudgeCrashes(ctx, k.Client, nameOf(w.key), pods); err != nil {
			return false, err
		}
		if k.OnCrash.EndsWait && ready.AwaitsRestart(pods) {
			restarting = append(restarting, w)
		}
	}
	if len(restarting) == 0 {
		return false, nil
	}
	for _, w := range restarting {
		if err := k.awaitReady(ctx, w); err != nil {
			return false, err
		}
	}
	// The restarted container may crash in its turn.
	if !kube.Sleep(ctx, max(relistPeriod, k.RouteDelay)) {
		return false, ctx.Err()
	}
	return true, nil
}

func (s Subject) isSynced(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return slices.Contains(s.Synced, c.Image) })
}
