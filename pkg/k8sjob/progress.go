package k8sjob

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// phase is how far the Job has got. Pulls show only in Events.
func (v view) phase(blocker *result.Diagnosis) result.Phase {
	switch {
	case slices.ContainsFunc(v.pods, func(p podHistory) bool { return p.started }):
		return result.Running
	case diag.Queued(blocker):
		return result.Queued
	case !slices.ContainsFunc(v.pods, func(p podHistory) bool { return p.latest.Spec.NodeName != "" }):
		return result.Scheduling
	}
	for _, began := range v.events {
		if began.Reason == "Pulling" && !slices.ContainsFunc(v.events, func(e *corev1.Event) bool {
			return e.Reason == "Pulled" && e.InvolvedObject.UID == began.InvolvedObject.UID && e.InvolvedObject.FieldPath == began.InvolvedObject.FieldPath
		}) {
			return result.Pulling
		}
	}
	return result.Starting
}

// attachObjects saves what a person would have asked kubectl for, had it not been deleted.
func (run *jobRun) attachObjects() {
	v := run.tracker.view()
	job := cmp.Or(v.job, run.submitted).DeepCopy()
	job.TypeMeta, job.ManagedFields = jobType(), nil
	run.attach("job.yaml", job)
	for _, p := range v.pods {
		pod := p.latest.DeepCopy()
		pod.TypeMeta, pod.ManagedFields = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, nil
		run.attach("pods.yaml", pod)
	}
	slices.SortFunc(v.events, func(a, b *corev1.Event) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, event := range v.events {
		event = event.DeepCopy()
		event.TypeMeta, event.ManagedFields = metav1.TypeMeta{APIVersion: "v1", Kind: "Event"}, nil
		run.attach("events.yaml", event)
	}
}

func (run *jobRun) attach(file string, object runtime.Object) {
	if document, err := yaml.Marshal(object); err == nil {
		run.sink(result.Event{Kind: result.Attachment, Source: file, Text: "---\n" + strings.TrimSuffix(string(document), "\n")})
	}
}
