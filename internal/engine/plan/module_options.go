package plan

import (
	"slices"

	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/config"
)

// moduleOptions are for the module at that index of the config.
func (p *planner) moduleOptions(index int) deploy.Options {
	target, modules := p.plan.Target, p.plan.Config.Modules
	namespaces := helm.Namespaces{Default: target.Namespace}
	if target.NamespaceIsChosen {
		namespaces.Forced = target.Namespace
	}
	return deploy.Options{
		Options: helm.Options{
			Namespaces: namespaces, Setters: p.plan.values.setters, HideSecrets: p.plan.Masker.Add,
			HooksComeFirst: p.mayRunBuildHooks() || requiresHooks(modules, index, map[int]bool{}),
		},
		Selector:            p.plan.values.selector,
		IsLastWithNamespace: target.NamespaceErr == nil && !slices.ContainsFunc(modules[index+1:], namesNamespace),
	}
}

func namesNamespace(module config.Module) bool {
	kubectl := module.Deploy.Kubectl
	return kubectl != nil && (kubectl.DefaultNamespace != "" || deploy.ApplyFlags(module).Namespace != "")
}

// mayRunBuildHooks reports whether a build's hook may write manifests. Any that were read before it could be those of an older build.
func (p *planner) mayRunBuildHooks() bool {
	if p.plan.Request.Builds == 0 {
		return false
	}
	for _, artifact := range p.plan.values.artifacts {
		shared := artifact.Module.Build.Hooks
		hooks := slices.Concat(shared.Before, shared.After, artifact.Hooks.Before, artifact.Hooks.After)
		if len(hooks) > 0 && p.plan.values.supplied[artifact.Image] == "" {
			return true
		}
	}
	return false
}

// requiresHooks reports whether a module that this one requires, directly or not, has hooks around its rendering or deployment.
func requiresHooks(modules []config.Module, index int, isSeen map[int]bool) bool {
	for _, required := range modules[index].Requires {
		if isSeen[required] {
			continue
		}
		isSeen[required] = true
		if deploy.HasHooks(modules[required]) || requiresHooks(modules, required, isSeen) {
			return true
		}
	}
	return false
}
