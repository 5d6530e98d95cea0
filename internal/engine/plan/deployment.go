package plan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/projectid"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// deployment is the work of one deploy node.
type deployment struct {
	module *deploy.Module
	origin deploy.Origin
	values *values
	// configs are the ConfigMaps and Secrets of every module, and releases their releases, as far as planning knows them.
	configs  []manifest.Object
	releases []owner.Key
	// before are the deployments that are certain to have ended when this one begins.
	before []graph.ID
	waits  bool
	// isTested says that tests follow.
	isTested bool
	// stays says that the deployment outlives the run.
	stays bool
	// syncs says that some image may be synced.
	syncs bool
	// unseen are the deployments whose images planning could not see. The last of them to be rendered calls unusedImageWarnings.
	unseen              []graph.ID
	unusedImageWarnings func(ctx context.Context, rendered []string) []string
}

// skipsWait reports whether the user has turned the wait for the module's objects off.
func (p *planner) skipsWait(module *deploy.Module) bool {
	return !*cmp.Or(p.plan.Settings.StatusCheck, module.Config.Deploy.StatusCheck, new(true))
}

func (p *planner) newDeployment(module *deploy.Module, before []graph.ID) deployment {
	d := deployment{
		module: module, values: p.plan.values, before: before, unusedImageWarnings: p.plan.unusedImageWarnings,
		waits: !p.skipsWait(module), stays: p.plan.Request.Application == DeployToStay, origin: p.originOf(module),
		isTested: p.plan.Request.Tests != nil, syncs: len(p.plan.synced) > 0,
	}
	for i, each := range p.plan.modules {
		d.configs = append(d.configs, manifest.InNamespace(manifest.ConfigsAmong(each.Objects), p.plan.Target.Namespace)...)
		for _, release := range each.Releases {
			d.releases = append(d.releases, deploy.ReleaseKey(release))
		}
		if each.MayUseAnyImage() {
			d.unseen = append(d.unseen, graph.ID{Kind: graph.Deploy, Name: moduleName(p.plan.Config, i)})
		}
	}
	return d
}

// configRead is the config of any module that this one's pods may read. What a chart's pods read is not known yet.
func (d deployment) configRead() []manifest.Object {
	if d.module.MayUseAnyImage() {
		return d.configs
	}
	configs := manifest.Configs{Namespace: d.values.target.Namespace, Objects: d.configs}
	var read []manifest.Object
	for _, object := range d.module.Objects {
		read = append(read, configs.ReadBy(object)...)
	}
	return read
}

func (p *planner) deployNode(d deployment, name string, needs []graph.ID) Node {
	module := d.module
	images := p.nodesFor(p.imagesOf(module), usesOf(module.Templates()...))
	node := stageNode(graph.Node{
		ID:     graph.ID{Kind: graph.Deploy, Name: name},
		Needs:  slices.Concat(needs, images.builds),
		After:  images.checks,
		Inputs: module.Inputs(),
		Fingerprint: fingerprint(folderOf(module.Config), module.Config.Manifests, module.Config.Deploy, module.Objects,
			d.configRead(), sourcesOf(module.Templates()...), d.values.supplied, d.values.selector, d.values.setters),
	}, diag.Deploy, d.run)
	if p.plan.Request.Application == DeployToStay {
		return asGoal(node, countDeployed)
	}
	return node
}

func countDeployed(task work.Task) result.Effects {
	deployed := task.Application.Objects(func(id graph.ID) bool { return id == task.ID })
	return result.Effects{ObjectsDeployed: len(deployed)}
}

func (d deployment) run(ctx context.Context, task work.Task) error {
	images := d.values.images(task.Images.All())
	rendered, err := d.module.Render(ctx, deploy.Values{
		Images: images, Vars: d.values.vars(images, nil), HookEnv: d.values.hookEnv(), Reads: task.Reads, Sink: task.Sink(),
	})
	if err != nil {
		return err
	}
	if err := d.values.mover.Move(rendered.Objects); err != nil {
		return err
	}
	if from := d.values.mover.From(); from != "" {
		task.Sink().Progressf("objects that name namespace %s are deployed to %s", from, d.values.target.Namespace)
	}
	if err := d.nameInstances(ctx, task, rendered.Objects); err != nil {
		return err
	}
	editor := d.newEditor(ctx, task, rendered, images)
	if err := d.dropOldReleases(ctx, task, rendered.Releases); err != nil {
		return err
	}
	for _, release := range rendered.Releases {
		task.Application.TrackRelease(task.ID, deploy.ReleaseKey(release))
	}
	flags := deploy.ApplyFlags(d.module.Config)
	deployer := deploy.Deployer{
		Owner:       task.Owner(),
		Helm:        helm.Helm{Cluster: task.Objects().Connection, Editor: editor},
		Wait:        waitOptions(d.module),
		Track:       task.Track,
		OnInstalled: task.NoteInstalled,
		Edit:        editor.EditPlain,
		Hooks:       d.hookSupport(task),
	}
	deployer.DropsUnknownFields, deployer.ReplacesDeployed = flags.DropsUnknownFields, flags.Force
	noteHelped := d.addHelper(editor, task)
	err = deployEndingOldPods(ctx, deployer, rendered)
	noteHelped()
	task.Rendered.NoteConfigs(task.ID, editor.Applied())
	if err == nil && d.waits {
		err = d.await(ctx, task)
	}
	return d.unlessDueToHelper(task, editor, err)
}

