package application

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// class groups the kinds that this package treats alike.
type class int

const (
	// unrelated kinds neither run pods nor configure them.
	unrelated class = iota
	barePod
	job
	// replicated kinds keep a number of pods, and leave them as they are when their template changes.
	replicated
	// rolling kinds replace their pods when their template changes.
	rolling
	// custom kinds may have an operator that makes pods for them.
	custom
	service
	configuration
)

var classes = map[schema.GroupKind]class{
	{Kind: "Pod"}:                        barePod,
	{Group: "batch", Kind: "Job"}:        job,
	{Group: "apps", Kind: "ReplicaSet"}:  replicated,
	{Kind: "ReplicationController"}:      replicated,
	{Group: "apps", Kind: "Deployment"}:  rolling,
	{Group: "apps", Kind: "StatefulSet"}: rolling,
	{Group: "apps", Kind: "DaemonSet"}:   rolling,
	{Kind: "Service"}:                    service,
	{Kind: "ConfigMap"}:                  configuration,
	{Kind: "Secret"}:                     configuration,
}

func classOf(key owner.Key) class {
	if objects.IsCustomGroup(key.Group) {
		return custom
	}
	return classes[schema.GroupKind{Group: key.Group, Kind: key.Kind}]
}

// runsPods is true of the built-in workloads.
func (c class) runsPods() bool { return c == barePod || c == job || c == replicated || c == rolling }

// podSpecOf gives the spec of a Pod, or of a built-in workload's pods. It is nil for any other object.
func podSpecOf(object manifest.Object) *corev1.PodSpec {
	switch classOf(keyOf(object)) {
	case barePod:
		if pod, err := objects.As[corev1.Pod](object); err == nil {
			return &pod.Spec
		}
	case job, replicated, rolling:
		if workload, err := objects.As[withTemplate](object); err == nil {
			return &workload.Spec.Template.Spec
		}
	default:
	}
	return nil
}

type withTemplate struct {
	Spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}
