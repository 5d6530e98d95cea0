package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

const (
	// reachPatience is how long a running container may stay out of reach before a rebuild is the quicker way.
	reachPatience = 10 * time.Second
	// settlePatience bounds the wait for pods that have the right files anyway.
	settlePatience = 10 * time.Second
	// relistPeriod keeps a wait from resting on a watch that has gone dead.
	relistPeriod = 2 * time.Second
	// crashLines is how much of a crashed process's output is shown.
	crashLines = 40
)

// ErrVoid says that the round has to be run again, since the files or the pods changed under it.
var ErrVoid = errors.New("the round is run again")

// Barrier returns once every replica has reported the digest of its synced files, its old process has ended,
// and its new one has passed the pod's probes. Its error may be a *RebuildError, or ErrVoid.
//
// With settles, it also waits a little for the pods that are coming or going with their images' own files.
func (l *Loop) Barrier(ctx context.Context, client objects.Client, settles bool) (*Proof, error) {
	synced := l.Synced()
	l.keeper.want(synced)
	l.announce(synced)
	waiter := patience.Waiter{Patience: client.Patience, Sink: client.Sink}
	var listed time.Time
	for began := time.Now(); ; {
		if time.Since(listed) > relistPeriod {
			if err := l.list(ctx, client); err != nil {
				return nil, err
			}
			listed = time.Now()
		}
		now, changed := l.keeper.view()
		container, found, matter := now.worst()
		pause := pollPeriod
		if found == isCurrent || found == isSettling && (!settles || time.Since(began) > settlePatience) {
			// The nodes take a while to follow a pod that has joined or left a Service.
			pause = time.Until(now.rerouted.Add(client.RouteDelay))
			if pause <= 0 || !settles && len(synced) == 0 {
				return &Proof{before: now}, nil
			}
		}
		trouble := fmt.Errorf("%s %s", container, matter)
		switch {
		case found == hasCrashed:
			return nil, &fault.Error{Diagnosis: diag.SyncedProcessEnded(trouble.Error()), LastLines: lastOutput(ctx, client, container)}
		case found == hasMoved:
			return nil, cmp.Or(l.voidOrRebuild(trouble), trouble)
		case found == needsRebuild:
			return nil, l.Rebuild(trouble, container.answer.IsLasting, container.build.Artifact)
		case found == isUnreachable && apierrors.IsForbidden(container.unreachable):
			l.helper.GiveUp(fault.Refused("run commands in the application's pods", container.unreachable))
			return nil, l.Rebuild(trouble, false, container.build.Artifact)
		case found == isUnreachable && time.Since(began) > reachPatience:
			return nil, l.Rebuild(trouble, false, container.build.Artifact)
		case found > isSettling && time.Since(began) > kube.StallNotice:
			if blocker := diag.SyncedNotReady(trouble.Error()); waiter.Check(time.Now(), blocker, false) {
				return nil, &fault.Error{Diagnosis: blocker, LastLines: lastOutput(ctx, client, container)}
			}
		}
		select {
		case <-changed:
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// announce has the pods that start from now on wait for their files. No verdict rests on it: one that does not is caught by Confirm.
func (l *Loop) announce(synced []helper.Build) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range synced {
		for namespace, installed := range l.installed {
			a := l.artifacts[each.Artifact]
			if a.announced[namespace] == each.Version {
				continue
			}
			a.announced[namespace] = each.Version
			l.keeper.inBackground(namespace, func(ctx context.Context, client objects.Client) {
				_ = installed.NoteBehind(ctx, client, each.Version)
			})
		}
	}
}

// list tells the keeper of the pods as they are now. It fails if one runs a synced artifact's image without the helper.
func (l *Loop) list(ctx context.Context, client objects.Client) error {
	var group errgroup.Group
	for _, namespace := range l.keeper.namespaces() {
		group.Go(func() error { return safe.Call(func() error { return l.listIn(ctx, client, namespace) }) })
	}
	return group.Wait()
}

func (l *Loop) listIn(ctx context.Context, client objects.Client, namespace string) error {
	asked, options := time.Now(), metav1.ListOptions{LabelSelector: k8sjob.ManagedByLabel + "!=" + k8sjob.ManagedBy}
	list, err := objects.Call(ctx, client, "list the application's pods", func(ctx context.Context) (*corev1.PodList, error) {
		return client.Typed.CoreV1().Pods(namespace).List(ctx, options)
	})
	if err != nil {
		return err
	}
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		pods[i] = &list.Items[i]
	}
	l.keeper.seeList(namespace, pods, asked)
	for _, each := range l.Synced() {
		if pod := findUnsynced(pods, each, l.id); pod != nil {
			return l.Rebuild(fmt.Errorf("pod %s runs its image, and cannot be given files", pod.Name), false, each.Artifact)
		}
	}
	return nil
}

// findUnsynced trusts no account of the manifests. Admission or a controller may have put the image elsewhere, or taken the helper out.
func findUnsynced(pods []*corev1.Pod, build helper.Build, loopID string) *corev1.Pod {
	for _, pod := range pods {
		isUnsynced := func(container corev1.Container) bool {
			config, isWrapped := helper.ConfigOf(container)
			isKept := isWrapped && config.Version == build.Version && pod.Labels[helper.LoopLabel] == loopID
			return !isKept && !helper.IsOwn(container.Name) && namesImage(container.Image, build.Reference)
		}
		if !hasEnded(pod) && slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), isUnsynced) {
			return pod
		}
	}
	return nil
}

// lastOutput is what the latest process has printed. The log may take a moment to have all of one that has ended.
func lastOutput(ctx context.Context, client objects.Client, c containerView) []string {
	const mostTries = 10
	for try := 1; ; try++ {
		lines := podlog.Tail(ctx, client.Typed, c.pod, c.name, false, crashLines)
		for i, line := range slices.Backward(lines) {
			if line == wire.RestartedLine {
				lines = lines[i+1:]
				break
			}
		}
		isWhole := c.status.Phase != wire.Ended || slices.Contains(lines, wire.EndedLine)
		if isWhole || try == mostTries || !kube.Sleep(ctx, 20*time.Millisecond) {
			return slices.DeleteFunc(lines, func(line string) bool { return line == wire.EndedLine })
		}
	}
}
