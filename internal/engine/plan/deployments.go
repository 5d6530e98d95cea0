package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

func (p *planner) readModules(ctx context.Context) {
	wanted, target := p.plan.Request.Application, p.plan.Target
	if wanted == 0 {
		return
	}
	namespaces := helm.Namespaces{Default: target.Namespace}
	if target.NamespaceIsChosen {
		namespaces.Forced = target.Namespace
	}
	hasContent := false
	for _, written := range p.plan.Config.Modules {
		if wanted == CheckApplication && deploy.CheckSupported(written) != nil {
			continue
		}
		module, err := deploy.Read(ctx, written, namespaces, p.vars)
		p.problems.Add(err)
		p.moveModule(module)
		p.warnOfModule(module)
		p.mayUse(p.imagesOf(module), template.Uses{})
		p.use(manifest.References(module.Objects), usesOf(module.Templates()...))
		p.plan.modules = append(p.plan.modules, module)
		p.plan.Inputs = append(p.plan.Inputs, module.ObjectFiles...)
		// What could not be read has been reported as that.
		hasContent = hasContent || !module.IsEmpty() || err != nil
	}
	if hasContent {
		p.plan.Requires.Cluster = true
	} else if wanted == DeployToStay || wanted == Undeploy {
		p.problems.Add(fmt.Errorf("%s has no manifests: add some under `manifests:`", p.plan.Config.File))
	}
}

// moveModule does nothing unless the namespace is ephemeral.
func (p *planner) moveModule(module *deploy.Module) {
	mover := p.plan.values.mover
	if mover == nil {
		return
	}
	p.problems.Add(mover.Move(module.Objects))

	var overridden []string
	if kubectl := module.Config.Deploy.Kubectl; kubectl != nil {
		overridden = append(overridden, kubectl.DefaultNamespace)
	}
	for _, release := range module.Config.Releases() {
		overridden = append(overridden, release.Namespace)
	}
	// The run has no other need of these templates, so one that is broken is no mistake.
	expand := new(template.Set).Planning(template.Vars{Known: p.vars.Known, DefersCommands: true})
	for _, written := range overridden {
		namespace, _ := expand(written)
		mover.Override(namespace)
	}
}

func (p *planner) warnOfModule(module *deploy.Module) {
	if kubectl := module.Config.Deploy.Kubectl; kubectl != nil && kubectl.Flags != nil {
		p.warnf("deploy.kubectl.flags has no effect: objects are applied without kubectl")
	}
	target := p.plan.Target
	for _, object := range module.Objects {
		if own := object.GetNamespace(); target.NamespaceIsChosen && own != "" && own != target.Namespace {
			p.warnf("%s %s names its own namespace, %s, so it does not go into %s", object.GetKind(), object.GetName(), own, target.Namespace)
		}
	}
}

// imagesOf names the images that the module may run.
func (p *planner) imagesOf(module *deploy.Module) []string {
	if !module.MayUseAnyImage() {
		return manifest.Images(module.Objects)
	}
	var names []string
	for _, artifact := range p.plan.values.artifacts {
		names = append(names, artifact.Image)
	}
	return names
}

// addNamespaceNode adds none unless the namespace is the run's own.
func (p *planner) addNamespaceNode() []graph.ID {
	name := p.plan.Target.Namespace
	if !p.plan.Target.IsEphemeral {
		return nil
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Namespace, Name: name}}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		return deploy.CreateNamespace(ctx, task.Owner(), name)
	}))}
}

// addDeployNodes returns the nodes after which the whole application is ready.
func (p *planner) addDeployNodes(gate []graph.ID) []graph.ID {
	if wanted := p.plan.Request.Application; wanted != DeployForRun && wanted != DeployToStay {
		return gate
	}
	var all, awaited []graph.ID
	// deployedAfter has, for each module, the nodes that a module which requires it has to wait for.
	deployedAfter := make([][]graph.ID, len(p.plan.modules))
	// allBefore adds the nodes that those have waited for in turn.
	allBefore := make([][]graph.ID, len(p.plan.modules))
	for i, module := range p.plan.modules {
		for _, required := range module.Config.Requires {
			deployedAfter[i] = append(deployedAfter[i], deployedAfter[required]...)
			allBefore[i] = slices.Concat(allBefore[i], allBefore[required], deployedAfter[required])
		}
		if module.IsEmpty() {
			continue
		}
		d := p.newDeployment(module, allBefore[i])
		id := p.add(p.deployNode(d, moduleName(p.plan.Config, i), slices.Concat(gate, deployedAfter[i])))
		deployedAfter[i] = []graph.ID{id}
		all = append(all, id)
		if d.waits {
			awaited = append(awaited, id)
		}
	}
	gate = append(gate, p.add(pruneNode(all, p.plan.Target.Namespace)))
	if len(all) == 0 {
		return gate
	}
	// Last, because a Service's pods may come from a module that requires the Service's own.
	return []graph.ID{p.add(servicesNode(gate, awaited))}
}

