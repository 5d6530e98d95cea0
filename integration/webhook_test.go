//go:build integration

package integration

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// webhook has the API server ask answer about each pod created in the namespace. It returns once that is so.
func (p *project) webhook(name string, answer func(*corev1.Pod) admissionv1.AdmissionResponse) *httptest.Server {
	p.needsLocalNode()
	var reached atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var (
			review admissionv1.AdmissionReview
			pod    corev1.Pod
		)
		if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &pod) != nil {
			http.Error(w, "not a review of a pod", http.StatusBadRequest)
			return
		}
		reached.Store(true)
		review.Response = new(answer(&pod))
		review.Response.UID = review.Request.UID
		_ = json.NewEncoder(w).Encode(review)
	}))
	p.Cleanup(server.Close)
	ca := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	p.apply(`
		apiVersion: admissionregistration.k8s.io/v1
		kind: MutatingWebhookConfiguration
		metadata: {name: $NAMESPACE}
		webhooks:
		  - name: ` + name + `
		    clientConfig: {url: "` + server.URL + `", caBundle: ` + ca + `}
		    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NAMESPACE}}
		    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
		    sideEffects: None
		    admissionReviewVersions: [v1]`)
	probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "i"}}}}
	p.await("the webhook to be called", func() bool {
		_, _ = p.client.CoreV1().Pods(p.namespace).Create(p.Context(), probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return reached.Load()
	})
	return server
}

func refusing(*corev1.Pod) admissionv1.AdmissionResponse {
	return admissionv1.AdmissionResponse{Result: &metav1.Status{Message: "images must be signed"}}
}

func TestWebhookDenied(t *testing.T) {
	p := newProject(t)
	p.webhook("policy.example.com", refusing)
	p.script("true")
	p.diagnosed("error", "webhook-denied").says(`"policy.example.com"`, "images must be signed")
}

func TestWebhookUnreachable(t *testing.T) {
	p := newProject(t)
	p.webhook("policy.example.com", refusing).Close()
	p.script("true")
	p.diagnosed("error", "webhook-unreachable").says(`waiting: admission webhook "policy.example.com" does not answer`)
}
