package manifest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestWhichFieldsGetAnImage(t *testing.T) {
	const (
		pod = "apiVersion: v1, kind: Pod, spec: {containers: [{image: app, env: [{name: image, value: app}]}], " +
			"initContainers: [{image: app}], nodeSelector: {image: app}, volumes: [{rbd: {image: app}}, {image: {reference: app}}]}"
		configMap = "apiVersion: v1, kind: ConfigMap, data: {image: app, worker: app}"
		custom    = "apiVersion: acme.example/v1, kind: Shop, spec: {image: app, workers: [{workerImage: 'app:1'}], " +
			"selector: {matchLabels: {image: app}}, env: {image: app}, imagePullSecrets: [{name: app}]}"
		containers, initContainers, volumes = ".spec.containers.image", ".spec.initContainers.image", ".spec.volumes.image.reference"
		workers                             = ".spec.workers.workerImage"
	)
	allOfPod := []string{containers, initContainers, volumes}
	rule := func(kind string, paths ...string) []Rule { return []Rule{{kind, paths}} }
	for name, c := range map[string]struct {
		object               string
		allow, deny          []Rule
		replaced, unreplaced []string
	}{
		"a pod":           {object: pod, replaced: allOfPod},
		"a ConfigMap":     {object: configMap},
		"a Service":       {object: "apiVersion: v1, kind: Service, spec: {selector: {image: app}}"},
		"a StorageClass":  {object: "apiVersion: storage.k8s.io/v1, kind: StorageClass, parameters: {image: app}"},
		"a custom kind":   {object: custom, replaced: []string{".spec.image"}, unreplaced: []string{workers}},
		"an allowed path": {object: configMap, allow: rule("ConfigMap", ".data.worker"), replaced: []string{".data.worker"}},
		"another case":    {object: configMap, allow: rule("Configmap", ".data.worker"), replaced: []string{".data.worker"}},
		"an allowed kind": {object: configMap, allow: rule("ConfigMap", ".*"), replaced: []string{".data.image"}},
		"a path through a list": {
			object: custom, allow: rule("Shop.acme.example", ".*", ".spec.workers.*.workerImage"),
			replaced: []string{".spec.image", workers},
		},
		"only the allowed path": {
			object: pod, allow: rule("Pod", containers), replaced: []string{containers}, unreplaced: []string{initContainers, volumes},
		},
		"a denied path":        {object: pod, deny: rule("Pod", initContainers), replaced: []string{containers, volumes}},
		"a denied kind":        {object: custom, allow: rule("Shop.acme.example", workers), deny: rule("Shop.acme.example", ".*")},
		"rules without images": {object: pod, allow: rule("Pod"), deny: rule("Pod"), replaced: allOfPod},
		"another group's rule": {object: pod, deny: rule("Pod.acme.example", ".*"), replaced: allOfPod},
		"a Confluent kind": {
			object:   "apiVersion: platform.confluent.io/v1, kind: Kafka, spec: {image: {application: app}}",
			replaced: []string{".spec.image.application"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			selector := Selector{}.With(c.allow, c.deny)
			objects := objectsOf(t, "{metadata: {name: it, labels: {image: app}}, "+c.object+"}")
			selector.Substitute(objects, map[string]string{"app": "built:1"})

			var replaced, unreplaced []string
			eachField(objects[0], func(_ schema.GroupKind, f field) string {
				if f.value == "built:1" {
					replaced = append(replaced, f.path())
				}
				return f.value
			})
			slices.Sort(replaced)
			for _, mention := range selector.Unreplaced(objects) {
				unreplaced = append(unreplaced, mention.Path)
			}
			if diff := cmp.Diff(c.replaced, replaced) + cmp.Diff(c.unreplaced, unreplaced); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLaterRulesReplaceThoseOfTheirKind(t *testing.T) {
	denyAll := []Rule{{"Pod", []string{EveryImage}}, {"Job.batch", []string{EveryImage}}}
	selector := Selector{}.With(nil, denyAll).With([]Rule{{"Pod", []string{EveryImage}}}, nil)
	objects := objectsOf(t,
		"{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{image: a}]}}",
		"{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {containers: [{image: b}]}}}}")
	if got := selector.References(objects); !slices.Equal(got, []string{"a"}) {
		t.Errorf("the images are %v", got)
	}
	if selector.Keeps(objects[0], "a") || !selector.Keeps(objects[1], "b") || selector.Keeps(objects[1], "c") {
		t.Error("only the Job's own image is kept")
	}
}
