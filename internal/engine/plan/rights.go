package plan

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/pkg/result"
)

// Rights lists what the plan needs to be allowed in the cluster, beyond running its Jobs. It renders the application, and builds nothing.
// sink is told of what cannot be known before the run.
func (p *Plan) Rights(ctx context.Context, sink result.Sink) ([]rights.Grant, error) {
	ctx = template.WithProgress(process.WithUserEnv(ctx, p.Target.UserEnv), sink)
	needs, all := slices.Clone(p.Requires.Rights), []manifest.Object(nil)
	for _, module := range p.modules {
		own, objects, err := p.rightsToDeploy(ctx, module, sink)
		if err != nil {
			return nil, err
		}
		needs, all = append(needs, own...), append(all, objects...)
	}
	for _, s := range p.steps {
		needs, all = append(needs, s.Rights(sink)...), append(all, s.Objects...)
	}
	for _, each := range p.awaited {
		needs = append(needs, rollout.Rights(rights.OnResource(each.resource, ""), each.image != "")...)
	}
	needs = slices.Concat(needs, p.rightsForTests(), p.rightsToWatch(needs, all))
	if p.Target.IsEphemeral {
		needs = slices.Concat(needs, rights.ToPut(rights.OnResource("namespaces", "")), rights.ToAwait(rights.OnResource("serviceaccounts", "")))
	}

	var resolver rights.Resolver
	resolver.Learn(all)
	return resolver.Grants(needs, p.Target.Namespace, sink), nil
}

func (p *Plan) rightsToDeploy(ctx context.Context, module *deploy.Module, sink result.Sink) ([]rights.Need, []manifest.Object, error) {
	rendered, err := module.Render(ctx, p.values.withoutBuilds(sink))
	if err != nil {
		return nil, nil, err
	}
	all := rendered.Objects
	needs := deploy.RightsOfHooks(module.Config)
	for _, release := range rendered.Releases {
		objects, err := helm.Helm{}.Template(ctx, release)
		if err != nil {
			return nil, nil, err
		}
		// A test hook is run as a Job, whatever its kind.
		objects = slices.DeleteFunc(objects, helm.IsOnlyTestHook)
		needs, all = append(needs, deploy.RightsOfRelease(release, objects)...), append(all, manifest.InNamespace(objects, release.Namespace)...)
	}
	for _, object := range all {
		needs = append(needs, rights.ToPut(rights.OnObject(object))...)
	}
	return needs, all, nil
}

// rightsForTests are those of the charts' tests, and of the config's port-forwards where a test uses them.
func (p *Plan) rightsForTests() (needs []rights.Need) {
	for _, t := range p.tests {
		if t.chart == nil {
			continue
		}
		if records := owner.RecordResource(); records != "" {
			needs = append(needs, rights.OnResource(records, t.chart.release.Namespace).To("get", "list"))
		}
		for _, hook := range t.chart.hooks {
			if !hook.IsTest() {
				needs = append(needs, rights.ToPut(rights.OnObject(hook.Object))...)
			}
		}
	}
	if slices.ContainsFunc(p.tests, func(t *test) bool { return t.requires.PortForwards }) {
		for _, module := range p.Config.Modules {
			for _, forward := range module.PortForward {
				resource := rights.OnResource(forward.Type, forward.Namespace)
				needs = slices.Concat(needs, rights.ToForward(resource), rights.ToAwait(resource))
			}
		}
	}
	return needs
}

// rightsToWatch are for the check of the application, in each namespace in which the run looks at pods.
func (p *Plan) rightsToWatch(others []rights.Need, objects []manifest.Object) (needs []rights.Need) {
	if len(objects)+len(p.steps)+len(p.awaited) == 0 {
		return nil
	}
	for _, other := range others {
		if other.Resource != "pods" {
			continue
		}
		needs = append(needs, rights.ToCheckApplication(other.Namespace)...)
		if len(p.values.rules.LogsMustNotMatch) > 0 {
			needs = append(needs, other.Beside("pods/log", "get"))
		}
		if p.values.rules.MaxRestarts != nil {
			needs = append(needs, other.Beside("pods/log", "get").Lest("a crash at the end of the tests may be missed"))
		}
	}
	for _, object := range objects {
		if manifest.ReadsSecret(object) {
			needs = append(needs, rights.OnObject(object).Beside("secrets", "get").Lest(rights.Unchecked))
		}
	}
	return needs
}
