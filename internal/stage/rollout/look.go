package rollout

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// look is one pass from the gate's object down to the pods. It reads each object after the one that has written it,
// so a workload is never older than the status that says it was applied.
type look struct {
	Gate
	client objects.Client

	visited   []owner.Key
	refs      []objects.Ref
	workloads []workload
	// unready is the first object that is not ready.
	unready   *waiting
	unchecked []string
	// waiting is nil if the rollout is complete.
	waiting *waiting
}

// waiting is what a gate is waiting for.
type waiting struct {
	diag.Unready
	// ref and object are set if its trouble is that of the wanted version.
	ref    objects.Ref
	object manifest.Object
}

// notYet is for a rollout that has not begun. That takes as long as it takes, so it uses up no patience.
func notYet(r objects.Ref, status string) *waiting {
	return &waiting{Unready: diag.Unready{Name: r.String(), Status: status}}
}

func (w *waiting) explain(ctx context.Context, c objects.Client) ready.Explanation {
	return ready.Explain(ctx, c, w.ref, w.object, w.Unready)
}

// tellOfPods shows the crashes of the wanted version, and says why the pods of an earlier one take long to stop.
func (w *waiting) tellOfPods(ctx context.Context, c objects.Client, slowStops *ready.SlowStops) {
	if w.object == nil || !w.ref.RollsOut() || objects.IsStale(w.object) {
		return
	}
	// Without the right to list pods, there is just less to tell.
	current, _ := c.PodsOf(ctx, w.ref, w.object)
	ready.ShowCrashes(ctx, c, current)
	slowStops.NoteRollout(ctx, c, w.ref, w.object)
}

func (g Gate) look(ctx context.Context, c objects.Client) (*look, error) {
	l := &look{Gate: g, client: c}
	found, err := c.Find(ctx, g.Target)
	if len(found) == 0 {
		l.waiting = notYet(g.Target, "it does not exist")
		return l, err
	}
	if g.Revision != "" {
		other, err := otherRevision(found[0], g.Revision)
		if other != "" || err != nil {
			l.waiting = notYet(g.Target, other)
			return l, err
		}
	}
	if err := l.visit(ctx, g.Target, found[0]); err != nil {
		return l, err
	}
	l.waiting = l.judge()
	return l, nil
}

// judge blames an object that is not ready only once the templates have the image.
func (l *look) judge() *waiting {
	if l.Image == "" {
		return l.unready
	}
	wanted := parseImage(l.Image)
	if other := wanted.otherInTemplates(l.Target, l.workloads); other != nil {
		return other
	}
	if l.unready != nil {
		return l.unready
	}
	return wanted.otherInPods(l.Target, l.workloads)
}

func (l *look) visit(ctx context.Context, r objects.Ref, object manifest.Object) error {
	l.visited = append(l.visited, owner.KeyOf(r))
	// A Service of the rollout may be meant to have no pods.
	if !r.Is("", "Service") || len(l.visited) == 1 {
		if err := l.noteReadiness(ctx, r, object); err != nil {
			return err
		}
	}
	if !deploysOthers(r.GroupVersionKind.GroupKind()) {
		return l.addWorkload(ctx, r, object)
	}
	parts, err := l.partsOf(ctx, r, object)
	if err != nil {
		return err
	}
	for _, part := range parts {
		// Flux's first Kustomization deploys itself.
		if slices.Contains(l.visited, owner.KeyOf(part)) {
			continue
		}
		if err := l.visitPart(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (l *look) visitPart(ctx context.Context, r objects.Ref) error {
	found, err := l.client.Find(ctx, r)
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return l.visit(ctx, r, found[0])
	}
	if l.unready == nil {
		l.unready = &waiting{Unready: diag.Unready{Name: r.String(), Missing: true}}
	}
	return nil
}

func (l *look) noteReadiness(ctx context.Context, r objects.Ref, object manifest.Object) error {
	unready, err := ready.Judge(ctx, l.client, r, object)
	if unready == nil {
		return err
	}
	own := &waiting{Unready: *unready, ref: r, object: object}
	// A workload's pods say more than the status of what has deployed it.
	if l.unready == nil || r.IsWorkload() && deploysOthers(l.unready.kind()) {
		l.unready = own
	}
	return nil
}

func (l *look) addWorkload(ctx context.Context, r objects.Ref, object manifest.Object) error {
	l.refs = append(l.refs, r)
	isTarget := len(l.visited) == 1
	if r.Is("", "Service") && !isTarget {
		return nil
	}
	w, err := readWorkload(ctx, l.client, r, object)
	if err != nil {
		return err
	}
	if isTarget && !w.hasSelector {
		return fmt.Errorf("the pods of %s cannot be found; name a workload, a Service, or the object of Argo or Flux that deploys it", r)
	}
	if older := w.olderPod(); older != "" && l.unready == nil {
		l.unready = notYet(r, "pod "+older+" of an older revision has not stopped yet")
	}
	l.workloads = append(l.workloads, w)
	return nil
}
