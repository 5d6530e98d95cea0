package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/diag"
)

// An artifact that may be synced has two nodes. Its sources are inputs of the sync, and not of the build, so that a save leaves the
// image and the deployments standing. Where that would not do, BuildsToRedo says so before the round.

func syncID(image string) graph.ID { return graph.ID{Kind: graph.Sync, Name: image} }

// chooseSyncs comes once all that uses an image has been read.
func (p *planner) chooseSyncs(ctx context.Context) {
	if !p.plan.Settings.Sync {
		return
	}
	for _, artifact := range p.toBuild {
		if artifact.GoTests != nil || !p.used[artifact.Image] {
			continue
		}
		if err := p.checkSync(artifact); err != nil {
			klog.FromContext(ctx).V(2).Info("Never synced", "image", artifact.Image, "why", err)
			continue
		}
		p.plan.synced = append(p.plan.synced, artifact.Image)
	}
}

// checkSync says what, of all that planning can see, needs the artifact's real image after every change.
func (p *planner) checkSync(artifact build.Artifact) error {
	name, values := artifact.Image, p.plan.values
	isBehind := func(images []string, uses template.Uses) bool {
		return uses.Any || slices.Contains(values.artifactsBehind(images, uses), name)
	}
	switch {
	case p.hasImageChecks(name):
		return errors.New("it has checks under `test:`")
	case slices.ContainsFunc(p.toBuild, func(other build.Artifact) bool { return slices.Contains(other.Bases(), name) }):
		return errors.New("another image is built on it")
	case slices.ContainsFunc(slices.Concat(p.setup, p.teardown), func(s *step) bool { return isBehind(s.images(), s.uses()) }):
		return errors.New("a step uses its image")
	case slices.ContainsFunc(p.plan.awaited, func(each awaited) bool { return isBehind([]string{each.image}, template.Uses{}) }):
		return errors.New("--wait-for names its image")
	case p.isDeployed(name) && slices.ContainsFunc(p.plan.Config.Modules, deploy.HasHooks):
		return errors.New("a deployment has hooks")
	}
	for _, t := range p.plan.tests {
		if !isBehind(t.requires.Images, t.templates.Uses()) {
			continue
		}
		if t.holding.err != nil {
			return fmt.Errorf("test %s uses its image, and %w", t.spec.Name, t.holding.err)
		}
		if isBehind(t.holding.otherImages, t.templates.Uses()) {
			return fmt.Errorf("test %s uses its image for more than its own container", t.spec.Name)
		}
	}
	return artifact.CheckMirror()
}

// isDeployed reports whether some module may run the artifact.
func (p *planner) isDeployed(name string) bool {
	return slices.ContainsFunc(p.plan.modules, func(module *deploy.Module) bool {
		return slices.Contains(p.plan.values.artifactsBehind(p.imagesOf(module), usesOf(module.Templates()...)), name)
	})
}

// addSyncNodeOf adds none for an artifact that is never synced.
func (p *planner) addSyncNodeOf(artifact build.Artifact) []graph.ID {
	name := artifact.Image
	if !slices.Contains(p.plan.synced, name) {
		return nil
	}
	node := graph.Node{ID: syncID(name), Needs: []graph.ID{buildID(name)}}
	return []graph.ID{p.add(stageNode(node, diag.Build, func(ctx context.Context, task work.Task) error {
		// The build has told of this node's inputs.
		if task.Selection.Has(buildID(name)) {
			return nil
		}
		err := task.Live.Sync(ctx, name, task.Reads, task.Sink())
		if err != nil && !runsAgain(err) && ctx.Err() == nil {
			// It may have failed before it got to the file that will mend it.
			task.Reads(artifact.Whole())
		}
		return err
	}))}
}

// BuildsToRedo lists the builds that are not due, and whose images the next round cannot do without.
// Redoing one may make more nodes due, so it is asked until it lists none.
func (p *Plan) BuildsToRedo(ctx context.Context, state *work.State, isDue func(graph.ID) bool) []graph.ID {
	var builds []graph.ID
	for _, name := range p.synced {
		isDeployedAnew := slices.ContainsFunc(p.Nodes, func(node Node) bool {
			return node.ID.Kind == graph.Deploy && isDue(node.ID) && slices.Contains(node.Needs, buildID(name))
		})
		var why error
		switch {
		case isDue(buildID(name)):
		case isDeployedAnew && (isDue(syncID(name)) || state.Live.IsSynced(name)):
			why = errors.New("a deployment that runs it is redone")
		case isDue(syncID(name)):
			why = state.Live.Check(name)
		}
		if why != nil {
			klog.FromContext(ctx).V(2).Info("Rebuilding", "image", name, "why", why)
			builds = append(builds, buildID(name))
		}
	}
	return builds
}

// deployedSyncs are the sync nodes of the application's images.
func (p *planner) deployedSyncs() []graph.ID {
	var syncs []graph.ID
	for _, name := range p.plan.synced {
		if p.isDeployed(name) {
			syncs = append(syncs, syncID(name))
		}
	}
	return syncs
}

// addSyncedSetupNode has the setup follow the new files as it would a deployment. It adds none without a setup.
func (p *planner) addSyncedSetupNode(gate []graph.ID) []graph.ID {
	if len(p.setup) == 0 {
		return gate
	}
	return append(p.addBarrierNode(graph.Node{ID: graph.ID{Kind: graph.Application, Name: "restart"}}, gate), gate...)
}

// addTestsBarrierNode comes right before the tests, in every round that runs any.
func (p *planner) addTestsBarrierNode(gate []graph.ID) []graph.ID {
	return p.addBarrierNode(graph.Node{ID: graph.ID{Kind: graph.Application, Name: "barrier"}, Lifetime: graph.OneRound}, gate)
}

// addBarrierNode adds none if nothing of the application may be synced.
func (p *planner) addBarrierNode(node graph.Node, gate []graph.ID) []graph.ID {
	syncs := p.deployedSyncs()
	if len(syncs) == 0 {
		return nil
	}
	node.Needs = slices.Concat(gate, syncs)
	settles := !slices.ContainsFunc(p.plan.modules, p.skipsWait)
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		proof, err := task.Live.Barrier(ctx, task.Objects(), settles)
		task.Proof.Store(proof)
		return err
	}))}
}

// buildReads passes a build's inputs on to the node that has to be redone when they change, and remembers them.
type buildReads struct {
	task   work.Task
	reader graph.ID

	mu     sync.Mutex
	inputs map[watch.Input]bool
}

func newBuildReads(task work.Task, maySync bool) *buildReads {
	reads := &buildReads{task: task, reader: task.ID, inputs: map[watch.Input]bool{}}
	if maySync {
		reads.reader = syncID(task.ID.Name)
	}
	return reads
}

func (r *buildReads) note(input watch.Input) {
	r.task.NoteRead(r.reader, input)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs[input] = true
}

func (r *buildReads) all() []watch.Input {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.inputs))
}
