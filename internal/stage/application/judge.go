package application

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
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
)

// stalePod is a pod that runs older code or config.
type stalePod struct {
	workload *workload
	pod      *corev1.Pod
	// reason goes on from the pod's name.
	reason string
	remedy remedy
	// changed is when what it has missed was written, if that is known.
	changed time.Time
}

// subject reads like "pod shop-x of deployment/shop".
func (s stalePod) subject() string {
	name := nameOf(s.workload.key)
	if !isTemplate(s.pod) && classOf(s.workload.key) != barePod {
		name = "pod " + s.pod.Name + " of " + name
	}
	if s.workload.behind != "" {
		name += ", which " + s.workload.behind + " selects,"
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
				stale.workload, stale.pod = w, pod
				j.found.stale = append(j.found.stale, *stale)
			}
		}
	}
	return j.found
}

func addOnce(list *[]string, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// judgePod returns nil for a pod that is fresh.
func (j *judging) judgePod(w *workload, pod *corev1.Pod) *stalePod {
	if !isTemplate(pod) && j.isOfOlderRevision(w, pod) {
		return &stalePod{reason: "is of an older revision", remedy: awaitRollout}
	}
	for _, c := range containersOf(pod) {
		if stale := j.judgeImage(w, c); stale != nil {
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
	wanted, isOfTheRun := wantedFor(j.images, written)
	if !isOfTheRun {
		return nil
	}
	if !wanted.isProvably(written) && j.pins(w, written) {
		addOnce(&j.found.warnings, "%s runs %s, which is pinned by its digest, and not %s", nameOf(w.key), c.Image, wanted.text)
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
	return &stalePod{reason: "is older than its template", remedy: replacePod, changed: writes[0].time}
}

func (j *judging) judgeConfig(w *workload, pod *corev1.Pod, c container) *stalePod {
	started := c.started()
	if isTemplate(pod) {
		started = pod.CreationTimestamp.Time
	}
	if started.IsZero() {
		return nil // it will read its config as that is by then
	}
	_, workloadPosition := j.lastWrite(w.key)
	for _, use := range configUses(pod, c.Container) {
		config := j.objects[use.key]
		if config == nil {
			continue
		}
		_, configPosition := j.lastWrite(use.key)
		when := timing{
			podCreated: pod.CreationTimestamp.Time, containerStarted: started, configCreated: config.GetCreationTimestamp().Time,
			delivery: use.delivery, writtenAfterPod: configPosition > workloadPosition,
		}
		// Work that has ended is outdated only by config that came with it. What a later step changes is for what comes next.
		if hasEnded(pod) && (configPosition < 0 || when.writtenAfterPod) {
			continue
		}
		// Files that a controller renews are meant to be read again, and an operator knows when to restart its own pods.
		mayReload := use.delivery == asVolume || classOf(w.key) == custom
		for _, change := range changesOf(config, use) {
			when.changed = change.time
			switch {
			case when.hasSeenChange():
			case isDeployTool(change.manager) || !mayReload && !hasEnded(pod):
				reason := fmt.Sprintf("started before %s was last written, %s", nameOf(use.key), change)
				return &stalePod{reason: reason, remedy: replacePod, changed: change.time}
			case !hasEnded(pod):
				addOnce(&j.found.warnings, "%s started before %s was last written, %s", nameOf(w.key), nameOf(use.key), change)
			}
		}
	}
	return nil
}
