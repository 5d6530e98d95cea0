package application

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/owner"
)

// remedy is what would put a stale pod right.
type remedy int

const (
	// awaitRollout is for a pod that its controller is about to replace.
	awaitRollout remedy = iota
	// replacePod is for a pod that would be right if it were made again from its template.
	replacePod
	// changeTemplate is for a pod whose template names another image.
	changeTemplate
	// deleteWorkload is for a pod of a workload that the config no longer has.
	deleteWorkload
	// deleteConfig is for a pod that reads a ConfigMap or Secret which the config no longer has.
	deleteConfig
	// awaitOtherRun is for a pod that another run has, and that is therefore not to be touched.
	awaitOtherRun
)

// stalePod is a pod that runs older code or config.
type stalePod struct {
	workload *workload
	pod      *corev1.Pod
	// reason goes on from the pod's name.
	reason string
	remedy remedy
	// changed is the last write that its successor has to be newer than, whatever the reason is.
	changed time.Time
	// config is what deleteConfig would delete.
	config owner.Key
}

// subject reads like "pod shop-x of deployment/shop".
func (s stalePod) subject() string {
	name := nameOf(s.workload.key)
	if !isTemplate(s.pod) && classOf(s.workload.key) != barePod {
		name = "pod " + s.pod.Name + " of " + name
	}
	if s.workload.behind != (owner.Key{}) {
		name += ", which " + nameOf(s.workload.behind) + " selects,"
	}
	return name
}

func (s stalePod) String() string { return s.subject() + " " + s.reason }

// findings are what judge makes of a snapshot.
type findings struct {
	stale               []stalePod
	warnings, unchecked []string
}

type judging struct {
	Subject
	*snapshot
	images  []runImage
	compare compareFunc
	found   findings
}

// judge sends no request to the cluster.
func judge(subject Subject, seen *snapshot, compare compareFunc) findings {
	j := &judging{Subject: subject, snapshot: seen, images: runImagesOf(subject.Images), compare: compare}
	j.found.unchecked = slices.Clone(seen.unchecked)
	for _, w := range seen.workloads {
		for _, pod := range w.podsOrTemplate() {
			if stale := j.judgePod(w, pod); stale != nil {
				stale.workload, stale.pod, stale.changed = w, pod, j.lastChange(w, pod)
				j.found.stale = append(j.found.stale, *stale)
			}
		}
	}
	return j.found
}

// lastChange is the latest of the writes that a pod's age is compared with.
func (j *judging) lastChange(w *workload, pod *corev1.Pod) time.Time {
	var writes []write
	if classOf(w.key) == replicated {
		writes = writesOf(w.object.GetManagedFields(), templatePath)
	}
	for _, c := range containersOf(pod) {
		for _, use := range configUses(pod, c.Container) {
			if config := j.objects[use.key]; config != nil {
				writes = append(writes, changesOf(config, use)...)
			}
		}
	}
	if len(writes) == 0 {
		return time.Time{}
	}
	return slices.MaxFunc(writes, func(a, b write) int { return a.time.Compare(b.time) }).time
}

