package application

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
)

// maker is who made a workload that only a Service makes a part of the application.
type maker int

const (
	someoneElse maker = iota
	earlierDeploy
	endedRun
	// otherRun is a run of this project that is not known to have ended.
	otherRun
)

func makerOf(id owner.Identity, m marks.Marks) maker {
	switch {
	case id.HasDeployed(m):
		return earlierDeploy
	case id.IsAbandoned(m):
		return endedRun
	case id.HasMadeForRun(m) && m.Holder != marks.Owner():
		return otherRun
	}
	return someoneElse
}

// look takes a snapshot, and finds out who made the strangers in it.
func (k *checking) look(ctx context.Context) (*snapshot, error) {
	seen, err := k.looker.look(ctx, k.Client)
	if err != nil {
		return nil, err
	}
	for _, w := range seen.workloads {
		if w.behind == (owner.Key{}) {
			continue
		}
		m, err := k.marksOf(ctx, w)
		if err != nil {
			return nil, err
		}
		w.maker = makerOf(k.Identity, m)
	}
	return seen, nil
}

// marksOf gives a chart's workload those of its release, unless this run has that.
func (k *checking) marksOf(ctx context.Context, w *workload) (marks.Marks, error) {
	own, release := owner.MarksOf(w.object), owner.ReleaseKeyOf(w.object)
	if own.Lifetime != "" || release.Name == "" || !owner.CanMarkReleases() {
		return own, nil
	}
	found, err := owner.ReleaseSubject(release.Namespace, release.Name).Look(ctx, k.Client)
	if apierrors.IsForbidden(err) {
		return own, nil
	}
	if found == nil || found.Marks.Holder == marks.Owner() {
		return own, err
	}
	return found.Marks, nil
}

// judgeStranger is for a workload that the run has not deployed, and that a Service of the application selects.
func (j *judging) judgeStranger(w *workload) *stalePod {
	if w.behind == (owner.Key{}) || j.hasWritten(w.key) {
		return nil
	}
	services := j.servicesOf(w)
	sharesService := slices.ContainsFunc(j.workloads, func(other *workload) bool {
		isShared := func(key owner.Key) bool { return slices.Contains(services, key) }
		return j.hasWritten(other.key) && slices.ContainsFunc(j.servicesOf(other), isShared)
	})
	// It may be all that answers, as when the run's own pods have the wrong labels.
	answersForRun := sharesService || slices.ContainsFunc(services, j.hasWritten)
	// A step may well expose what was deployed before. A Service in the manifests is meant for the pods in the manifests.
	standsInForOwnPods := sharesService || slices.ContainsFunc(services, j.hasDeployed)
	_, isOfRollout := j.Awaited[w.behind]
	switch {
	case w.maker == earlierDeploy && (standsInForOwnPods || j.hasWrittenInstanceLike(w)):
		return &stalePod{reason: "was left by an earlier `verify deploy`, and this run does not deploy it", remedy: deleteWorkload}
	case w.maker == endedRun && answersForRun:
		return &stalePod{reason: "was left by an earlier run, and this one does not deploy it", remedy: deleteWorkload}
	case w.maker == otherRun && answersForRun:
		return &stalePod{reason: "belongs to another run of this project, which may not have ended", remedy: awaitOtherRun}
	case sharesService:
		addOnce(&j.found.warnings, "%s also sends requests to %s, which this run does not deploy", nameOf(w.behind), nameOf(w.key))
	case isOfRollout && len(j.Awaited[w.behind]) == 0 && w.isLasting() && w.livePods() > 0:
		// Without pruning, a workload that a revision has renamed stays, and answers with the revision before.
		return &stalePod{reason: "is no part of the revision that was waited for", remedy: awaitOtherRun}
	case standsInForOwnPods:
		const format = "%s sends requests to %s, which this run does not deploy, and to no pod of this run; check its selector"
		addOnce(&j.found.warnings, format, nameOf(w.behind), nameOf(w.key))
	}
	return nil
}

// servicesOf lists the application's Services that select a pod of the workload.
func (j *judging) servicesOf(w *workload) []owner.Key {
	var keys []owner.Key
	for key, object := range j.objects {
		isSelected := func(pod *corev1.Pod) bool { return selects(object, pod) }
		if classOf(key) == service && slices.ContainsFunc(w.pods, isSelected) {
			keys = append(keys, key)
		}
	}
	return keys
}

// hasWrittenInstanceLike reports whether the run has made a workload of the same kind from the same generateName.
func (j *judging) hasWrittenInstanceLike(w *workload) bool {
	prefix := w.object.GetGenerateName()
	return prefix != "" && slices.ContainsFunc(j.Written, func(written Written) bool {
		return written.Key.Kind == w.key.Kind && written.Object.GetGenerateName() == prefix
	})
}
