package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Deploying is what a plan does with the application.
type Deploying int

// The choices.
const (
	// ForTheRun deploys it, and removes it afterwards.
	ForTheRun Deploying = iota + 1
	// ToStay deploys it, and removes it only if that fails.
	ToStay
	// Undeploying removes what ToStay left.
	Undeploying
)

// deployment is one module's part of the application.
type deployment struct {
	config.Module
	// objects are nil if a hook has to run before they can be read. configs are the ConfigMaps and Secrets among them.
	objects, configs []manifest.Object
	// images are the artifacts that it may use.
	images []string
	// inputs are what the objects are read from.
	inputs []watch.Input
}

func (d deployment) isEmpty() bool {
	return d.objects != nil && len(d.objects) == 0 && len(d.Releases()) == 0
}

// AddDeployment plans the application. It reads every manifest that it can, so that a mistake stops the run before it begins.
func (p *Plan) AddDeployment(how Deploying) error {
	var problems textfile.Problems
	for _, module := range p.config.Modules {
		d, err := p.planDeployment(module)
		problems.Add(err)
		p.deployments = append(p.deployments, d)
	}
	if slices.ContainsFunc(p.deployments, func(d deployment) bool { return !d.isEmpty() }) {
		p.deploying = how
	} else if how != ForTheRun {
		problems.Add(fmt.Errorf("%s has no manifests: add some under `manifests:`", p.config.File))
	}
	return problems.Err()
}

func (p *Plan) planDeployment(module config.Module) (d deployment, err error) {
	d.Module = module
	var problems textfile.Problems
	problems.Add(refuseUnsupported(module))
	if kubectl := module.Deploy.Kubectl; kubectl != nil && kubectl.Flags != nil {
		p.Warnings = append(p.Warnings, "deploy.kubectl.flags has no effect: objects are applied without kubectl")
	}
	_, err = helm.Releases(module, p.helmNamespaces(), p.plannedVars())
	problems.Add(err)
	if hooked := len(module.Manifests.Hooks.Before) > 0; !hooked || p.session != nil {
		objects, err := p.readObjects(p.ctx, module, func(input watch.Input) { d.inputs = append(d.inputs, input) })
		if !hooked {
			d.objects = objects
			problems.Add(err)
		}
	}
	d.images, d.configs = manifest.Images(d.objects), manifest.Configs(d.objects)
	if d.objects == nil || len(module.Releases()) > 0 {
		d.images = nil
		for _, artifact := range p.artifacts {
			d.images = append(d.images, artifact.Image)
		}
	}
	p.useImages(d.images...)
	for _, object := range d.objects {
		if own := object.GetNamespace(); own != "" && p.settings.Namespace != "" && own != p.namespace {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s %s names its own namespace, %s, so it does not go into %s", object.GetKind(), object.GetName(), own, p.namespace))
		}
	}
	return d, problems.Err()
}

func (p *Plan) helmNamespaces() helm.Namespaces {
	return helm.Namespaces{Forced: p.settings.Namespace, Default: p.namespace}
}

func refuseUnsupported(m config.Module) error {
	kubectl := cmp.Or(m.Deploy.Kubectl, &config.Kubectl{})
	refused := map[string]bool{
		"deploy.docker": m.Deploy.Docker != nil, "deploy.kpt": m.Deploy.Kpt != nil, "deploy.cloudrun": m.Deploy.CloudRun != nil,
		"deploy.kubectl.remoteManifests": kubectl.RemoteManifests != nil, "manifests.remoteManifests": m.Manifests.RemoteManifests != nil,
		"manifests.kpt": m.Manifests.Kpt != nil, "manifests.transform": m.Manifests.Transform != nil, "manifests.validate": m.Manifests.Validate != nil,
	}
	for key, hooks := range map[string]config.Hooks{
		"manifests.hooks": m.Manifests.Hooks, "deploy.kubectl.hooks": kubectl.Hooks, "deploy.helm.hooks": cmp.Or(m.Deploy.Helm, &config.Helm{}).Hooks,
	} {
		for _, hook := range slices.Concat(hooks.Before, hooks.After) {
			refused[key+".container"] = refused[key+".container"] || hook.Container != nil
			refused[key+".withChange"] = refused[key+".withChange"] || hook.Host != nil && hook.Host.WithChange
		}
	}
	var problems textfile.Problems
	for _, key := range slices.Sorted(maps.Keys(refused)) {
		if refused[key] {
			problems.Add(m.Errorf(key, "%s is not supported; deploy with Skaffold, and then run a plain `verify`", key))
		}
	}
	return problems.Err()
}

// readObjects gives those of rawYaml and kustomize, and never nil without an error.
func (p *Plan) readObjects(ctx context.Context, m config.Module, reads func(watch.Input)) ([]manifest.Object, error) {
	all := []manifest.Object{}
	var problems textfile.Problems
	add := func(key string, objects []manifest.Object, err error) {
		if all = append(all, objects...); err != nil && !textfile.IsPlaced(err) {
			err = m.Errorf(key, "%v", err)
		}
		problems.Add(err)
	}
	patterns := m.Manifests.RawYAML
	if implied, _ := filepath.Glob(m.Resolve("", "k8s/*.yaml")); m.ImpliesManifests && len(implied) > 0 {
		patterns = []string{"k8s/*.yaml"}
	}
	for i, pattern := range patterns {
		key := fmt.Sprint("manifests.rawYaml.", i)
		reads(watch.Glob(m.Resolve(key, pattern)))
		objects, err := manifest.Read(ctx, m.Resolve(key, pattern), nil)
		add(key, objects, err)
	}
	if k := m.Manifests.Kustomize; k != nil {
		for i := range max(len(k.Paths), 1) {
			key := fmt.Sprint("manifests.kustomize.paths.", i)
			path, err := template.Expand(append(slices.Clone(k.Paths), ".")[i], p.plannedVars())
			var objects []manifest.Object
			if err == nil {
				objects, err = manifest.Kustomize(m.Resolve(key, path), k.BuildArgs, func(file string) { reads(watch.Path(file)) })
			}
			add(key, objects, err)
		}
	}
	return all, problems.Err()
}

// render gives the module's plain objects with those images put in, and runs the hooks around that.
func (p *Plan) render(ctx context.Context, d deployment, images map[string]string, sink result.Sink) (objects []manifest.Object, err error) {
	if err := p.hooks(ctx, d.Module, d.Manifests.Hooks.Before, sink); err != nil {
		return nil, err
	}
	if objects = d.objects; objects == nil {
		if objects, err = p.readObjects(ctx, d.Module, func(watch.Input) {}); err != nil {
			return nil, err
		}
	}
	manifest.Substitute(objects, images)
	return manifest.InApplyOrder(objects), p.hooks(ctx, d.Module, d.Manifests.Hooks.After, sink)
}

// configs lists the ConfigMaps and Secrets of every module, as far as they are known before the run.
func (p *Plan) configs() (configs []manifest.Object) {
	for _, d := range p.deployments {
		configs = append(configs, d.configs...)
	}
	return configs
}
