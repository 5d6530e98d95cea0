package application

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/pkg/result"
)

// record is what has been tested, and what has happened to it since the tests began.
type record struct {
	first, last *snapshot
	// awaited is as in a Subject.
	awaited map[owner.Key][]string
	// exits has how often each container had stopped when it was last seen.
	exits    map[containerID]int32
	restarts map[owner.Key]int
	// crashes describes them.
	crashes []string
	// warnings has one for each topic. A later one takes the earlier one's place.
	warnings  []warning
	unchecked []string
	changed   []owner.Key
	// rival is the first change that voids the tests.
	rival *change
}

type containerID struct {
	pod  types.UID
	name string
}

type warning struct{ topic, text string }

func newRecord(first *snapshot, found findings) *record {
	r := &record{first: first, last: first, exits: map[containerID]int32{}, restarts: map[owner.Key]int{}, unchecked: found.unchecked}
	for _, text := range found.warnings {
		r.warn(text, text)
	}
	for _, w := range first.workloads {
		for _, pod := range w.pods {
			for _, c := range containersOf(pod) {
				r.exits[containerID{pod.UID, c.Name}], _ = exitsOf(c)
			}
		}
	}
	return r
}

// warn reports whether the topic is new.
func (r *record) warn(topic, text string) (isNew bool) {
	at := slices.IndexFunc(r.warnings, func(w warning) bool { return w.topic == topic })
	if at >= 0 {
		r.warnings[at].text = text
		return false
	}
	r.warnings = append(r.warnings, warning{topic, text})
	return true
}

// add takes in a later snapshot, and returns the warnings that are news.
func (r *record) add(seen *snapshot) (news []string) {
	var warnings []warning
	for _, c := range changesBetween(r.last, seen, r.first.clock.server) {
		// A Deployment's revision follows its template a moment later.
		if c.by == someoneUnknown && slices.Contains(r.changed, c.key) {
			continue
		}
		warnings = append(warnings, warning{c.text, c.text})
		r.changed = append(r.changed, c.key)
		if c.isRival && r.rival == nil {
			r.rival = &c
		}
	}
	for _, w := range seen.workloads {
		warnings = slices.Concat(warnings, r.crashesOf(w), r.newPodsOf(w))
		if r.rival == nil {
			r.rival = r.departureOf(w)
		}
	}
	for _, w := range warnings {
		if r.warn(w.topic, w.text) {
			news = append(news, w.text)
		}
	}
	for _, text := range seen.unchecked {
		addOnce(&r.unchecked, "%s", text)
	}
	r.last = seen
	return news
}

func (r *record) allRestarts() (all int) {
	for _, count := range r.restarts {
		all += count
	}
	return all
}

// exitsOf counts a container's restarts, and an exit after which it has not been restarted yet. last may be nil.
func exitsOf(c container) (count int32, last *corev1.ContainerStateTerminated) {
	state, previous := c.status.State, c.status.LastTerminationState.Terminated
	switch {
	case state.Terminated != nil && (state.Terminated.ExitCode != 0 || c.restartsAlways):
		return c.status.RestartCount + 1, state.Terminated
	case state.Waiting != nil && previous != nil:
		return c.status.RestartCount + 1, previous
	}
	return c.status.RestartCount, previous
}

func (r *record) crashesOf(w *workload) []warning {
	var warnings []warning
	for _, pod := range w.pods {
		for _, c := range containersOf(pod) {
			id := containerID{pod.UID, c.Name}
			count, last := exitsOf(c)
			// A pod that is being deleted is meant to stop.
			if count <= r.exits[id] || pod.DeletionTimestamp != nil {
				continue
			}
			r.restarts[w.key] += int(count - r.exits[id])
			r.exits[id] = count
			text := fmt.Sprintf("%s: container %q of pod %s %s", nameOf(w.key), c.Name, pod.Name, describeExit(last))
			addOnce(&r.crashes, "%s", text)
			warnings = append(warnings, warning{fmt.Sprint(id), text})
		}
	}
	return warnings
}

