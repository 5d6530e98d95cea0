package work

import (
	"maps"
	"slices"
	"sync"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/source/manifest"
)

// Rendered is what nodes have found in the manifests that planning could not read, such as a chart's. Its zero value is empty.
type Rendered struct {
	mu      sync.Mutex
	configs []part[[]manifest.Object]
	images  map[graph.ID][]string
}

// BeginRound keeps only what the nodes that stand have found.
func (r *Rendered) BeginRound(stands func(graph.ID) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.configs = slices.DeleteFunc(r.configs, func(p part[[]manifest.Object]) bool { return !stands(p.node) })
	maps.DeleteFunc(r.images, func(node graph.ID, _ []string) bool { return !stands(node) })
}

// NoteConfigs notes the ConfigMaps and Secrets that a node has put in place.
func (r *Rendered) NoteConfigs(node graph.ID, configs []manifest.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.configs = append(r.configs, part[[]manifest.Object]{node, configs})
}

// Configs lists those of the nodes that match, the latest last.
func (r *Rendered) Configs(matches func(graph.ID) bool) []manifest.Object {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(partsOf(r.configs, matches)...)
}

// NoteImages notes all the images that a node's manifests name. If each of nodes has by now, it returns the images of them all.
func (r *Rendered) NoteImages(node graph.ID, images []string, nodes []graph.ID) (all []string, isComplete bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.images == nil {
		r.images = map[graph.ID][]string{}
	}
	r.images[node] = images
	for _, each := range nodes {
		own, isNoted := r.images[each]
		if !isNoted {
			return nil, false
		}
		all = append(all, own...)
	}
	return all, true
}
