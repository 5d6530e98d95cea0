package ready

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

func parse(t *testing.T, text string) manifest.Object {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
		t.Fatal(err)
	}
	return object
}

func inProgress(status string) *diag.Unready { return &diag.Unready{Status: status} }

func failed(status string) *diag.Unready { return &diag.Unready{Status: status, Failed: true} }

func TestObjectsThatSpeakForThemselves(t *testing.T) {
	const (
		custom  = "apiVersion: example.com/v1\nkind: Shop\nmetadata: {generation: 2}\n"
		isReady = "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"
	)
	for _, c := range []struct {
		name   string
		judge  func(manifest.Object) (*diag.Unready, error)
		object string
		want   *diag.Unready
	}{
		{"running Job", judgeJob, "status: {active: 1}", inProgress("it has not completed")},
		{"complete Job", judgeJob, "status: {conditions: [{type: Complete, status: 'True'}]}", nil},
		{"Job not complete", judgeJob, "status: {conditions: [{type: Complete, status: 'False'}]}", inProgress("it has not completed")},
		{"failed Job", judgeJob, "status: {conditions: [{type: Failed, status: 'True', message: limit}]}", failed("limit")},
		{"Job about to fail", judgeJob, "status: {conditions: [{type: FailureTarget, status: 'True', message: late}]}", failed("late")},

		{"ready pod", judgePod, isReady, nil},
		{"succeeded pod", judgePod, "status: {phase: Succeeded}", nil},
		{"pending pod", judgePod, "status: {phase: Pending}", inProgress("it is Pending, and not ready")},
		{"failed pod", judgePod, "status: {phase: Failed}", failed("it is Failed, and not ready")},
		{
			"terminating pod", judgePod, "metadata: {deletionTimestamp: '2020-01-01T00:00:00Z'}\n" + isReady,
			inProgress("it is Running, and not ready"),
		},

		{"no status", judgeStatus, custom, nil},
		{"Ready is true", judgeStatus, custom + isReady, nil},
		{"Ready is false", judgeStatus, custom + "status: {conditions: [{type: Ready, status: 'False', message: no stock}]}", inProgress("no stock")},
		{"stalled", judgeStatus, custom + "status: {conditions: [{type: Stalled, status: 'True', message: broke}]}", failed("broke")},
		{
			"stale status", judgeStatus, custom + "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}",
			inProgress("Shop generation is 2, but latest observed generation is 1"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := c.judge(parse(t, c.object))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRollouts(t *testing.T) {
	const (
		head       = "apiVersion: apps/v1\nmetadata: {generation: 2}\n"
		deployment = head + "kind: Deployment\nspec: {replicas: 2}\n"
		onDelete   = head + "kind: StatefulSet\nspec: {replicas: 2, updateStrategy: {type: OnDelete}}\n"
		partition  = head + "kind: StatefulSet\nspec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}\n"
		daemons    = head + "kind: DaemonSet\nspec: {updateStrategy: {type: OnDelete}}\n"

		done = "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2,\n" +
			"  conditions: [{type: Available, status: 'True'}]}"
		halfUpdated = "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2}"
		halfReady   = "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 1}"
		late        = "status: {observedGeneration: 2, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}"
		oldDaemon   = "status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 0}"

		notStopped  = "pod old of an older revision has not stopped yet"
		notReplaced = "pod old is of an older revision, and updateStrategy OnDelete will not replace it"
	)
	running := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "old"}}
	terminating := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "old", DeletionTimestamp: &metav1.Time{}}}
	for _, c := range []struct {
		name, object string
		older        *corev1.Pod
		readsPods    bool
		want         *diag.Unready
	}{
		{"finished", deployment + done, nil, true, nil},
		{"an older pod runs", deployment + done, running, true, inProgress(notStopped)},
		{"an older pod terminates", deployment + done, terminating, true, &diag.Unready{Status: notStopped, Draining: true}},
		{"under way", deployment + halfUpdated, running, false, inProgress("Updated: 1/2")},
		{"past its deadline", deployment + late, running, false, failed("Progress deadline exceeded")},
		{
			"stale", deployment + "status: {observedGeneration: 1}", nil, false,
			inProgress("Deployment generation is 2, but latest observed generation is 1"),
		},
		{"OnDelete, never seen", onDelete, nil, false, inProgress("its controller has not seen it yet")},
		{"OnDelete, finished", onDelete + done, nil, true, nil},
		{"OnDelete, starting", onDelete + halfReady, nil, true, inProgress("1 of 2 pods are ready")},
		{"OnDelete, stuck", onDelete + halfUpdated, running, true, failed(notReplaced)},
		{"OnDelete DaemonSet, stuck", daemons + oldDaemon, running, true, failed(notReplaced)},
		{"OnDelete DaemonSet, deleted", daemons + oldDaemon, terminating, true, inProgress(notStopped)},
		{"a partition keeps older pods", partition + halfUpdated, running, false, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			state, err := rolloutOf(parse(t, c.object))
			if err != nil {
				t.Fatal(err)
			}
			if state.dependsOnPods() != c.readsPods {
				t.Errorf("dependsOnPods is %v", !c.readsPods)
			}
			if diff := cmp.Diff(c.want, state.judge(c.older)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestServices(t *testing.T) {
	service := &corev1.Service{Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "web"}}}
	lacking := &diag.Unready{Service: true, Status: "its selector is app=web"}
	slice := func(ready *bool) discoveryv1.EndpointSlice {
		return discoveryv1.EndpointSlice{Endpoints: []discoveryv1.Endpoint{{Conditions: discoveryv1.EndpointConditions{Ready: ready}}}}
	}
	for _, c := range []struct {
		name      string
		endpoints []discoveryv1.EndpointSlice
		want      *diag.Unready
	}{
		{"no slice", nil, lacking},
		{"an empty slice", []discoveryv1.EndpointSlice{{}}, lacking},
		{"none is ready", []discoveryv1.EndpointSlice{slice(new(false))}, lacking},
		{"one is ready", []discoveryv1.EndpointSlice{slice(new(false)), slice(new(true))}, nil},
		{"the state is unknown", []discoveryv1.EndpointSlice{slice(nil)}, nil},
	} {
		if diff := cmp.Diff(c.want, judgeService(service, c.endpoints)); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}

	external := service.DeepCopy()
	external.Spec.Type = corev1.ServiceTypeExternalName
	if !selectsPods(service) || selectsPods(external) || selectsPods(&corev1.Service{}) {
		t.Error("only a Service with a selector and no external name has endpoints to wait for")
	}
}

func TestOnlyFreshEndpointsNeedTimeForRoutes(t *testing.T) {
	now := time.Now()
	for age, want := range map[time.Duration]bool{-time.Second: true, time.Second: true, 15 * time.Second: true, 20 * time.Second: false} {
		var slice discoveryv1.EndpointSlice
		slice.ManagedFields = []metav1.ManagedFieldsEntry{{}, {Time: &metav1.Time{Time: now.Add(-age)}}}
		if got := changedLately([]discoveryv1.EndpointSlice{slice}, now, 11*time.Second); got != want {
			t.Errorf("at the age of %s: got %v", age, got)
		}
	}
}
