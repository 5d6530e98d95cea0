package clean

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/owner/marks"
)

func TestWhereCleanLooks(t *testing.T) {
	chosen := Options{Namespace: "here", NamespaceIsChosen: true}
	named := Options{Namespace: "here", NamespaceIsChosen: true, RunID: "id"}
	madeIn := func(home string) marks.Marks { return marks.Marks{Lifetime: marks.ForRun, Project: "shop", Home: home} }
	for name, c := range map[string]struct {
		kind, namespace, name string
		marks                 marks.Marks
		options               Options
		want                  bool
	}{
		"in the namespace":           {"Secret", "here", "a", madeIn("there"), chosen, true},
		"a claim":                    {"Secret", "here", "a", marks.Marks{Holder: "someone"}, chosen, true},
		"unmarked":                   {"Secret", "here", "a", marks.Marks{}, chosen, false},
		"deployed":                   {"Secret", "here", "a", marks.Marks{Lifetime: marks.UntilDeleted}, chosen, false},
		"cluster-wide, from here":    {"ClusterRole", "", "a", madeIn("here"), chosen, true},
		"cluster-wide, from there":   {"ClusterRole", "", "here", madeIn("there"), chosen, false},
		"the namespace itself":       {"Namespace", "", "here", madeIn("there"), chosen, true},
		"another namespace":          {"Namespace", "", "there", madeIn("there"), chosen, false},
		"another one, without -n":    {"Namespace", "", "there", madeIn("there"), Options{Namespace: "here"}, true},
		"another one, by its run id": {"Namespace", "", "there", madeIn("there"), named, true},
	} {
		object := &unstructured.Unstructured{}
		object.SetKind(c.kind)
		object.SetNamespace(c.namespace)
		object.SetName(c.name)
		object.SetUID("uid")
		object.SetAnnotations(c.marks.Annotations("uid"))
		if got := isRemnant(object, c.options); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestARunThatWritesIsAlive(t *testing.T) {
	thing := func(what, beat string) marks.Remnant { return marks.Remnant{Owner: "leg", What: what, Beat: beat} }
	earlier := survey{remnants: []marks.Remnant{thing("a", "1"), thing("b", "")}}
	for name, c := range map[string]struct {
		later []marks.Remnant
		want  bool
	}{
		"nothing has changed": {earlier.remnants, false},
		"something has gone":  {earlier.remnants[1:], false},
		"a new heartbeat":     {[]marks.Remnant{thing("a", "2")}, true},
		"a new object":        {[]marks.Remnant{thing("c", "")}, true},
	} {
		isBeating := writersBetween(earlier, survey{remnants: c.later})["leg"]
		d := decide("id", Options{RunID: "id"}, signs{isBeating: isBeating})
		if d.alive != c.want || d.remove == c.want {
			t.Errorf("%s: got %+v", name, d)
		}
	}
}
