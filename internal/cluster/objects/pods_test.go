package objects

import (
	"net/http"
	"net/http/httptest"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/cluster/kube"
)

func workloadRef(kind string) Ref {
	version := appsv1.SchemeGroupVersion
	return Ref{RESTMapping: &meta.RESTMapping{GroupVersionKind: version.WithKind(kind), Resource: version.WithResource("things")}, Name: "web"}
}

func TestWhichPodIsOlder(t *testing.T) {
	workload := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"updateRevision": "2"}}}
	workload.SetAnnotations(map[string]string{appsv1.DeprecatedTemplateGeneration: "2"})
	for _, c := range []struct {
		kind     string
		owner    types.UID
		revision string
		phase    corev1.PodPhase
		want     bool
	}{
		{"Deployment", "new", "", corev1.PodRunning, false},
		{"Deployment", "old", "", corev1.PodRunning, true},
		{"Deployment", "old", "", corev1.PodPending, true},
		{"Deployment", "old", "", corev1.PodFailed, false},
		{"Deployment", "foreign", "", corev1.PodRunning, false},
		{"StatefulSet", "new", "1", corev1.PodRunning, true},
		{"StatefulSet", "new", "2", corev1.PodRunning, false},
		{"DaemonSet", "new", "1", corev1.PodRunning, true},
		{"DaemonSet", "new", "2", corev1.PodRunning, false},
	} {
		pod := &corev1.Pod{Status: corev1.PodStatus{Phase: c.phase}}
		pod.OwnerReferences = []metav1.OwnerReference{{UID: c.owner, Controller: new(true)}}
		pod.Labels = map[string]string{appsv1.ControllerRevisionHashLabelKey: c.revision, "pod-template-generation": c.revision}
		older := olderPods(workloadRef(c.kind), workload, []*corev1.Pod{pod}, []types.UID{"old", "new"}, []types.UID{"new"})
		if got := len(older) > 0; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAFailedFindReturnsNoObject(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer server.Close()
	client, err := NewClient(&kube.Connection{Config: &rest.Config{Host: server.URL}}, "default", 0)
	if err != nil {
		t.Fatal(err)
	}
	found, err := client.Find(t.Context(), workloadRef("Deployment"))
	if len(found) > 0 || !apierrors.IsForbidden(err) {
		t.Errorf("got %d objects and %v", len(found), err)
	}
}
