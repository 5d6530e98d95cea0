package owner

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/verify/verify/pkg/result"
)

func TestTheLedger(t *testing.T) {
	var (
		ledger  Ledger[string]
		removed []string
	)
	add := func(creator, label string, key Key, err error) {
		ledger.For(creator).Add(Entry{Key: key, Remove: func(context.Context) error {
			removed = append(removed, label)
			return err
		}})
	}
	core := Key{Kind: "Service", Namespace: "a", Name: "web"}
	knative := Key{Group: "serving.knative.dev", Kind: "Service", Namespace: "a", Name: "web"}
	stuck := Key{Kind: "Pod", Name: "stuck"}
	add("deploy", "the first core Service", core, nil)
	add("deploy", "the first namespace", NamespaceKey("a"), nil)
	handedOut := ledger.Entries(func(string, Key) bool { return true })
	add("deploy", "the Service of another group", knative, nil)
	add("deploy", "the stuck pod", stuck, errors.New("held"))
	add("step", "the step's", NamespaceKey("a"), nil)
	add("deploy", "the core Service made anew", core, nil)

	if err := handedOut[1].Remove(t.Context()); err != nil || len(removed) > 0 {
		t.Errorf("an entry that another creator has replaced removed %v: %v", removed, err)
	}
	if err := handedOut[0].Remove(t.Context()); err != nil || len(removed) != 1 {
		t.Errorf("an entry that its own creator has replaced removed %v: %v", removed, err)
	}
	err := ledger.RemoveNow(t.Context(), func(result.Event) {}, func(creator string, _ Key) bool { return creator == "deploy" })
	want := []string{"the core Service made anew", "the stuck pod", "the Service of another group"}
	if !slices.Equal(removed, want) || err == nil {
		t.Errorf("removed %q with the error %v, want %q and an error", removed, err, want)
	}
	for key, want := range map[Key]bool{core: false, knative: false, stuck: true, NamespaceKey("a"): true} {
		if ledger.For("anyone").Holds(key) != want {
			t.Errorf("the ledger should hold %v: %v", key, want)
		}
	}
}
