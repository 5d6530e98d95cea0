package ready

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

const (
	revisionAnnotation = "deployment.kubernetes.io/revision"
	kueueLabel         = "kueue.x-k8s.io/queue-name"
)

// podMakers are the resources whose pods a Service may select. A custom kind, such as Argo's Rollout, usually makes one of them.
var podMakers = []string{
	"deployments.apps", "statefulsets.apps", "daemonsets.apps", "replicasets.apps", "replicationcontrollers", "jobs.batch", "cronjobs.batch",
}

// workload has the fields of those kinds that say whether they are meant to have pods.
type workload struct {
	Kind              string `json:"kind"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas    *int32                  `json:"replicas"`
		Paused      bool                    `json:"paused"`
		Suspend     bool                    `json:"suspend"`
		Template    corev1.PodTemplateSpec  `json:"template"`
		JobTemplate batchv1.JobTemplateSpec `json:"jobTemplate"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64        `json:"observedGeneration"`
		ReadyReplicas      int32        `json:"readyReplicas"`
		CompletionTime     *metav1.Time `json:"completionTime"`
	} `json:"status"`
}

// whyIdle is empty for a workload that is meant to have pods now.
func (w *workload) whyIdle() string {
	switch {
	case w.Spec.Replicas != nil && *w.Spec.Replicas == 0:
		return "is scaled to zero"
	case w.Spec.Paused && w.Annotations[revisionAnnotation] == "":
		return "is paused"
	case w.Kind == "CronJob":
		return "runs on a schedule"
	case w.isSuspendedAsWritten():
		return "is suspended"
	case w.Status.CompletionTime != nil:
		return "has completed"
	}
	return ""
}

// isSuspendedAsWritten tells a manifest's wish from a queue's hold, after which the Job is going to run.
func (w *workload) isSuspendedAsWritten() bool {
	setsIt := func(write metav1.ManagedFieldsEntry) bool {
		isDeployer := write.Manager == k8sjob.ManagedBy || write.Manager == "helm"
		return isDeployer && write.FieldsV1 != nil && bytes.Contains(write.FieldsV1.GetRawBytes(), []byte(`"f:suspend"`))
	}
	return w.Spec.Suspend && w.Labels[kueueLabel] == "" && slices.ContainsFunc(w.ManagedFields, setsIt)
}

// judgePaused wants the pods that a paused Deployment has, since no rollout will come. That they may be of an older
// template is for the check of the application to find.
func judgePaused(w *workload) *diag.Unready {
	switch {
	case w.Status.ObservedGeneration < w.Generation:
		return &diag.Unready{Status: notSeenYet}
	case w.whyIdle() == "" && w.Spec.Replicas != nil && w.Status.ReadyReplicas < *w.Spec.Replicas:
		return &diag.Unready{Status: fmt.Sprintf("it is paused, and %d of %d pods are ready", w.Status.ReadyReplicas, *w.Spec.Replicas)}
	}
	return nil
}

// idleBehind says why a Service is meant to have no pods. It is empty unless it selects some workload's, and all such are idle.
func idleBehind(service *corev1.Service, all []*workload) string {
	selector := labels.SelectorFromSet(service.Spec.Selector)
	var reasons []string
	for _, w := range all {
		template := w.Spec.Template
		if w.Kind == "CronJob" {
			template = w.Spec.JobTemplate.Spec.Template
		}
		if !selector.Matches(labels.Set(template.Labels)) {
			continue
		}
		if w.whyIdle() == "" || isSuperseded(w, all) {
			return ""
		}
		reasons = append(reasons, strings.ToLower(w.Kind)+"/"+w.Name+" "+w.whyIdle())
	}
	if len(reasons) == 0 {
		return ""
	}
	return reasons[0]
}

// isSuperseded reports whether a ReplicaSet is empty only because its pods have moved on to another revision.
func isSuperseded(set *workload, all []*workload) bool {
	controller := metav1.GetControllerOfNoCopy(set)
	return set.Kind == "ReplicaSet" && controller != nil && slices.ContainsFunc(all, func(other *workload) bool {
		ofOther := metav1.GetControllerOfNoCopy(other)
		return ofOther != nil && ofOther.UID == controller.UID && other.whyIdle() == ""
	})
}

// isMeantToBeEmpty is for a Service that lacks endpoints. It tells the user if that is so.
func (w *wait) isMeantToBeEmpty(ctx context.Context, r objects.Ref, object manifest.Object, service *corev1.Service) (bool, error) {
	pods, _ := w.Selected(ctx, r, object) // without the right to list them, the workloads have to tell
	isOnItsWay := func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
	}
	if slices.ContainsFunc(pods, isOnItsWay) {
		return false, nil
	}
	all, err := workloadsIn(ctx, w.Client, r.Namespace)
	if err != nil {
		return false, err
	}
	reason := idleBehind(service, all)
	if reason != "" {
		w.Sink.Progressf("%s has no endpoints, as %s", r, reason)
	}
	return reason != "", nil
}

// workloadsIn passes over the kinds that the user may not list.
func workloadsIn(ctx context.Context, c objects.Client, namespace string) ([]*workload, error) {
	var all []*workload
	for _, resource := range podMakers {
		kind, err := c.Resolve(ctx, resource, "", namespace)
		if err != nil {
			return nil, err
		}
		found, err := c.Find(ctx, kind)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		for _, object := range found {
			typed, err := objects.As[workload](object)
			if err != nil {
				return nil, err
			}
			all = append(all, typed)
		}
	}
	return all, nil
}

// readinessAsDeployed is readiness, but content with a workload that its manifest holds back.
func (w *wait) readinessAsDeployed(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	if !r.Is("batch", "Job") && !r.Is("apps", "Deployment") {
		return w.readiness(ctx, c, r, object)
	}
	typed, err := objects.As[workload](object)
	if err != nil {
		return nil, err
	}
	if typed.Spec.Paused {
		return judgePaused(typed), nil
	}
	if typed.isSuspendedAsWritten() {
		return nil, nil
	}
	return w.readiness(ctx, c, r, object)
}
