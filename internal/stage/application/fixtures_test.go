package application

import (
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

var (
	newDigest  = "sha256:" + strings.Repeat("1", 64)
	oldDigest  = "sha256:" + strings.Repeat("0", 64)
	newImage   = "registry.example/shop:dev@" + newDigest
	shopConfig = corev1.LocalObjectReference{Name: "shop"}
	oldImage   = "registry.example/shop:dev@" + oldDigest
)

// second is a moment, counted from an arbitrary one.
func second(n int) metav1.Time { return metav1.NewTime(time.Date(2026, 1, 2, 3, 4, n, 0, time.UTC)) }

// wrote is a manager's entry for one field.
func wrote(manager string, at int, path ...string) metav1.ManagedFieldsEntry {
	fields := "{}"
	for i := len(path) - 1; i >= 0; i-- {
		fields = fmt.Sprintf(`{"f:%s":%s}`, path[i], fields)
	}
	return metav1.ManagedFieldsEntry{Manager: manager, Time: new(second(at)), FieldsV1: metav1.NewFieldsV1(fields)}
}

func untyped(typed runtime.Object) manifest.Object {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		panic(err)
	}
	object, err := objects.From(typed)
	if err != nil {
		panic(err)
	}
	object.Object = fields // with its status
	return object
}

// scene is a workload called shop with one pod, and a ConfigMap. As it starts out, all is fresh, and the run has written both.
type scene struct {
	kind     string
	meta     metav1.ObjectMeta
	template corev1.PodSpec
	pod      *corev1.Pod
	config   *corev1.ConfigMap
	revision string
	// began is when the run did.
	began int
	// writes are "config" and "workload", in the order in which the run wrote them.
	writes []string
	images map[string]string
}

func newScene() *scene {
	spec := corev1.PodSpec{RestartPolicy: corev1.RestartPolicyAlways, Containers: []corev1.Container{{
		Name: "shop", Image: newImage,
		EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: shopConfig}}},
	}}}
	return &scene{
		kind: "Deployment", template: *spec.DeepCopy(), revision: "1",
		meta: metav1.ObjectMeta{
			Name: "shop", Namespace: "test", UID: "workload", Generation: 1, CreationTimestamp: second(10),
			Annotations:   map[string]string{revisionAnnotation: "1"},
			ManagedFields: []metav1.ManagedFieldsEntry{wrote("verify", 10, templatePath...)},
		},
		pod: &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Name: "shop-1", Namespace: "test", UID: "pod", Generation: 1, CreationTimestamp: second(10),
				OwnerReferences: []metav1.OwnerReference{{UID: "set", Controller: new(true)}},
			},
			Spec: spec,
			Status: corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{
				Name: "shop", ImageID: "registry.example/shop@" + newDigest,
				State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: second(12)}},
			}}},
		},
		config: &corev1.ConfigMap{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{
				Name: "shop", Namespace: "test", UID: "config", CreationTimestamp: second(0),
				ManagedFields: []metav1.ManagedFieldsEntry{wrote("verify", 5, "data", "WORD")},
			},
			Data: map[string]string{"WORD": "good"},
		},
		writes: []string{"config", "workload"},
		images: map[string]string{"shop": newImage},
	}
}

func (s *scene) status() *corev1.ContainerStatus { return &s.pod.Status.ContainerStatuses[0] }

// run has the pod ask for an image, and the runtime say that it runs that digest.
func (s *scene) run(image, digest string) {
	s.pod.Spec.Containers[0].Image, s.status().ImageID = image, "registry.example/shop@"+digest
}

// deploy is run, with a template that asks for the same.
func (s *scene) deploy(image, digest string) {
	s.run(image, digest)
	s.template.Containers[0].Image = image
}

func (s *scene) writeConfig(manager string, at int) {
	s.config.ManagedFields = []metav1.ManagedFieldsEntry{wrote(manager, at, "data", "WORD")}
}

func (s *scene) mountConfig(subPath string) {
	source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "shop"}}
	s.pod.Spec.Volumes = []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: source}}}
	s.pod.Spec.Containers[0].EnvFrom = nil
	s.pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "config", SubPath: subPath}}
}

func (s *scene) stamp() {
	digest := manifest.Configs{Objects: []manifest.Object{untyped(s.config)}}.Digest(s.object())
	s.pod.Annotations = map[string]string{manifest.StampAnnotation: digest}
}

func (s *scene) complete() {
	s.kind, s.pod.Status.Phase = "Job", corev1.PodSucceeded
	s.status().State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{StartedAt: second(12)}}
}

func (s *scene) object() manifest.Object {
	template := corev1.PodTemplateSpec{Spec: s.template}
	switch s.kind {
	case "Pod":
		pod := s.pod.DeepCopy()
		pod.APIVersion, pod.Kind = "v1", "Pod"
		return untyped(pod)
	case "Job":
		return untyped(&batchv1.Job{
			TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: s.meta,
			Spec: batchv1.JobSpec{Template: template}, Status: batchv1.JobStatus{CompletionTime: new(second(13))},
		})
	}
	return untyped(&appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: s.kind}, ObjectMeta: s.meta,
		Spec: appsv1.DeploymentSpec{Template: template}, Status: appsv1.DeploymentStatus{ObservedGeneration: 1},
	})
}

func (s *scene) snapshot() *snapshot {
	object, config := s.object(), untyped(s.config)
	w := &workload{key: keyOf(object), object: object}
	if s.pod != nil {
		w.pods = []*corev1.Pod{s.pod.DeepCopy()}
	}
	return &snapshot{
		workloads: []*workload{w},
		objects:   map[owner.Key]manifest.Object{w.key: object, keyOf(config): config},
		revisions: map[types.UID]string{"set": s.revision},
		clock:     clock{server: second(10).Time, local: second(10).Time},
	}
}

func (s *scene) subject() Subject {
	subject := Subject{
		Images:       s.images,
		IsDeployed:   func(object manifest.Object) bool { return object.GetLabels()["deployed"] != "" },
		IsHandedOver: func(object manifest.Object) bool { return object.GetLabels()["handed-over"] != "" },
	}
	for _, what := range s.writes {
		object := s.object()
		if what == "config" {
			object = untyped(s.config)
		}
		subject.Written = append(subject.Written, Written{Key: keyOf(object), Object: object, RoundBegan: second(s.began).Time})
	}
	return subject
}
