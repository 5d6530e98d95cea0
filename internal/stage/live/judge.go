package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
)

// view is the loop's pods at one moment. Nothing in this file has a side effect.
type view struct {
	containers []containerView
	turnover   int
	rerouted   time.Time
}

// containerView is a container that the helper runs.
type containerView struct {
	pod  *corev1.Pod
	name string
	// build has no Synced files if the container is meant to run its image's.
	build helper.Build
	// link is nil while the helper cannot be reached, and unreachable may then say why.
	link        *helper.Link
	unreachable error
	status      wire.Status
	// isAnswered says that the latest push has been carried out, with that answer or error.
	isAnswered bool
	answer     wire.Reply
	err        error
}

// view also gives the channel that is closed at the next change.
func (k *keeper) view() (now view, changed <-chan struct{}) {
	k.mu.Lock()
	defer k.mu.Unlock()
	now = view{turnover: k.turnover, rerouted: k.rerouted}
	for _, known := range k.pods {
		for _, container := range known.Spec.Containers {
			config, isWrapped := helper.ConfigOf(container)
			if !isWrapped || !known.gone.IsZero() || hasEnded(known.Pod) {
				continue
			}
			c := containerView{pod: known.Pod, name: container.Name, build: k.wanted[config.Version]}
			if r := known.replicas[container.Name]; r != nil {
				c.link, c.unreachable, c.isAnswered, c.answer, c.err = r.link, r.unreachable, r.push == k.push, r.answer, r.err
			}
			if c.link != nil {
				c.status = c.link.Status()
			}
			now.containers = append(now.containers, c)
		}
	}
	slices.SortFunc(now.containers, func(a, b containerView) int { return strings.Compare(a.String(), b.String()) })
	return now, k.changed
}

func (c containerView) String() string {
	return fmt.Sprintf("container %q of pod %s", c.name, c.pod.Name)
}

// standing is what a container means for the barrier. A later one is worse.
type standing int

const (
	// isCurrent runs the wanted files, and answers.
	isCurrent standing = iota
	// isSettling runs its image's files, which are the wanted ones, in a pod that is coming or going.
	isSettling
	isComing
	isUnreachable
	// hasMoved could not be given files that have changed again since.
	hasMoved
	needsRebuild
	hasCrashed
)

// judge also says what is the matter, in words that go on from the container's name.
func (c containerView) judge() (found standing, matter string) {
	runtime := statusOf(c.pod, c.name)
	isBackingOff := runtime.State.Waiting != nil && runtime.State.Waiting.Reason == "CrashLoopBackOff"
	if c.build.Synced == nil {
		if !isRouted(c.pod) && !isBackingOff {
			return isSettling, "is in a pod that is starting or terminating"
		}
		return isCurrent, ""
	}
	switch {
	case isLeaving(c.pod):
		return isComing, "is still terminating"
	case isBackingOff:
		return needsRebuild, "is in CrashLoopBackOff"
	case runtime.State.Running == nil:
		return isComing, "has not started"
	case c.link == nil && c.unreachable != nil:
		return isUnreachable, "cannot be reached: " + c.unreachable.Error()
	case !c.isAnswered:
		return isComing, "has not received the new files yet"
	case c.err != nil:
		return hasMoved, "could not be given the files: " + c.err.Error()
	case c.answer.Refusal != "":
		return needsRebuild, "cannot be given the files: " + c.answer.Refusal
	case c.status.Digest != c.build.Synced.Digest || c.status.IsDisturbed:
		return isComing, "has not received the new files yet"
	case c.status.Phase == wire.Ended:
		return hasCrashed, fmt.Sprintf("exited with code %d", c.status.ExitCode)
	case c.status.IsLate:
		return needsRebuild, "takes longer to start than its startupProbe may allow"
	case c.status.Phase != wire.Running:
		return isComing, "does not pass its probe with the new files: " + cmp.Or(c.status.Unready, "it has just started")
	case !isRouted(c.pod):
		return isComing, "passes its probe, but its pod is not marked Ready yet"
	}
	return isCurrent, ""
}

// worst finds the container that is furthest from current.
func (v view) worst() (container containerView, found standing, matter string) {
	for _, c := range v.containers {
		if own, why := c.judge(); own > found {
			container, found, matter = c, own, why
		}
	}
	return container, found, matter
}

// difference is what has happened to the application between two views.
type difference struct {
	// text is empty if nothing has.
	text string
	// leavesFailures says that a failed test needs no second run: a crash may well be the code's doing, and a cut stream is no excuse.
	leavesFailures bool
}

// since compares with a view in which all containers were current.
func (v view) since(before view) difference {
	if v.turnover != before.turnover {
		return difference{text: "a pod of the application was added or removed"}
	}
	var found difference
	for _, was := range before.containers {
		at := slices.IndexFunc(v.containers, func(c containerView) bool { return c.pod.UID == was.pod.UID && c.name == was.name })
		if at < 0 {
			return difference{text: was.String() + " went away"}
		}
		if was.build.Synced == nil {
			continue
		}
		is := v.containers[at]
		first, last := statusOf(was.pod, was.name), statusOf(is.pod, is.name)
		isOtherProcess := is.link != nil && (is.status.Instance != was.status.Instance || is.status.Starts != was.status.Starts)
		switch {
		case is.status.IsDisturbed:
			return difference{text: was.String() + " was told to stop"}
		case isOtherProcess || last.State.Running == nil || last.RestartCount > first.RestartCount:
			return difference{text: was.String() + " restarted", leavesFailures: true}
		case is.link == nil || is.status.Digest != was.status.Digest:
			found = difference{text: was.String() + " could not be asked for its files", leavesFailures: true}
		case !isRouted(is.pod):
			found = difference{text: was.String() + " stopped being ready"}
		}
	}
	return found
}
