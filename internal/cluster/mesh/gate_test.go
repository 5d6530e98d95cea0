package mesh

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// meshedCluster has a namespace that asks for injection, and an injector that is not ready until heal is called.
func meshedCluster(t *testing.T) (client *fake.Clientset, heal func()) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: labelled("istio-injection=enabled")}}
	injector := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "istiod", Namespace: "istio-system", Labels: labelled("app=istiod")}}
	client = fake.NewClientset(namespace, injector)
	return client, func() {
		injector.Status.Phase = corev1.PodRunning
		if _, err := client.CoreV1().Pods(injector.Namespace).UpdateStatus(t.Context(), injector, metav1.UpdateOptions{}); err != nil {
			t.Error(err)
		}
	}
}

func admit(ctx context.Context, gate *Gate) *result.Diagnosis {
	plan := &k8sjob.Plan{Job: &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "shop"}}}
	return gate.Admit(ctx, plan, func(result.Event) {})
}

func TestTheGateRemembersOnlySuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, heal := meshedCluster(t)
		serverIsDown := true
		client.PrependReactor("get", "namespaces", func(clienttesting.Action) (bool, runtime.Object, error) {
			return serverIsDown, nil, apierrors.NewServiceUnavailable("down")
		})
		gate := &Gate{Client: client, Patience: time.Second}
		outage := admit(t.Context(), gate)
		serverIsDown = false
		unready := admit(t.Context(), gate)
		if outage == nil || unready == nil || outage.Code == unready.Code {
			t.Fatalf("the outage gave %v, and the unready injector %v", outage, unready)
		}

		heal()
		if blocker := admit(t.Context(), gate); blocker != nil {
			t.Fatalf("the healed injector gave %v", blocker)
		}
		client.ClearActions()
		if blocker := admit(t.Context(), gate); blocker != nil || len(client.Actions()) > 0 {
			t.Errorf("the next test got %v, after the requests %v", blocker, client.Actions())
		}
	})
}

func TestACancelledTestDoesNotDecideForThoseWhoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, heal := meshedCluster(t)
		gate := &Gate{Client: client, Patience: time.Hour}
		ctx, cancel := context.WithCancel(t.Context())
		first, second := make(chan *result.Diagnosis), make(chan *result.Diagnosis)
		go func() { first <- admit(ctx, gate) }()
		synctest.Wait()
		go func() { second <- admit(t.Context(), gate) }()
		synctest.Wait()

		cancel()
		if <-first == nil {
			t.Error("the cancelled test was admitted")
		}
		heal()
		if blocker := <-second; blocker != nil {
			t.Errorf("the other test got %v", blocker)
		}
	})
}
