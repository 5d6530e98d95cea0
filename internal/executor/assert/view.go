package assert

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/verify/verify/internal/cluster/observe"
	"github.com/verify/verify/internal/source/manifest"
)

// view is what a watch has shown of the objects that one claim picks.
type view struct {
	claim *claim
	// picked is nil while the watch shows nothing, and blind may then say why.
	picked map[string]manifest.Object
	blind  error
	// found is nil if the claim holds of them.
	found *finding
}

func (v *view) holds() bool { return v.picked != nil && v.found == nil }

// take reports whether the update concerns the claim.
func (v *view) take(ctx context.Context, update observe.Update) (isNews bool) {
	v.blind = update.Err
	switch changed := update.Changed; {
	case update.Err != nil:
		v.picked, v.found = nil, nil
		return true
	case update.All != nil:
		v.picked = maps.Clone(update.All)
		maps.DeleteFunc(v.picked, func(_ string, object manifest.Object) bool { return !v.claim.picks(object) })
	case !update.IsDeleted && v.claim.picks(changed):
		v.picked[changed.GetName()] = changed
	case v.picked[changed.GetName()] != nil:
		delete(v.picked, changed.GetName())
	default:
		return false
	}
	var inOrder []manifest.Object
	for _, name := range slices.Sorted(maps.Keys(v.picked)) {
		inOrder = append(inOrder, v.picked[name])
	}
	v.found = v.claim.judge(ctx, inOrder)
	return true
}

// shows reports whether the watch has caught up with a read.
func (v *view) shows(read []manifest.Object) bool {
	isUnseen := func(object manifest.Object) bool {
		seen := v.picked[object.GetName()]
		return seen == nil || seen.GetResourceVersion() != object.GetResourceVersion()
	}
	return v.picked != nil && len(read) == len(v.picked) && !slices.ContainsFunc(read, isUnseen)
}

// inbox keeps every update, in order, since a claim that has to hold must do so in each state.
type inbox struct {
	// hasMail holds a token whenever there may be updates.
	hasMail chan struct{}

	mu      sync.Mutex
	letters []letter
}

type letter struct {
	to     *view
	update observe.Update
}

func (i *inbox) put(l letter) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.letters = append(i.letters, l)
	select {
	case i.hasMail <- struct{}{}:
	default:
	}
}

func (i *inbox) takeAll() []letter {
	i.mu.Lock()
	defer i.mu.Unlock()
	letters := i.letters
	i.letters = nil
	return letters
}
