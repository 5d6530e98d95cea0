package ready

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
)

// stuckApplication is what a server says of a Deployment and a Service whose one pod is not ready, by the end of the request's path.
var stuckApplication = map[string]string{
	"/deployments/web": `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "namespace": "n", "uid": "d"},
		"spec": {"replicas": 1, "selector": {"matchLabels": {"app": "web"}}}}`,
	"/services/web": `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "namespace": "n"},
		"spec": {"selector": {"app": "web"}}}`,
	"/replicasets": `{"items": [{"metadata": {"uid": "r", "ownerReferences": [{"uid": "d", "controller": true}]}}]}`,
	"/pods": `{"items": [{"metadata": {"name": "p", "namespace": "n", "ownerReferences": [{"uid": "r", "controller": true}]},
		"status": {"phase": "Running", "containerStatuses": [{"name": "c"}]}}]}`,
}

func TestNoFailedReadCrashesAWaitOrPassesIt(t *testing.T) {
	var requests, failFrom, failUntil atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if number := requests.Add(1); number >= failFrom.Load() && number <= failUntil.Load() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		body := "{}"
		for end, answer := range stuckApplication {
			if strings.HasSuffix(r.URL.Path, end) {
				body = answer
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	config := &rest.Config{Host: server.URL, QPS: -1}
	client, err := objects.NewClient(&kube.Connection{Config: config, Client: kubernetes.NewForConfigOrDie(config)}, "n", time.Second)
	if err != nil {
		t.Fatal(err)
	}
	ref := func(group, kind string) objects.Ref {
		version := schema.GroupVersion{Group: group, Version: "v1"}
		mapping := &meta.RESTMapping{Resource: version.WithResource(strings.ToLower(kind) + "s"), GroupVersionKind: version.WithKind(kind)}
		return objects.Ref{RESTMapping: mapping, Namespace: "n", Name: "web"}
	}
	refs := []objects.Ref{ref("apps", "Deployment"), ref("", "Service")}

	// Each request fails in turn, alone and with all that follow, until a pass makes fewer requests than that.
	for first := int32(1); first == 1 || first <= requests.Load(); first++ {
		for _, last := range []int32{1 << 30, first} {
			requests.Store(0)
			failFrom.Store(first)
			failUntil.Store(last)
			panicked := safe.Catch(func() {
				if Wait(t.Context(), client, refs, Options{Limit: time.Nanosecond}) == nil {
					t.Errorf("the wait passed when requests %d to %d failed", first, last)
				}
				Show(t.Context(), client, refs, "the heading")
				Attach(t.Context(), client, refs)
			})
			if panicked != nil {
				t.Fatalf("when requests %d to %d failed: %s", first, last, panicked.Details())
			}
		}
	}
}
