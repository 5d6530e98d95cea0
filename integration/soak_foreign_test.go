//go:build integration && soak

package integration

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

// sharedName is of a ConfigMap that exists before the runs, and that their manifests name too. They may change it, but not remove it.
const sharedName = "shared"

// foreignObjects look like the application's and the tests', but cost the node nothing.
const foreignObjects = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {own: kept}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings-theirs, labels: {app: web, verify/run-id: both}}, data: {WORD: theirs}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web-theirs, labels: {app: web}},
 spec: {schedulingGates: [{name: never}], containers: [{name: main, image: app}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: check-theirs, labels: {verify/run-id: both}},
 spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
`

// soakResources are all that the applications, Helm and verify make in a namespace.
var soakResources = []string{
	"configmaps.v1.", "secrets.v1.", "services.v1.", "pods.v1.", "jobs.v1.batch", "leases.v1.coordination.k8s.io",
	"deployments.v1.apps", "replicasets.v1.apps", "statefulsets.v1.apps", "controllerrevisions.v1.apps",
}

// inventory holds objects by NAMESPACE/KIND/NAME, without what changes by itself.
type inventory map[string]unstructured.Unstructured

func (s *stage) inventory() inventory {
	client := must(dynamic.NewForConfig(s.admin))
	all := inventory{}
	add := func(resource, namespace string, options metav1.ListOptions) {
		parsed, _ := schema.ParseResourceArg(resource)
		for _, object := range must(client.Resource(*parsed).Namespace(namespace).List(s.Context(), options)).Items {
			object.SetResourceVersion("")
			object.SetManagedFields(nil)
			unstructured.RemoveNestedField(object.Object, "status")
			all[namespace+"/"+object.GetKind()+"/"+object.GetName()] = object
		}
	}
	for _, resource := range soakResources {
		add(resource, s.namespace, metav1.ListOptions{})
	}
	add("configmaps.v1.", s.lane.neighbour, metav1.ListOptions{})
	add("clusterroles.v1.rbac.authorization.k8s.io", "", metav1.ListOptions{FieldSelector: "metadata.name=" + s.namespace})
	return all
}

// plantForeignObjects is done once in a namespace. All that is there afterwards counts as foreign.
func (s *stage) plantForeignObjects() {
	s.apply(foreignObjects)
	chart := s.fork()
	chart.write("Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	chart.write("templates/all.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: of-their-release}")
	install := exec.CommandContext(s.Context(), s.helmFolder()+"/helm", "install", "web-theirs", chart.dir, "--namespace", s.namespace)
	install.Env = append([]string{"KUBECONFIG=" + s.kubeconfig}, s.env...)
	if out, err := install.CombinedOutput(); err != nil {
		s.Fatalf("helm install: %v\n%s", err, out)
	}
	s.lane.foreign = s.inventory()
}

// ours names the objects that are not foreign.
func (s *stage) ours(now inventory) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(key string) bool {
		_, isForeign := s.lane.foreign[key]
		return isForeign
	})
}

// copyMarkedObject does what a user does to keep a run's ConfigMap: under another name, and under the same in another namespace.
func (s *stage) copyMarkedObject(now inventory) {
	ours := s.ours(now)
	found := slices.IndexFunc(ours, func(key string) bool { return strings.Contains(key, "/ConfigMap/settings") })
	if found < 0 {
		return
	}
	original := now[ours[found]]
	var copies []string
	for namespace, name := range map[string]string{
		s.namespace:      "copy-of-" + string(original.GetUID()),
		s.lane.neighbour: original.GetName(),
	} {
		key := namespace + "/ConfigMap/" + name
		if _, exists := now[key]; exists {
			continue
		}
		meta := metav1.ObjectMeta{Name: name, Labels: original.GetLabels(), Annotations: original.GetAnnotations()}
		must(s.client.CoreV1().ConfigMaps(namespace).Create(s.Context(), &corev1.ConfigMap{ObjectMeta: meta}, metav1.CreateOptions{}))
		copies = append(copies, key)
		s.lane.counts.add("marked objects copied")
	}
	after := s.inventory()
	for _, key := range copies {
		s.lane.foreign[key] = after[key]
	}
}

func (s *stage) wantForeignObjectsUntouched(now inventory) {
	for key, planted := range s.lane.foreign {
		current, exists := now[key]
		if !exists || current.GetUID() != planted.GetUID() {
			s.Fatalf("FOREIGN OBJECT DELETED: %s", key)
		}
		if diff := cmp.Diff(planted.Object, current.Object); diff != "" && planted.GetName() != sharedName {
			s.Fatalf("FOREIGN OBJECT CHANGED: %s (-planted +now):\n%s", key, diff)
		}
	}
}

// wantNothingOfOurs gives the garbage collector time for the dependents of what has been removed.
func (s *stage) wantNothingOfOurs(after string) {
	var left []string
	err := wait.PollUntilContextTimeout(s.Context(), 500*time.Millisecond, 30*time.Second, true, func(context.Context) (bool, error) {
		now := s.inventory()
		s.wantForeignObjectsUntouched(now)
		left = s.ours(now)
		return len(left) == 0, nil
	})
	if err != nil {
		s.Fatalf("LEFT BEHIND after %s: %v", after, left)
	}
}