func addOnce(list *[]string, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// judgePod returns nil for a pod that is fresh.
func (j *judging) judgePod(w *workload, pod *corev1.Pod) *stalePod {
	if !isTemplate(pod) && j.isOfOlderRevision(w, pod) {
		stale := &stalePod{reason: "is of an older revision", remedy: awaitRollout}
		if isPaused(w.object) {
			stale.reason += ", and the rollout is paused"
		}
		return stale
	}
	if stale := j.judgeStranger(w); stale != nil {
		return stale
	}
	for _, c := range containersOf(pod) {
		if stale := cmp.Or(j.judgeImage(w, c), j.judgeSynced(w, pod, c)); stale != nil {
			return stale
		}
		if hasMissedUpdate(pod, c) {
			return &stalePod{reason: fmt.Sprintf("has not yet restarted container %q with %s", c.Name, c.Image), remedy: replacePod}
		}
		if stale := j.judgeConfig(w, pod, c); stale != nil {
			return stale
		}
	}
	if classOf(w.key) == replicated && !isTemplate(pod) {
		return j.judgeReplica(w, pod)
	}
	return nil
}

func (j *judging) judgeImage(w *workload, c container) *stalePod {
	written := parseImage(c.Image)
	wanted, isOfTheRun := wantedFor(j.imagesFor(w), written)
	if !isOfTheRun {
		return nil
	}
	if !wanted.isProvably(written) && j.pins(w, written) {
		addOnce(&j.found.warnings, "%s runs %s, which is pinned by its digest, and not %s", nameOf(w.key), c.Image, wanted.text)
		return nil
	}
	if sent, position := j.lastWrite(w.key); position >= 0 && !wanted.looksLike(written) && j.Selector.Keeps(sent.Object, c.Image) {
		addOnce(&j.found.warnings, "%s runs %s, as resourceSelector demands, and not %s", nameOf(w.key), c.Image, wanted.text)
		return nil
	}
	switch runs(c, wanted.imageRef, j.compare) {
	case same:
		return nil
	case unknown:
		addOnce(&j.found.unchecked, "whether %s runs what the tag %s means now; give the image with its digest", nameOf(w.key), wanted.text)
		return nil
	default:
	}
	stale := &stalePod{reason: fmt.Sprintf("runs %s, and not %s", c.Image, wanted.text), remedy: changeTemplate}
	if wanted.looksLike(written) {
		stale.reason = fmt.Sprintf("runs %s, which is not what %s means now", c.status.ImageID, wanted.text)
	}
	if template, found := specNamed(podSpecOf(w.object), c.Name); found && wanted.looksLike(parseImage(template.Image)) {
		stale.remedy = replacePod
	}
	return stale
}

// judgeSynced finds a container into which another run's dev loop syncs files. Its image then says nothing about its code.
func (j *judging) judgeSynced(w *workload, pod *corev1.Pod, c container) *stalePod {
	if _, hasHelper := helper.ConfigOf(c.Container); !hasHelper || isTemplate(pod) || pod.Labels[helper.LoopLabel] == j.LoopID {
		return nil
	}
	const reason = "may run other files than its image's, which a `verify dev` has synced"
	if _, isOfTheRun := wantedFor(j.imagesFor(w), parseImage(c.Image)); !isOfTheRun {
		addOnce(&j.found.warnings, "%s %s", nameOf(w.key), reason)
		return nil
	}
	return &stalePod{reason: reason, remedy: changeTemplate}
}

// imagesFor has those that were waited for in place of the run's own of the same repository.
func (j *judging) imagesFor(w *workload) []runImage {
	var awaited []runImage
	for _, text := range slices.Concat(j.Awaited[w.key], j.Awaited[w.behind]) {
		reference := parseImage(text)
		awaited = append(awaited, runImage{reference.repository, reference})
	}
	isAwaited := func(own runImage) bool {
		return slices.ContainsFunc(awaited, func(other runImage) bool { return own.hasRepository(other.repository) })
	}
	return append(awaited, slices.DeleteFunc(slices.Clone(j.images), isAwaited)...)
}

// pins reports whether the run's own manifest for the workload asks for that very digest.
func (j *judging) pins(w *workload, image imageRef) bool {
	written, position := j.lastWrite(w.key)
	if position < 0 || image.digest == "" {
		return false
	}
	// A custom kind may keep its images anywhere.
	text, err := written.Object.MarshalJSON()
	return err == nil && bytes.Contains(text, []byte(image.digest))
}

// hasMissedUpdate reports whether a pod's image was changed in place, and the old container is still the one that runs.
func hasMissedUpdate(pod *corev1.Pod, c container) bool {
	// Pods have a generation from Kubernetes 1.33 on.
	if pod.Generation == 1 || c.started().IsZero() || runsItsSpec(c) {
		return false
	}
	writes := writesOf(pod.ManagedFields, containersPath)
	if len(writes) == 0 || c.started().After(writes[0].time) {
		return false
	}
	return pod.Generation > 1 || writes[0].time.After(pod.CreationTimestamp.Time)
}

// judgeReplica is for the kinds that keep no revisions, so that only a pod's age tells which template it was made from.
func (j *judging) judgeReplica(w *workload, pod *corev1.Pod) *stalePod {
	writes := writesOf(w.object.GetManagedFields(), templatePath)
	if w.object.GetGeneration() <= 1 || len(writes) == 0 || pod.CreationTimestamp.After(writes[0].time) {
		return nil
	}
	// The write may have changed only the number of pods. That doubt is not enough to refuse someone else's.
	if !j.hasWritten(w.key) && matches(podSpecOf(w.object), &pod.Spec) {
		return nil
	}
	return &stalePod{reason: "is older than its template", remedy: replacePod}
}
