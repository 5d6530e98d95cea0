package oldpods

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

func parse(t *testing.T, kind, fields string) manifest.Object {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{apiVersion: apps/v1, kind: "+kind+", "+fields+"}"), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestStrategyOf(t *testing.T) {
	const byDefault = "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}"
	for _, c := range []struct {
		kind, spec string
		want       strategy
	}{
		{"Deployment", "replicas: 1, " + byDefault, createsFirst},
		{"Deployment", "replicas: 3, " + byDefault, createsFirst},
		{"Deployment", "replicas: 4, " + byDefault, deletesFirst},
		{"Deployment", "replicas: 1, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}", deletesFirst},
		{"Deployment", "replicas: 1, strategy: {type: Recreate}", deletesFirst},
		{"Deployment", "replicas: 1, paused: true, " + byDefault, keepsPods},
		{"StatefulSet", "updateStrategy: {type: RollingUpdate}", deletesFirst},
		{"StatefulSet", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}", deletesFirst},
		{"StatefulSet", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}", keepsPods},
		{"StatefulSet", "updateStrategy: {type: OnDelete}", keepsPods},
		{"DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}", deletesFirst},
		{"DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}", createsFirst},
		{"DaemonSet", "updateStrategy: {type: OnDelete}", keepsPods},
		{"Deployment", "replicas: many", keepsPods},
	} {
		if got := strategyOf(parse(t, c.kind, "spec: {"+c.spec+"}")); got != c.want {
			t.Errorf("%s with %s: got %d, want %d", c.kind, c.spec, got, c.want)
		}
	}
}

func TestHasSameTemplate(t *testing.T) {
	const template = "template: {spec: {containers: [{name: a, image: one}]}}"
	for spec, want := range map[string]bool{
		template + ", replicas: 5":                                true,
		"template: {spec: {containers: [{name: a, image: two}]}}": false,
		"template: unreadable":                                    true,
	} {
		if got := hasSameTemplate(parse(t, "Deployment", "spec: {"+template+"}"), parse(t, "Deployment", "spec: {"+spec+"}")); got != want {
			t.Errorf("%s: got %v", spec, got)
		}
	}
}

func controlled(name string, controller types.UID) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, OwnerReferences: []metav1.OwnerReference{{UID: controller, Controller: new(true)}}}
}

func TestOlderReplicaSets(t *testing.T) {
	template := func(image string, labels map[string]string) corev1.PodTemplateSpec {
		spec := corev1.PodSpec{Containers: []corev1.Container{{Image: image}}}
		return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
	}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{UID: "ours"}}
	deployment.Spec.Template = template("new", map[string]string{"app": "web"})
	for _, c := range []struct {
		controller types.UID
		image      string
		replicas   int32
		isOlder    bool
	}{
		{"ours", "old", 1, true},
		{"ours", "new", 1, false},
		{"ours", "old", 0, false},
		{"theirs", "old", 1, false},
	} {
		set := appsv1.ReplicaSet{ObjectMeta: controlled("set", c.controller)}
		set.Spec.Replicas = &c.replicas
		set.Spec.Template = template(c.image, map[string]string{"app": "web", "pod-template-hash": "1"})
		if got := len(olderReplicaSets(deployment, []appsv1.ReplicaSet{set})) == 1; got != c.isOlder {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyAWorkloadsOwnPodsArePicked(t *testing.T) {
	pods := []*corev1.Pod{{ObjectMeta: controlled("a", "theirs")}, {ObjectMeta: controlled("b", "ours")}, {}}
	if got := controlledBy(pods, "ours"); !slices.Equal(got, pods[1:2]) {
		t.Errorf("got %v", got)
	}
}

func TestIsPausedByUs(t *testing.T) {
	for write, want := range map[string]bool{
		`{manager: verify-rollout, fieldsV1: {"f:spec": {"f:paused": {}}}}`:  true,
		`{manager: kubectl-rollout, fieldsV1: {"f:spec": {"f:paused": {}}}}`: false,
		`{manager: verify, fieldsV1: {"f:spec": {"f:paused": {}}}}`:          false,
		`{manager: verify-rollout, fieldsV1: {"f:spec": {}}}`:                false,
	} {
		if got := isPausedByUs(parse(t, "Deployment", "metadata: {managedFields: ["+write+"]}")); got != want {
			t.Errorf("%s: got %v", write, got)
		}
	}
}

func TestMayGetAhead(t *testing.T) {
	for _, c := range []struct {
		kind, hookEvent string
		want            bool
	}{
		{"Deployment", "test", true},
		{"Deployment", "pre-upgrade", false},
		{"Deployment", "post-upgrade", false},
		{"StatefulSet", "pre-upgrade", false},
		{"StatefulSet", "post-upgrade", true},
	} {
		r := objects.Ref{RESTMapping: &meta.RESTMapping{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind(c.kind)}}
		if got := mayGetAhead(r, []string{c.hookEvent}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
