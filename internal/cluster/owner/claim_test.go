package owner

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

func configMap(name string, edits ...func(manifest.Object)) manifest.Object {
	object := &unstructured.Unstructured{}
	object.SetKind("ConfigMap")
	object.SetName(name)
	for _, edit := range edits {
		edit(object)
	}
	return object
}

func TestWhoseAnObjectIs(t *testing.T) {
	me := Identity{RunID: "mine", Lifetime: ForRun}
	other := Identity{RunID: "other", Lifetime: ForRun}
	renamed := func(object manifest.Object) { object.SetName("copy") }
	elsewhere := func(object manifest.Object) { annotate(object, marks.OwnerAnnotation, "v1 another-machine 1 1 other") }
	for name, c := range map[string]struct {
		object  manifest.Object
		isOwn   bool
		refusal string
	}{
		"unmarked":                 {configMap("a"), false, ""},
		"created by this run":      {configMap("a", me.mark), true, ""},
		"a copy of that":           {configMap("a", me.mark, renamed), false, ""},
		"deployed to stay":         {configMap("a", Identity{RunID: "mine", Lifetime: UntilDeleted}.mark), false, ""},
		"a run's that may be live": {configMap("a", other.mark, elsewhere), false, "may be in use by run other"},
	} {
		err := me.checkNotInUse("it", c.object)
		if me.Owns(c.object) != c.isOwn || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: own %v, refusal %v", name, me.Owns(c.object), err)
		}
	}
}
