package marks

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

var sample = Marks{Lifetime: ForRun, Project: "0123456789abcdef", Holder: Owner(), RunID: "ci_1", Home: "staging", Beat: "3"}

func TestMarksAreAboutOneObject(t *testing.T) {
	place := Place("ConfigMap", "staging", "app")
	for name, c := range map[string]struct {
		names, kind, namespace, uid, manager string
		isMarked                             bool
	}{
		"the object":                       {"uid-1", "ConfigMap", "staging", "uid-1", "verify", true},
		"a Deployment":                     {"uid-1", "Deployment", "staging", "uid-1", "verify", true},
		"a Deployment's copy":              {"uid-1", "Deployment", "other", "uid-2", "verify", false},
		"restored later":                   {"uid-1", "ConfigMap", "staging", "uid-2", "verify", false},
		"just created":                     {place, "ConfigMap", "staging", "uid-1", "verify", true},
		"copied to another namespace":      {place, "ConfigMap", "other", "uid-2", "verify", false},
		"copied to another kind":           {place, "Secret", "staging", "uid-2", "verify", false},
		"restored before it named its UID": {place, "ConfigMap", "staging", "uid-2", "kubectl-create", false},
		"copied without the object's name": {"", "ConfigMap", "staging", "uid-2", "verify", false},
	} {
		object := &metav1.ObjectMeta{
			Name: "app", Namespace: c.namespace, UID: types.UID(c.uid), ManagedFields: []metav1.ManagedFieldsEntry{{Manager: c.manager}},
		}
		object.Annotations, object.Labels = sample.For(c.kind, c.names)
		var want Marks
		if c.isMarked {
			want = sample
		}
		if got := Of(c.kind, object); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestVersion1IsRead(t *testing.T) {
	object := releasedObject(t, "configmap.json")
	if got := Of("ConfigMap", object); got != (Marks{Lifetime: UntilDeleted}) {
		t.Errorf("a deploy's object has the marks %+v", got)
	}
	object.Annotations[CreatedAnnotation] = "v1 run ConfigMap/plain"
	if got := Of("ConfigMap", object); got != (Marks{Lifetime: ForRun, Holder: object.Annotations[OwnerAnnotation]}) {
		t.Errorf("a run's object has the marks %+v", got)
	}
	object.Name = "copy"
	if got := Of("ConfigMap", object); got != (Marks{}) {
		t.Errorf("a copy has the marks %+v", got)
	}
}

func TestMarksAreAboutOneRelease(t *testing.T) {
	claimedV1 := Marks{Lifetime: UntilDeleted, Holder: Owner()}
	for name, c := range map[string]struct {
		labels map[string]string
		want   Marks
	}{
		"being installed":             {sample.AsLabels(ReleasePlace("staging", "shop")), sample},
		"upgraded since":              {sample.AsLabels("first"), sample},
		"restored":                    {sample.AsLabels("gone"), Marks{}},
		"version 1, claimed":          {claimedV1.AsLabels("second"), claimedV1},
		"copied while installing":     {sample.AsLabels(ReleasePlace("other", "shop")), Marks{}},
		"deployed with version 1":     {map[string]string{ReleaseLabelV1: "deploy"}, Marks{Lifetime: UntilDeleted}},
		"a version 1 run's, nameless": {map[string]string{ReleaseLabelV1: "run"}, Marks{}},
	} {
		if _, err := labels.ValidatedSelectorFromSet(c.labels); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		c.labels["name"] = "shop"
		records := []*metav1.ObjectMeta{{UID: "first"}, {UID: "second", Namespace: "staging", Labels: c.labels}}
		if got := OfRelease(records); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