// nameInstances names the objects that have only a generateName. Their new names would not displace what ended runs have left,
// so that is removed first. A deployment that stays also replaces the last one's.
func (d deployment) nameInstances(ctx context.Context, task work.Task, all []manifest.Object) error {
	remover := deploy.Remover{Owner: task.Owner(), Origin: d.origin}
	if err := remover.RemoveInstances(ctx, all, deploy.Leftovers{OfDeploys: d.stays, OfEndedRuns: true}); err != nil {
		return err
	}
	deploy.NameInstances(all, d.origin)
	return nil
}

// originOf is the same whichever modules are selected. A file's configs that have no name share one, as they are selected together.
func (p *planner) originOf(module *deploy.Module) deploy.Origin {
	file, _ := module.Config.Position("apiVersion")
	fromProject := projectid.PathFrom(projectid.FolderOf(p.plan.Config.File), file)
	return deploy.OriginOf(fromProject, module.Config.Name, p.plan.Target.Namespace)
}

// newEditor also sees to the warning of unused images, as soon as the module's manifests have all been seen.
func (d deployment) newEditor(ctx context.Context, task work.Task, rendered deploy.Rendered, images map[string]string) *deploy.Editor {
	noteImages := func(ofCharts []string) {
		all, isComplete := task.Rendered.NoteImages(task.ID, slices.Concat(rendered.References, ofCharts), d.unseen)
		if !isComplete {
			return
		}
		for _, warning := range d.unusedImageWarnings(ctx, all) {
			task.Sink().Warnf("%s", warning)
		}
	}
	declared := d.configs
	if d.module.IsDeferred {
		d.values.warnOfUnreplaced(rendered.Objects, task.Sink())
		declared = slices.Concat(declared, manifest.InNamespace(manifest.ConfigsAmong(rendered.Objects), d.values.target.Namespace))
	}
	if d.module.IsDeferred && len(rendered.Releases) == 0 {
		noteImages(nil)
	}
	return &deploy.Editor{
		Owner: task.Owner(), Images: images, Mover: d.values.mover, Releases: rendered.Releases, OnReleasesSeen: noteImages,
		Selector: d.values.selector, Warnings: d.values.unreplacedWarnings, RunsTests: d.isTested,
		Declared: declared,
		Earlier:  task.Rendered.Configs(func(id graph.ID) bool { return slices.Contains(d.before, id) }),
	}
}

// dropOldReleases cannot wait for the prune node: a release that has been renamed may need the old one's objects gone.
func (d deployment) dropOldReleases(ctx context.Context, task work.Task, releases []helm.Release) error {
	named := slices.Clone(d.releases)
	for _, release := range releases {
		named = append(named, deploy.ReleaseKey(release))
	}
	return task.Ledger.RemoveNow(ctx, task.Sink(), func(creator graph.ID, key owner.Key) bool {
		return creator == task.ID && key.Kind == owner.ReleaseKind && !slices.Contains(named, key)
	})
}

func isService(r objects.Ref) bool { return r.Is("", "Service") }

// waitOptions are for objects that may be of any of the modules, and so have the longest of their deadlines.
func waitOptions(modules ...*deploy.Module) ready.Options {
	options := ready.Options{AsDeployed: true}
	for _, module := range modules {
		written := module.Config.Deploy
		options.Limit = max(options.Limit, time.Duration(written.Deadline))
		options.Tolerant = options.Tolerant || written.TolerateFailures
	}
	options.Patient = options.Limit > 0
	return options
}

func (d deployment) await(ctx context.Context, task work.Task) error {
	began, options := time.Now(), waitOptions(d.module)
	options.OnSettled = task.Application.NoteSettled
	own := task.Application.Objects(func(id graph.ID) bool { return id == task.ID })
	err := ready.Wait(ctx, task.Objects(), slices.DeleteFunc(own, isService), options)
	if err == nil {
		task.Sink().Progressf("ready after %.1fs", time.Since(began).Seconds())
	}
	return err
}