func describeExit(exit *corev1.ContainerStateTerminated) string {
	switch {
	case exit == nil || exit.ExitCode == 0:
		return "restarted during the tests"
	case exit.Reason == "OOMKilled":
		return "ran out of memory and was killed during the tests"
	}
	return fmt.Sprintf("crashed during the tests, with exit code %d", exit.ExitCode)
}

// newPodsOf warns of what no change of the workload explains: a pod that has been lost, or one that runs another image.
func (r *record) newPodsOf(w *workload) []warning {
	first := r.first.workload(w.key)
	if first == nil || first.livePods() == 0 || slices.Contains(r.changed, w.key) {
		return nil
	}
	var texts []string
	for _, old := range first.pods {
		remains := func(pod *corev1.Pod) bool { return pod.UID == old.UID && pod.DeletionTimestamp == nil }
		// An operator may run pods that are meant to end.
		isLasting := old.Spec.RestartPolicy == corev1.RestartPolicyAlways && old.DeletionTimestamp == nil && !hasEnded(old)
		if isLasting && !slices.ContainsFunc(w.pods, remains) {
			addOnce(&texts, "%s lost a pod during the tests", nameOf(w.key))
		}
	}
	before := imagesOf(first)
	for _, image := range imagesOf(w) {
		isOfItsContainer := func(other result.Image) bool { return other.Container == image.Container && other.ID != "" }
		if image.ID != "" && slices.ContainsFunc(before, isOfItsContainer) && !slices.Contains(before, image) {
			// After an edit of a pod, its status names the earlier image for a moment.
			isOnlyInSpec := slices.ContainsFunc(before, func(old result.Image) bool { return old.ID == image.ID })
			name := image.ID
			if isOnlyInSpec {
				name = image.Reference
			}
			addOnce(&texts, "%s began to run %s during the tests", nameOf(w.key), name)
		}
	}
	var warnings []warning
	for _, text := range texts {
		warnings = append(warnings, warning{text, text})
	}
	return warnings
}

// departureOf is nil unless a rollout that the run has waited for now runs an image that it did not run at first.
// Who did that does not matter, since the run has named the version that its verdict is about.
func (r *record) departureOf(w *workload) *change {
	_, isAwaited := r.awaited[w.key]
	_, isBehindAwaited := r.awaited[w.behind]
	if !isAwaited && (!isBehindAwaited || !w.isLasting()) {
		return nil
	}
	var before []result.Image
	for _, first := range r.first.workloads {
		before = append(before, imagesOf(first)...)
	}
	for _, image := range imagesOf(w) {
		// A container that has not started has no id yet.
		isSame := func(old result.Image) bool {
			return old.Reference == image.Reference && (old.ID == image.ID || old.ID == "" || image.ID == "")
		}
		if !slices.ContainsFunc(before, isSame) {
			text := fmt.Sprintf("%s has left the version that was waited for, and now runs %s", nameOf(w.key), image.Reference)
			return &change{key: w.key, text: text, isRival: true}
		}
	}
	return nil
}

func imagesOf(w *workload) []result.Image {
	var images []result.Image
	for _, pod := range w.podsOrTemplate() {
		for _, c := range containersOf(pod) {
			if helper.IsOwn(c.Name) {
				continue
			}
			image := result.Image{Container: c.Name, Reference: c.Image, ID: parseImageID(c.status.ImageID).text}
			if !slices.Contains(images, image) {
				images = append(images, image)
			}
		}
	}
	slices.SortStableFunc(images, func(a, b result.Image) int { return cmp.Compare(a.Container, b.Container) })
	return images
}

// tested is nil if there is nothing to say.
func (r *record) tested() *result.Tested {
	tested := &result.Tested{Workloads: []result.Workload{}, Unchecked: slices.Clone(r.unchecked)}
	for _, w := range r.first.workloads {
		tested.Workloads = append(tested.Workloads, result.Workload{
			Kind: w.key.Kind, Namespace: w.key.Namespace, Name: w.key.Name,
			Pods: w.livePods(), Restarts: r.restarts[w.key], Images: imagesOf(w),
		})
	}
	for _, w := range r.warnings {
		tested.Warnings = append(tested.Warnings, w.text)
	}
	if len(tested.Workloads)+len(tested.Warnings)+len(tested.Unchecked) == 0 {
		return nil
	}
	return tested
}
