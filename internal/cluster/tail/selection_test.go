package tail

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/verify/verify/internal/cluster/objects"
)

func TestWhichPodsAreFollowed(t *testing.T) {
	const (
		rollout = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\n"
		web     = "selector: {matchLabels: {app: web}}"
	)
	for name, c := range map[string]struct {
		object string
		want   selection
	}{
		"a Pod":        {"apiVersion: v1\nkind: Pod", selection{fields: "metadata.name=a"}},
		"a Deployment": {"apiVersion: apps/v1\nkind: Deployment\nspec: {" + web + "}", selection{labels: "app=web"}},
		"a CronJob":    {"apiVersion: batch/v1\nkind: CronJob", selection{labels: batchv1.JobNameLabel, cronJob: "a"}},
		"a Rollout":    {rollout + "spec: {" + web + ", template: {spec: {}}}", selection{labels: "app=web"}},

		"a Rollout of a Deployment":   {rollout + "spec: {" + web + ", workloadRef: {name: b}}", selection{labels: "app=web"}},
		"a selector with no template": {"apiVersion: monitoring.coreos.com/v1\nkind: PodMonitor\nspec: {" + web + "}", selection{}},
		"an empty selector":           {rollout + "spec: {selector: {}, template: {}}", selection{}},
		"a selector of another shape": {rollout + "spec: {selector: app=web, template: {}}", selection{}},
	} {
		t.Run(name, func(t *testing.T) {
			object := &unstructured.Unstructured{}
			if err := yaml.Unmarshal([]byte(c.object+"\nmetadata: {name: a}"), &object.Object); err != nil {
				t.Fatal(err)
			}
			r := objects.Ref{RESTMapping: &meta.RESTMapping{GroupVersionKind: object.GroupVersionKind()}}

			got, runsPods := selectionOf(r, object)
			if !mayRunPods(r) || got != c.want || runsPods != (c.want != selection{}) {
				t.Errorf("got %+v and %v, want %+v", got, runsPods, c.want)
			}
		})
	}
}

func TestACronJobKeepsOnlyItsOwnJobsPods(t *testing.T) {
	for job, want := range map[string]bool{
		"report-29975040":       true,
		"report-daily-29975040": false,
		"report-":               false,
		"report":                false,
		"migrate":               false,
	} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{batchv1.JobNameLabel: job}}}
		if got := (selection{cronJob: "report"}).keeps(pod); got != want {
			t.Errorf("a pod of job/%s: got %v", job, got)
		}
	}
}
