package manifest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Uses reports whether the workload's pods refer, even optionally, to the ConfigMap, Secret, ServiceAccount or
// PersistentVolumeClaim of that name in their namespace.
func Uses(workload Object, kind, name string) bool {
	spec, named := podSpecOf(workload), map[string]bool{}
	noteReferences(spec, named)
	noteOtherReferences(spec, named)
	return named[kind+"/"+name]
}

// ReadsSecret reports whether the workload's pods take config from any Secret.
func ReadsSecret(workload Object) bool {
	named := map[string]bool{}
	noteReferences(podSpecOf(workload), named)
	for reference := range named {
		if strings.HasPrefix(reference, "Secret/") {
			return true
		}
	}
	return false
}

// podSpecOf is nil for an object that has no pods.
func podSpecOf(workload Object) any {
	path, hasPod := podPath(workload)
	if workload.GetKind() == "CronJob" {
		path, hasPod = []string{"spec", "jobTemplate", "spec", "template"}, true
	}
	if !hasPod {
		return nil
	}
	spec, _, _ := unstructured.NestedFieldNoCopy(workload.Object, append(path, "spec")...)
	return spec
}

// noteOtherReferences finds what a pod needs without reading it as config.
func noteOtherReferences(value any, named map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			noteOtherReferences(item, named)
		}
	case map[string]any:
		for key, field := range value {
			switch key {
			case "serviceAccountName", "serviceAccount":
				named[fmt.Sprint("ServiceAccount/", field)] = true
			case "claimName":
				named[fmt.Sprint("PersistentVolumeClaim/", field)] = true
			case "secretName":
				named[fmt.Sprint("Secret/", field)] = true
			case "nodePublishSecretRef":
				noteSecret(field, named)
			case "imagePullSecrets":
				references, _ := field.([]any)
				for _, reference := range references {
					noteSecret(reference, named)
				}
			default:
				noteOtherReferences(field, named)
			}
		}
	}
}

func noteSecret(reference any, named map[string]bool) {
	fields, _ := reference.(map[string]any)
	named[fmt.Sprint("Secret/", fields["name"])] = true
}

// HasPods reports whether objects of the kind may be workloads to Uses.
func HasPods(kind string) bool {
	kinds := []string{"Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob", "Rollout"}
	return slices.Contains(kinds, kind)
}
