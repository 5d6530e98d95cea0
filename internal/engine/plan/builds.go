package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// imageNodes are those after which some images can be used.
type imageNodes struct {
	// builds make the images, and checks only have to pass.
	builds, checks []graph.ID
	// syncs read newer files for them. They matter only to what can be given those.
	syncs []graph.ID
}

func buildID(image string) graph.ID { return graph.ID{Kind: graph.Build, Name: image} }

// use notes that these images will be run, or that a template names them. Those that are artifacts have to be built.
func (p *planner) use(images []string, uses template.Uses) {
	p.usage.add(images, uses)
	p.mayUse(images, uses)
}

// mayUse has the images built, without taking that for a sign that they are used.
func (p *planner) mayUse(images []string, uses template.Uses) {
	for _, name := range p.plan.values.artifactsBehind(images, uses) {
		p.used[name] = true
	}
}

// nodesFor finds the nodes behind those images, and behind the images that some templates can read.
func (p *planner) nodesFor(images []string, uses template.Uses) imageNodes {
	names := p.plan.values.artifactsBehind(images, uses)
	var found imageNodes
	for _, artifact := range p.toBuild {
		if uses.Any || slices.Contains(names, artifact.Image) {
			found.builds = append(found.builds, p.imageNodes[artifact.Image].builds...)
			found.syncs = append(found.syncs, p.imageNodes[artifact.Image].syncs...)
			found.checks = append(found.checks, p.imageNodes[artifact.Image].checks...)
		}
	}
	return found
}

func (p *planner) isBuilt(name string) bool {
	return slices.ContainsFunc(p.toBuild, func(artifact build.Artifact) bool { return artifact.Image == name })
}

func (p *planner) chooseBuilds() {
	wanted, artifacts := p.plan.Request.Builds, p.plan.values.artifacts
	if wanted == BuildAll && len(artifacts) == 0 {
		p.problems.Add(fmt.Errorf("%s has no artifacts: add some under `build:`", p.plan.Config.File))
	}
	for _, artifact := range artifacts {
		isUsed, isPossible := p.used[artifact.Image], artifact.Unsupported() == ""
		switch {
		case wanted == CheckBuilds && isPossible:
			p.checkArtifact(artifact)
		case wanted == BuildAll, (wanted == BuildPossible || wanted == BuildUsed) && isUsed:
			p.chooseBuild(artifact.Image)
		case wanted == BuildPossible && isPossible:
			p.chooseUnusedBuild(artifact)
		}
	}
}

// chooseUnusedBuild leaves out an artifact whose tool is missing, unless the run would then lack a check.
func (p *planner) chooseUnusedBuild(artifact build.Artifact) {
	err := artifact.FindTool()
	if err == nil || p.plan.values.supplied[artifact.Image] != "" || p.hasImageChecks(artifact.Image) {
		p.chooseBuild(artifact.Image)
		return
	}
	p.warnf("an image that nothing uses is left out: %v", err)
}

// chooseBuild also chooses the artifacts that this one is built on.
func (p *planner) chooseBuild(name string) {
	artifact, isArtifact := p.plan.values.artifact(name)
	if !isArtifact || p.plan.values.supplied[name] != "" || p.isBuilt(name) {
		return
	}
	p.checkArtifact(artifact)
	p.problems.Add(artifact.FindTool())
	p.plan.Warnings = append(p.plan.Warnings, artifact.Departures()...)
	p.toBuild = append(p.toBuild, artifact)
	for _, base := range artifact.Bases() {
		p.chooseBuild(base)
	}
}

func (p *planner) checkArtifact(artifact build.Artifact) {
	p.problems.Add(artifact.Check())
	p.problems.Add(artifact.CheckPlatforms())
	_, err := artifact.Uses()
	p.problems.Add(err)
}

func (p *planner) addBuildNodes() {
	p.imageNodes = map[string]imageNodes{}
	order := p.buildOrder()
	for i, module := range p.plan.Config.Modules {
		var own []build.Artifact
		for _, artifact := range order {
			if slices.ContainsFunc(module.Build.Artifacts, func(written config.Artifact) bool { return written.Image == artifact.Image }) {
				own = append(own, artifact)
			}
		}
		if len(own) > 0 {
			p.addModuleBuilds(module, moduleName(p.plan.Config, i), own, order)
		}
	}
	if !p.plan.Settings.SkipTests {
		p.addImageCheckNodes()
	}
}

