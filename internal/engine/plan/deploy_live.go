package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/live"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

// addHelper has the editor put the helper into the workloads that may be synced. done is called once they have been written.
func (d deployment) addHelper(editor *deploy.Editor, task work.Task) (done func()) {
	if !d.syncs || task.IsRestoring {
		return func() {}
	}
	install := func(ctx context.Context, namespace string) (helper.Installed, error) {
		return task.Helper.Install(ctx, d.values.helper.in(task, namespace))
	}
	editor.Live = &live.Editor{Loop: task.Live, Client: task.Objects(), Install: install}
	var holders []owner.Key
	editor.OnHelperAdded = func(holder owner.Key) { holders = append(holders, holder) }
	return func() {
		for _, holder := range holders {
			task.Helped.Note(holder, work.HelpedBy{Deployment: task.ID, IsOwn: task.Ledger.For(task.ID).Holds(holder)})
		}
	}
}

// unlessDueToHelper has the deployment done again without the helper, if that may be why it has failed.
func (d deployment) unlessDueToHelper(task work.Task, editor *deploy.Editor, err error) error {
	failure, _ := errors.AsType[*fault.Error](err)
	if failure == nil || editor.Live == nil || !editor.Live.HasEdited() {
		return err
	}
	if !diag.RefusedByAdmission(failure.Diagnosis) && !editor.Live.MayExplain(failure.Diagnosis, failure.LastLines, d.values.helper.image) {
		return err
	}
	task.Helper.GiveUp(err)
	return fmt.Errorf("the helper may be why this has failed, so %w", live.ErrVoid)
}

// Restore leaves the workloads that outlast the loop running real images of the last sources, without the helper.
// It does nothing if all that have the helper are about to be removed.
func (p *Plan) Restore(ctx context.Context, task work.Task) error {
	keeps := p.Settings.Keep == k8sjob.KeepAlways || p.Settings.Keep == k8sjob.KeepFailed
	helped := task.Helped.All()
	maps.DeleteFunc(helped, func(_ owner.Key, by work.HelpedBy) bool { return by.IsOwn && !keeps })
	if len(helped) == 0 {
		return nil
	}
	deployments := map[graph.ID]bool{}
	for _, by := range helped {
		deployments[by.Deployment] = true
	}
	task.Sink().Progressf("redeploying what outlasts the loop, with an image built from the last sources")
	task.IsRestoring = true
	for _, node := range p.Nodes {
		own := task
		own.ID = node.ID
		switch kind := node.ID.Kind; {
		case kind == graph.BeforeBuild || kind == graph.Build || kind == graph.AfterBuild:
			if err := node.Work(ctx, own); err != nil {
				task.Sink().Warnf("%s has failed, so an earlier image stays: %v", node.ID, err)
			}
		case deployments[node.ID]:
			task.Application.BeginRound(func(id graph.ID) bool { return id != node.ID })
			if err := node.Work(ctx, own); err != nil {
				return err
			}
		}
	}
	declared := task.Application.Declared()
	for holder, by := range helped {
		if !declared[holder] && !by.IsOwn {
			task.Sink().Warnf("%s %s has left the config, and still has the helper; deploy it again", holder.Kind, holder.Name)
		}
	}
	return nil
}
