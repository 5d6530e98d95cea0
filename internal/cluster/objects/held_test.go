package objects

import (
	"errors"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/verify/verify/pkg/result"
)

func TestWhatCountsAsHeld(t *testing.T) {
	const deleted = "metadata: {deletionTimestamp: '2020-01-01T00:00:00Z', finalizers: "
	for text, want := range map[string]bool{
		"kind: Service\n" + deleted + "[example.com/cloud]}":                                            true,
		"kind: Service\n" + deleted + "[foregroundDeletion]}":                                           false,
		"kind: Service\nmetadata: {finalizers: [example.com/cloud]}":                                    false,
		"kind: Namespace\nstatus: {conditions: [{type: NamespaceFinalizersRemaining, status: 'True'}]}": true,
		"kind: Namespace\nstatus: {conditions: [{type: NamespaceContentRemaining, status: 'True'}]}":    false,
	} {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
			t.Fatal(err)
		}
		r := Ref{RESTMapping: &meta.RESTMapping{GroupVersionKind: schema.GroupVersionKind{Kind: object.GetKind()}}, Name: "a"}
		if got := remnantOf(r, object); got.isHeld != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestAHeldObjectHidesNoOtherFailure(t *testing.T) {
	warnings := 0
	sink := func(result.Event) { warnings++ }
	held, refused := fmt.Errorf("wrapped: %w", &HeldError{What: "service/a"}), errors.New("refused")
	if err := WarnIfHeld(sink, errors.Join(held, errors.Join(held))); err != nil || warnings != 2 {
		t.Errorf("got %v and %d warnings", err, warnings)
	}
	if err := WarnIfHeld(sink, errors.Join(held, refused)); err == nil || err.Error() != "refused" {
		t.Errorf("got %v", err)
	}
}
