package plan

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/pkg/diag"
)

// awaited is an entry of --wait-for. Without an image, it only has to be ready.
type awaited struct{ resource, image string }

func (p *planner) readWaitFor() {
	for _, text := range p.plan.Settings.WaitFor {
		resource, wanted, hasImage := strings.Cut(text, "=")
		kind, name, _ := strings.Cut(resource, "/")
		if kind == "" || name == "" || hasImage && wanted == "" {
			p.problems.Add(fmt.Errorf("--wait-for %q is not of the form KIND/NAME or KIND/NAME=IMAGE", text))
			continue
		}
		if hasImage {
			p.use([]string{wanted}, template.Uses{})
			if err := p.plan.values.checkAwaitedImage(wanted); err != nil {
				p.problems.Add(fmt.Errorf("--wait-for %s: %w", resource, err))
			}
		}
		p.plan.awaited = append(p.plan.awaited, awaited{resource, wanted})
	}
}

// checkAwaitedImage lets a bare name stand for what the run builds or was given.
func (v *values) checkAwaitedImage(wanted string) error {
	if _, isArtifact := v.artifact(wanted); isArtifact || image.Lookup(v.supplied, wanted) != "" {
		return nil
	}
	return rollout.CheckImage(wanted)
}

// addWaitForNode adds none without --wait-for.
func (p *planner) addWaitForNode(gate []graph.ID) []graph.ID {
	all, values := p.plan.awaited, p.plan.values
	if len(all) == 0 {
		return gate
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Wait, Name: "resources"}, Needs: gate, Fingerprint: fingerprint(p.plan.Settings.WaitFor)}
	for _, each := range all {
		node.Needs = append(p.nodesFor([]string{each.image}, template.Uses{}).builds, node.Needs...)
	}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		return waitFor(ctx, task, all, values.images(task.Images.All()))
	}))}
}

func waitFor(ctx context.Context, task work.Task, all []awaited, images map[string]string) error {
	var refs []objects.Ref
	for _, each := range all {
		r, err := task.Objects().Resolve(ctx, each.resource, "", "")
		if err != nil {
			return err
		}
		task.Track(r)
		if each.image == "" {
			refs = append(refs, r)
			continue
		}
		gate := rollout.Gate{Target: r, Image: cmp.Or(image.Lookup(images, each.image), each.image)}
		reached, err := gate.Await(ctx, task.Objects(), 0)
		if err != nil {
			return err
		}
		task.NoteRolledOut(reached)
	}
	return ready.Wait(ctx, task.Objects(), refs, ready.Options{})
}
