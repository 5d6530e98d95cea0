package ready

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/pkg/diag"
)

func workloadOf(t *testing.T, text string) *workload {
	t.Helper()
	typed, err := objects.As[workload](parse(t, "---\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return typed
}

func TestWhenAServiceIsMeantToBeEmpty(t *testing.T) {
	const (
		web   = "template: {metadata: {labels: {app: web}}}"
		other = "template: {metadata: {labels: {app: other}}}"
		none  = "{kind: Deployment, metadata: {name: a}, spec: {replicas: 0, " + web + "}}"
		set   = "{kind: ReplicaSet, metadata: {name: a, ownerReferences: [{uid: d, controller: true}]}, spec: "
	)
	suspended := func(manager, labels string) string {
		return "{kind: Job, metadata: {name: a, labels: {" + labels + "}, managedFields: [{manager: " + manager +
			", fieldsV1: {'f:spec': {'f:suspend': {}}}}]}, spec: {suspend: true, " + web + "}}"
	}
	for name, c := range map[string]struct {
		workloads []string
		want      string
	}{
		"nothing is behind it":     {nil, ""},
		"zero replicas":            {[]string{none}, "deployment/a is scaled to zero"},
		"zero of something else":   {[]string{"{kind: Deployment, spec: {replicas: 0, " + other + "}}"}, ""},
		"a second one wants pods":  {[]string{none, "{kind: DaemonSet, spec: {" + web + "}}"}, ""},
		"the labels have moved on": {[]string{set + "{replicas: 0, " + web + "}}", set + "{replicas: 1, " + other + "}}"}, ""},
		"every revision is empty":  {[]string{set + "{replicas: 0, " + web + "}}"}, "replicaset/a is scaled to zero"},
		"paused from the start": {
			[]string{"{kind: Deployment, metadata: {name: a}, spec: {paused: true, " + web + "}}"}, "deployment/a is paused",
		},
		"a CronJob": {
			[]string{"{kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {" + web + "}}}}"}, "cronjob/a runs on a schedule",
		},
		"suspended by its manifest": {[]string{suspended("verify", "")}, "job/a is suspended"},
		"suspended by someone else": {[]string{suspended("kubectl-patch", "")}, ""},
		"held by a queue":           {[]string{suspended("helm", kueueLabel+": q")}, ""},
	} {
		var all []*workload
		for _, text := range c.workloads {
			all = append(all, workloadOf(t, text))
		}
		service := &corev1.Service{Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "web"}}}
		if got := idleBehind(service, all); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPausedDeployments(t *testing.T) {
	const (
		spec     = "spec: {paused: true, replicas: 2}\n"
		fresh    = spec + "metadata: {generation: 1}\n"
		deployed = spec + "metadata: {generation: 1, annotations: {" + revisionAnnotation + ": '1'}}\n"
	)
	for text, want := range map[string]*diag.Unready{
		fresh: inProgress(notSeenYet),
		fresh + "status: {observedGeneration: 1}":                      nil,
		deployed + "status: {observedGeneration: 1, readyReplicas: 1}": inProgress("it is paused, and 1 of 2 pods are ready"),
		deployed + "status: {observedGeneration: 1, readyReplicas: 2}": nil,
	} {
		if diff := cmp.Diff(want, judgePaused(workloadOf(t, text))); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestARemovedJobWhoseEndWasNotSeenIsNoSuccess(t *testing.T) {
	const unseen = "it was removed before it was seen to reach the awaited state (it has not completed)"
	for _, c := range []struct {
		last, want *diag.Unready
		isFinal    bool
	}{
		{failed("limit"), failed("limit"), false},
		{inProgress("it has not completed"), degraded(unseen), false},
		{inProgress("it has not completed"), failed(unseen), true},
	} {
		if diff := cmp.Diff(*c.want, judgeRemoval(*c.last, c.isFinal)); diff != "" {
			t.Error(diff)
		}
	}
}
