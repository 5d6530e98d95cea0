package application

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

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
		if config == nil || hasEnded(pod) && !j.outdatesEndedWork(w, use.key) {
			continue
		}
		_, configPosition := j.lastWrite(use.key)
		isLeftOver := workloadPosition >= 0 && configPosition < 0
		if isLeftOver && j.IsHandedOver(config) {
			reason := fmt.Sprintf("reads %s, which an earlier run left and this one does not make", nameOf(use.key))
			return &stalePod{reason: reason, remedy: deleteConfig, config: use.key}
		}
		if isLeftOver && j.IsDeployed(config) {
			addOnce(&j.found.warnings, "%s reads %s, which an earlier `verify deploy` left and this run does not deploy",
				nameOf(w.key), nameOf(use.key))
		}
		when := timing{
			podCreated: pod.CreationTimestamp.Time, containerStarted: started, configCreated: config.GetCreationTimestamp().Time,
			delivery: use.delivery, writtenAfterPod: configPosition > workloadPosition,
		}
		// Files that a controller renews are meant to be read again, and an operator knows when to restart its own pods.
		mayReload := use.delivery == asVolume || classOf(w.key) == custom
		for _, change := range changesOf(config, use) {
			when.changed = change.time
			switch {
			case when.hasSeenChange() || j.stampVouchesFor(w, pod, config, change):
			case isDeployTool(change.manager) || !mayReload && !hasEnded(pod):
				reason := fmt.Sprintf("started before %s was last written, %s", nameOf(use.key), change)
				return &stalePod{reason: reason, remedy: replacePod}
			case !hasEnded(pod):
				addOnce(&j.found.warnings, "%s started before %s was last written, %s", nameOf(w.key), nameOf(use.key), change)
			}
		}
	}
	return nil
}

// outdatesEndedWork reports whether a change of that config calls for a Job or Pod to run again. What a later step changes is for
// what comes next. What others have changed, such as a hook, counts if the run has deployed the work and found it done already.
func (j *judging) outdatesEndedWork(w *workload, config owner.Key) bool {
	written, workloadPosition := j.lastWrite(w.key)
	if _, configPosition := j.lastWrite(config); configPosition >= 0 {
		return configPosition < workloadPosition
	}
	return workloadPosition >= 0 && w.object.GetCreationTimestamp().Time.Before(j.clock.at(written.RoundBegan))
}

// stampVouchesFor reports whether a write is known to have left the content that the pod was made for, as when Helm changes a
// label or makes a hook anew. A running pod may have restarted while the content was another, so for it only the latter counts.
func (j *judging) stampVouchesFor(w *workload, pod *corev1.Pod, config manifest.Object, change write) bool {
	isOurWrite := func(w write) bool { return w.manager == k8sjob.ManagedBy || w.manager == helmManager }
	if !isOurWrite(change) || !hasEnded(pod) && !change.time.Equal(config.GetCreationTimestamp().Time) {
		return false
	}
	var stamped manifest.Configs
	for key, object := range j.objects {
		if classOf(key) == configuration && slices.ContainsFunc(writesOf(object.GetManagedFields(), dataPaths()...), isOurWrite) {
			stamped.Objects = append(stamped.Objects, object)
		}
	}
	// A chart's Job has its stamp on itself.
	stamp := cmp.Or(pod.Annotations[manifest.StampAnnotation], w.object.GetAnnotations()[manifest.StampAnnotation])
	return stamp != "" && stamp == stamped.Digest(w.object)
}