func (p *planner) addModuleBuilds(module config.Module, name string, artifacts, order []build.Artifact) {
	// What these hooks write may be gone or stale by the next build.
	before := graph.Node{ID: graph.ID{Kind: graph.BeforeBuild, Name: name}, Lifetime: graph.OneRound}
	first := p.addBuildHooksNode(before, module, module.Build.Hooks.Before)

	concurrency := buildConcurrency(module, artifacts)
	slots := make(chan struct{}, cmp.Or(concurrency, len(artifacts)))
	var builds []graph.ID
	for _, artifact := range artifacts {
		node := p.buildNode(artifact, first, slots)
		node.After = buildsBefore(artifact, order, concurrency == 1)
		builds = append(builds, p.add(node))
	}

	after := graph.Node{ID: graph.ID{Kind: graph.AfterBuild, Name: name}, Needs: builds}
	last := p.addBuildHooksNode(after, module, module.Build.Hooks.After)
	for _, artifact := range artifacts {
		p.imageNodes[artifact.Image] = imageNodes{builds: append([]graph.ID{buildID(artifact.Image)}, last...), syncs: p.addSyncNodeOf(artifact)}
	}
}

// addBuildHooksNode adds none if there are no hooks.
func (p *planner) addBuildHooksNode(node graph.Node, module config.Module, list []config.HostHook) []graph.ID {
	if len(list) == 0 {
		return nil
	}
	node.Fingerprint = fingerprint(folderOf(module), list)
	node.Inputs = hooks.Inputs(module, list)
	env := p.plan.values.hookEnv()
	return []graph.ID{p.add(stageNode(node, diag.Build, func(ctx context.Context, task work.Task) error {
		return hooks.Runner{Module: module, Env: env, Sink: task.Sink()}.Run(ctx, list)
	}))}
}

func (p *planner) buildOptions() build.Options {
	options := p.sharedBuild
	options.Vars, options.HookEnv = p.plan.values.vars(nil, nil), p.plan.values.hookEnv()
	options.SkipTests, options.KubeContext, options.Namespace = p.plan.Settings.SkipTests, p.plan.Target.Context, p.plan.Target.Namespace
	return options
}

// buildNode has no sources among its inputs: only the build itself can tell which files it reads.
func (p *planner) buildNode(artifact build.Artifact, needs []graph.ID, slots chan struct{}) Node {
	values, options := p.plan.values, p.buildOptions()
	// Another build finds its base in the Docker engine, unless that is pushed.
	if slices.ContainsFunc(p.toBuild, func(other build.Artifact) bool { return slices.Contains(other.Bases(), artifact.Image) }) {
		options.Destination.Docker = true
	}
	options.Describes, options.Mirrors = p.plan.UsesHelper(), slices.Contains(p.plan.synced, artifact.Image)
	isGoal := p.plan.Request.Builds == BuildAll
	shared := artifact.Module.Build
	shared.Artifacts = nil
	uses, _ := artifact.Uses() // checkArtifact has reported its error

	node := graph.Node{
		ID:     buildID(artifact.Image),
		Needs:  slices.Clone(needs),
		Inputs: hooks.Inputs(artifact.Module, artifact.Hooks.Before, artifact.Hooks.After),
		Fingerprint: fingerprint(folderOf(artifact.Module), artifact.Artifact, shared,
			uses.ValuesIn(options.Vars), values.supplied, options.Destination, options.Registry, options.Mirrors),
	}
	for _, base := range artifact.Bases() {
		if p.isBuilt(base) {
			node.Needs = append(node.Needs, buildID(base))
		}
	}
	var effects result.Effects
	planned := stageNode(node, diag.Build, func(ctx context.Context, task work.Task) error {
		slots <- struct{}{}
		defer func() { <-slots }()
		own, reads := options, newBuildReads(task, options.Mirrors)
		own.Reads = reads.note
		own.NoCache = own.NoCache || task.Rebuilds.IsDue(task.ID)
		earlier := build.Earlier{Artifacts: values.artifacts, Images: values.images(task.Images.All()), Tags: task.Tags.All()}
		built, err := build.Build(ctx, artifact, earlier, own, task.Sink())
		if err != nil {
			// It may have failed before it got to the file that will mend it.
			if ctx.Err() == nil {
				reads.note(artifact.Whole())
			}
			return err
		}
		task.Rebuilds.NoteDone(task.ID)
		task.Live.NoteBuild(artifact.Image, built, reads.all())
		if isGoal {
			task.Sink().Progressf("%s", built.Reference)
			effects = built.Effects()
		}
		if artifact.GoTests != nil {
			task.CompiledImages.Set(artifact.Image, built.Reference)
			return nil
		}
		task.Tags.Set(artifact.Image, built.Tag)
		task.Images.Set(artifact.Image, built.Reference)
		return nil
	})
	if isGoal {
		return asGoal(planned, func(work.Task) result.Effects { return effects })
	}
	return planned
}
