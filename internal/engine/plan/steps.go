package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/steps"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// step is a step of the setup or the teardown.
type step struct {
	*steps.Step
	values *values
	// action is set for a step that runs one.
	action *action
	// mayMovePort lets a forward take another local port than the one that it names.
	mayMovePort bool
}

// readSteps reads the teardown without letting the tests see its variables.
func (p *planner) readSteps(ctx context.Context) {
	if !p.plan.Request.Steps {
		return
	}
	p.setup = p.readStepList(ctx, p.plan.Config.Setup)
	afterSetup := p.vars
	p.teardown = p.readStepList(ctx, withBoundedActions(p.plan.Config, p.plan.Config.Teardown))
	p.vars = afterSetup
	p.plan.steps = slices.Concat(p.setup, p.teardown)
}

func (p *planner) readStepList(ctx context.Context, list []config.Step) []*step {
	var all []*step
	for _, written := range list {
		read, err := steps.Read(ctx, written, p.vars)
		p.problems.Add(err)
		s := &step{Step: read, values: p.plan.values}
		if written.Action == "" {
			p.plan.Requires.Cluster = true
		} else {
			s.action = p.readAction(written.Action, written.Timeout)
		}
		if wait := read.Config.Wait; wait != nil && wait.Image != nil && !template.In(*wait.Image) {
			if err := p.plan.values.checkAwaitedImage(*wait.Image); err != nil {
				p.problems.Add(written.Errorf("wait.image", "%v", err))
			}
		}
		p.problems.Add(read.Claim(p.plan.values.mover))
		p.use(s.images(), s.uses())
		p.plan.Inputs = slices.Concat(p.plan.Inputs, s.Files, s.inputs())
		if name := written.Yields(); name != "" && !p.plan.values.isOverridden(name) {
			p.vars.Late = append(slices.Clip(p.vars.Late), name)
		}
		all = append(all, s)
	}
	return all
}

// containers are those of the step's action.
func (s *step) containers() []*test {
	if s.action == nil {
		return nil
	}
	return s.action.containers
}

func (s *step) images() []string {
	images := slices.Clone(s.Images)
	for _, container := range s.containers() {
		images = append(images, container.requires.Images...)
	}
	return images
}

func (s *step) uses() template.Uses {
	uses := usesOf(s.Templates()...)
	for _, container := range s.containers() {
		uses = uses.With(container.templates.Uses())
	}
	// Nobody has seen the templates in its file.
	uses.Any = uses.Any || s.FileIsUnknown
	return uses
}

// inputs are the files whose content is not in the step's fingerprint.
func (s *step) inputs() []watch.Input {
	var inputs []watch.Input
	for _, container := range s.containers() {
		inputs = append(inputs, container.inputs...)
	}
	return inputs
}

func (s *step) fingerprint() string {
	var containers []string
	for _, container := range s.containers() {
		containers = append(containers, container.fingerprint())
	}
	return fingerprint(s.Config, s.Objects, sourcesOf(s.Templates()...), containers, s.values.supplied, s.mayMovePort)
}

// reads reports whether the step's work depends on a variable. An action's containers get every variable.
func (s *step) reads(variable string) bool { return s.action != nil || s.uses().Reads(variable) }

// nameAt is the step's name, given its position from 0.
func (s *step) nameAt(position int) string { return fmt.Sprintf("%d:%s", position+1, s.Config.Kind()) }

// take tells reads of a file that planning could not know of.
func (s *step) take(ctx context.Context, task work.Task, reads func(watch.Input)) error {
	now := s.values.now(task.State)
	if s.action != nil {
		return s.action.run(ctx, task, now)
	}
	expanded, err := s.Expand(ctx, now.vars)
	if err != nil {
		return err
	}
	editor := &deploy.Editor{Owner: task.Owner(), Mover: s.values.mover, Earlier: task.Rendered.Configs(work.AnyNode)}
	taker := steps.Taker{
		Owner: task.Owner(), Planned: s.Step, Step: expanded, Vars: now.vars, Images: now.images, Track: task.Track, Reads: reads,
		AddSecrets: task.AddSecrets, OnRolledOut: task.NoteRolledOut,
		CheckBuilt: func(names []string) error { return s.values.checkBuilt(now.images, names) },
		Mover:      s.values.mover, Edit: editor.EditPlain,
		Forwards: &task.Forwards, MayMovePort: s.mayMovePort,
	}
	value, err := taker.Take(ctx)
	task.Rendered.NoteConfigs(task.ID, editor.Applied())
	if name := expanded.Yields(); err == nil && name != "" {
		task.Variables.Set(name, value)
	}
	return err
}