// deployment is the work of one deploy node.
type deployment struct {
	module *deploy.Module
	values *values
	// configs are the ConfigMaps and Secrets of every module, and releases their releases, as far as planning knows them.
	configs  []manifest.Object
	releases []owner.Key
	// before are the deployments that are certain to have ended when this one begins.
	before []graph.ID
	waits  bool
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
		waits: !p.skipsWait(module),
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
			d.configRead(), sourcesOf(module.Templates()...), d.values.supplied),
	}, diag.Deploy, d.run)
	if p.plan.Request.Application == DeployToStay {
		node.Role = result.Goal
	}
	return node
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
		task.Sink().Progressf("what names namespace %s goes into %s", from, d.values.target.Namespace)
	}
	editor := d.newEditor(ctx, task, rendered, images)
	if err := d.dropOldReleases(ctx, task, rendered.Releases); err != nil {
		return err
	}
	for _, release := range rendered.Releases {
		task.Application.TrackRelease(task.ID, deploy.ReleaseKey(release))
	}
	deployer := deploy.Deployer{
		Owner:       task.Owner(),
		Helm:        helm.Helm{Cluster: task.Objects().Connection, Editor: editor},
		Track:       task.Track,
		OnInstalled: task.NoteInstalled,
		Edit:        editor.EditPlain,
	}
	err = deployer.Deploy(ctx, rendered)
	task.Rendered.NoteConfigs(task.ID, editor.Applied())
	if err != nil || !d.waits {
		return err
	}
	return d.await(ctx, task)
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
		declared = slices.Concat(declared, manifest.InNamespace(manifest.ConfigsAmong(rendered.Objects), d.values.target.Namespace))
	}
	if d.module.IsDeferred && len(rendered.Releases) == 0 {
		noteImages(nil)
	}
	return &deploy.Editor{
		Owner: task.Owner(), Images: images, Mover: d.values.mover, Releases: rendered.Releases, OnReleasesSeen: noteImages,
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

func (d deployment) await(ctx context.Context, task work.Task) error {
	began, written := time.Now(), d.module.Config.Deploy
	own := task.Application.Objects(func(id graph.ID) bool { return id == task.ID })
	err := ready.Wait(ctx, task.Objects(), slices.DeleteFunc(own, isService), ready.Options{
		Limit:     time.Duration(written.Deadline),
		Patient:   written.Deadline > 0,
		Tolerant:  written.TolerateFailures,
		OnSettled: task.Application.NoteSettled,
	})
	if err == nil {
		task.Sink().Progressf("ready after %.1fs", time.Since(began).Seconds())
	}
	return err
}

// pruneNode removes what an earlier round deployed and no module declares any more.
func pruneNode(deployments []graph.ID, namespace string) Node {
	node := graph.Node{ID: graph.ID{Kind: graph.Prune, Name: "application"}, Needs: deployments, Undoes: true}
	return stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		declared := task.Application.Declared()
		declared[owner.NamespaceKey(namespace)] = true
		isDropped := func(creator graph.ID, key owner.Key) bool { return work.IsDeployment(creator) && !declared[key] }
		// A workload that is still declared is about to be tested, and so must have no more than the files give it.
		if err := task.Ledger.HandOverNow(ctx, task.Sink(), declared, isDropped); err != nil {
			return err
		}
		return task.Ledger.RemoveNow(ctx, task.Sink(), isDropped)
	})
}

// servicesNode waits for the Services of those deployments.
func servicesNode(needs, deployments []graph.ID) Node {
	node := graph.Node{ID: graph.ID{Kind: graph.Wait, Name: "services"}, Needs: needs}
	return stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		refs := task.Application.Objects(func(id graph.ID) bool { return slices.Contains(deployments, id) })
		services := slices.DeleteFunc(refs, func(r objects.Ref) bool { return !isService(r) })
		return ready.Wait(ctx, task.Objects(), services, ready.Options{Settled: task.Application.Settled()})
	})
}

// addUndeployNodes removes the modules in reverse.
func (p *planner) addUndeployNodes() {
	values, force := p.plan.values, p.plan.Settings.Force
	var before []graph.ID
	for i, module := range slices.Backward(p.plan.modules) {
		if module.IsEmpty() {
			continue
		}
		id := graph.ID{Kind: graph.Delete, Name: moduleName(p.plan.Config, i)}
		node := stageNode(graph.Node{ID: id, Needs: before}, diag.Deploy, func(ctx context.Context, task work.Task) error {
			rendered, err := module.Render(ctx, values.withoutBuilds(task.Sink()))
			if err != nil {
				return err
			}
			remover := deploy.Remover{Owner: task.Owner(), Helm: helm.Helm{Cluster: task.Objects().Connection}, Force: force}
			return remover.Remove(ctx, rendered.Releases, rendered.Objects)
		})
		node.Role = result.Goal
		before = []graph.ID{p.add(node)}
	}
}
