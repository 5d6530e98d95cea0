package work

import (
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/stage/application"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/rollout"
)

// Application is what has been deployed, set up or waited for, and by which node. Its zero value is empty.
type Application struct {
	// OnTrack, if set, is told of each object.
	OnTrack func(objects.Ref)

	mu       sync.Mutex
	objects  []part[objects.Ref]
	releases []part[owner.Key]
	written  []part[application.Written]
	hooks    []part[deploy.AfterHook]
	// rollouts are the latest that were waited for of each object.
	rollouts []part[rollout.Reached]
	settled  time.Time
}

type part[T any] struct {
	node  graph.ID
	value T
}

func partsOf[T any](parts []part[T], matches func(graph.ID) bool) []T {
	var values []T
	for _, p := range parts {
		if matches(p.node) {
			values = append(values, p.value)
		}
	}
	return values
}

// AnyNode matches every node.
func AnyNode(graph.ID) bool { return true }

// IsDeployment matches the nodes that deploy a module.
func IsDeployment(id graph.ID) bool { return id.Kind == graph.Deploy }

// Track adds an object to a node's part.
func (a *Application) Track(node graph.ID, r objects.Ref) {
	if a.OnTrack != nil {
		a.OnTrack(r)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.objects = append(a.objects, part[objects.Ref]{node, r})
}

// NoteWritten adds an object that a node has sent to the cluster to that node's part.
func (a *Application) NoteWritten(node graph.ID, written application.Written) {
	written.ByDeployment = IsDeployment(node)

	a.mu.Lock()
	defer a.mu.Unlock()
	a.written = append(a.written, part[application.Written]{node, written})
	a.forgetRollout(written.Key)
}

// NoteRolledOut says that a node has waited for a rollout. Its version has to be there when the tests begin.
func (a *Application) NoteRolledOut(node graph.ID, reached rollout.Reached) {
	for _, r := range reached.Refs {
		a.Track(node, r)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forgetRollout(owner.KeyOf(reached.Target))
	a.rollouts = append(a.rollouts, part[rollout.Reached]{node, reached})
}

// forgetRollout is for an object that the run has since written, or waited for again, as an upgrade test does.
func (a *Application) forgetRollout(key owner.Key) {
	a.rollouts = slices.DeleteFunc(a.rollouts, func(p part[rollout.Reached]) bool { return owner.KeyOf(p.value.Target) == key })
}

// Rollouts lists those whose versions have to be there.
func (a *Application) Rollouts() []rollout.Reached {
	a.mu.Lock()
	defer a.mu.Unlock()
	return partsOf(a.rollouts, AnyNode)
}

// Subject is the application as a check of it has to know it, but for the images and whose objects are whose.
func (a *Application) Subject() application.Subject {
	refs, awaited := a.Objects(AnyNode), map[owner.Key][]string{}
	for _, reached := range a.Rollouts() {
		for _, r := range reached.Refs {
			key := owner.KeyOf(r)
			images := awaited[key]
			if reached.Image != "" {
				images = append(images, reached.Image)
			}
			awaited[key] = images
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return application.Subject{Refs: refs, Awaited: awaited, Written: partsOf(a.written, AnyNode)}
}

// AnyObject matches every object.
func AnyObject(owner.Key) bool { return true }

// Writers lists the nodes that have written an object that matches.
func (a *Application) Writers(matches func(owner.Key) bool) []graph.ID {
	a.mu.Lock()
	defer a.mu.Unlock()
	var nodes []graph.ID
	for _, p := range a.written {
		if matches(p.value.Key) && !slices.Contains(nodes, p.node) {
			nodes = append(nodes, p.node)
		}
	}
	return nodes
}

// TrackRelease adds a Helm release to a node's part.
func (a *Application) TrackRelease(node graph.ID, release owner.Key) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.releases = append(a.releases, part[owner.Key]{node, release})
}

// NoteAfterHook adds a hook that has run to a node's part.
func (a *Application) NoteAfterHook(node graph.ID, hook deploy.AfterHook) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.hooks = append(a.hooks, part[deploy.AfterHook]{node, hook})
}

// AfterHooks lists those of the nodes that match, in the order in which they ran.
func (a *Application) AfterHooks(matches func(graph.ID) bool) []deploy.AfterHook {
	a.mu.Lock()
	defer a.mu.Unlock()
	return partsOf(a.hooks, matches)
}

// BeginRound keeps only the parts of the nodes that stand. The others are about to be redone, or are no longer planned.
func (a *Application) BeginRound(stands func(graph.ID) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.objects = slices.DeleteFunc(a.objects, func(p part[objects.Ref]) bool { return !stands(p.node) })
	a.releases = slices.DeleteFunc(a.releases, func(p part[owner.Key]) bool { return !stands(p.node) })
	a.written = slices.DeleteFunc(a.written, func(p part[application.Written]) bool { return !stands(p.node) })
	a.hooks = slices.DeleteFunc(a.hooks, func(p part[deploy.AfterHook]) bool { return !stands(p.node) })
	a.rollouts = slices.DeleteFunc(a.rollouts, func(p part[rollout.Reached]) bool { return !stands(p.node) })
	a.settled = time.Time{}
}

// Objects lists those of the nodes that match, each once.
func (a *Application) Objects(matches func(graph.ID) bool) []objects.Ref {
	a.mu.Lock()
	defer a.mu.Unlock()
	type pick struct {
		key      owner.Key
		selector string
	}
	var refs []objects.Ref
	seen := map[pick]bool{}
	for _, r := range partsOf(a.objects, matches) {
		if p := (pick{owner.KeyOf(r), r.Selector}); !seen[p] {
			seen[p] = true
			refs = append(refs, r)
		}
	}
	return refs
}

// Declared holds the objects and releases that the deployments name, and the namespaces that those are in.
func (a *Application) Declared() map[owner.Key]bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	keys := partsOf(a.releases, IsDeployment)
	for _, r := range partsOf(a.objects, IsDeployment) {
		keys = append(keys, owner.KeyOf(r))
	}
	declared := map[owner.Key]bool{}
	for _, key := range keys {
		declared[key] = true
		declared[owner.NamespaceKey(key.Namespace)] = true
	}
	return declared
}

// NoteSettled says that a rollout has its new pods ready.
func (a *Application) NoteSettled() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.settled = time.Now()
}

// Settled is when this round's last rollout had its new pods ready. It is zero if none has.
func (a *Application) Settled() time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.settled
}
