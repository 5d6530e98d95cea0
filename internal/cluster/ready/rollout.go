package ready

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// rollout is what a Deployment, StatefulSet or DaemonSet says of its own update.
type rollout struct {
	// byStatus is kstatus's judgement.
	byStatus *diag.Unready
	// observed says that the status is about the current spec.
	observed bool
	// onDelete says that pods are replaced only when someone deletes them.
	onDelete bool
	// partitioned says that some pods stay at an older revision on purpose.
	partitioned bool

	replicas, readyReplicas int32
}

// rolloutFields are those that the three kinds spell alike, where they have them.
type rolloutFields struct {
	Spec struct {
		Replicas       int32                            `json:"replicas"`
		UpdateStrategy appsv1.StatefulSetUpdateStrategy `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		ReadyReplicas      int32 `json:"readyReplicas"`
	} `json:"status"`
}

func rolloutOf(object manifest.Object) (rollout, error) {
	byStatus, err := judgeStatus(object)
	if err != nil {
		return rollout{}, err
	}
	fields, err := objects.As[rolloutFields](object)
	if err != nil {
		return rollout{}, err
	}
	strategy := fields.Spec.UpdateStrategy
	return rollout{
		byStatus:      byStatus,
		observed:      fields.Status.ObservedGeneration >= object.GetGeneration(),
		onDelete:      strategy.Type == appsv1.OnDeleteStatefulSetStrategyType,
		partitioned:   strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0,
		replicas:      fields.Spec.Replicas,
		readyReplicas: fields.Status.ReadyReplicas,
	}, nil
}

// dependsOnPods is false where the status alone decides, so that the pods need not be read.
func (r rollout) dependsOnPods() bool {
	if !r.observed || r.partitioned {
		return false
	}
	// With OnDelete, only the pods tell a rollout that is under way from one that will never finish.
	return r.byStatus == nil || r.onDelete
}

// judge adds what kstatus leaves out: a pod of an older revision, even one that is
// terminating, could answer a test in the new one's place. older is such a pod, or nil.
func (r rollout) judge(older *corev1.Pod) *diag.Unready {
	switch {
	case !r.observed:
		return cmp.Or(r.byStatus, &diag.Unready{Status: notSeenYet})
	case !r.dependsOnPods():
		return r.byStatus
	case older != nil:
		return r.judgeOlderPod(older)
	case r.readyReplicas < r.replicas:
		return &diag.Unready{Status: fmt.Sprintf("%d of %d pods are ready", r.readyReplicas, r.replicas)}
	}
	return r.byStatus
}

func (r rollout) judgeOlderPod(pod *corev1.Pod) *diag.Unready {
	terminating := pod.DeletionTimestamp != nil
	if r.onDelete && !terminating {
		return &diag.Unready{
			Status: "pod " + pod.Name + " is of an older revision, and updateStrategy OnDelete will not replace it",
			Failed: true,
		}
	}
	return &diag.Unready{
		Status:   "pod " + pod.Name + " of an older revision has not stopped yet",
		Draining: terminating && r.byStatus == nil,
	}
}
