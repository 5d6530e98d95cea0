package jobfile

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Objects parses a manifest, and replaces each List by its items.
func Objects(file *textfile.File) ([]*yamldoc.Node, error) {
	documents, err := yamldoc.Parse(file)
	return flatten(documents), err
}

func flatten(documents []*yamldoc.Node) []*yamldoc.Node {
	var objects []*yamldoc.Node
	for _, document := range documents {
		if strings.HasSuffix(document.Get("kind").Str(), "List") && document.Get("items") != nil {
			objects = append(objects, flatten(document.Get("items").Elements())...)
		} else {
			objects = append(objects, document)
		}
	}
	return objects
}

// DecodeJob names every unknown field.
func DecodeJob(object *yamldoc.Node) (*batchv1.Job, error) {
	return decode[batchv1.Job](object, "Job", "batch/v1")
}

func podAsJob(object *yamldoc.Node) (*batchv1.Job, error) {
	pod, err := decode[corev1.Pod](object, "Pod", "v1")
	if err != nil {
		return nil, err
	}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: pod.Name, GenerateName: pod.GenerateName, Namespace: pod.Namespace}}
	job.Spec.Template = corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec}
	return job, nil
}

func decode[T any](object *yamldoc.Node, kind, version string) (*T, error) {
	if written := object.Get("apiVersion").Str(); written != version {
		return nil, object.PosOf("apiVersion").Errorf("the %s's apiVersion must be %s, not %q", kind, version, written)
	}
	var checker yamldoc.Checker
	decoded := yamldoc.Decode[T](&checker, withoutServerFields(object), "the "+kind)
	return &decoded, checker.Problems.Err()
}

// withoutServerFields drops what would not be sent anyway, and may come from a newer version.
func withoutServerFields(object *yamldoc.Node) *yamldoc.Node {
	if !object.Is(yamldoc.Map) {
		return object
	}
	object = object.Without("status")
	if metadata := object.Get("metadata"); metadata.Is(yamldoc.Map) {
		object = object.With("metadata", metadata.Without("managedFields", "creationTimestamp"))
	}
	return object
}
