package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/pkg/config"
)

// dependOnApplication has a test redone with the whole gate, unless planning can see all that its `uses` stands for.
// Such a test still waits for the gate, but is redone only for its own part of the application, and with the setup.
func (p *planner) dependOnApplication(node graph.Node, t *test, gate []graph.ID) graph.Node {
	part, isKnown := p.partUsedBy(t)
	if !isKnown {
		node.Needs = slices.Concat(node.Needs, gate)
		return node
	}
	values := p.plan.values
	images := p.nodesFor(values.namesIn(part), template.Uses{})
	node.Needs = slices.Concat(node.Needs, images.builds, images.syncs)
	node.After = slices.Concat(node.After, gate, images.checks)
	node.RedoneWith = append(node.RedoneWith, ResetID)
	for _, earlier := range p.plan.Nodes {
		if earlier.ID.Kind == graph.Deploy {
			node.Trusts = append(node.Trusts, earlier.ID)
		}
	}
	var settings []any
	for _, module := range p.plan.modules {
		settings = append(settings, module.Config.Deploy)
	}
	node.Fingerprint = fingerprint(node.Fingerprint, part, settings, values.selector)
	return node
}

// partUsedBy warns of what keeps a test's `uses` from narrowing its reruns.
func (p *planner) partUsedBy(t *test) (part []manifest.Object, isKnown bool) {
	// A command that does not read the manifests cannot tell a slip from a part of the application.
	if len(t.spec.Uses) == 0 || p.plan.Request.Application == 0 {
		return nil, false
	}
	declared, hasSlip := p.declaredObjects(), false
	for _, resource := range t.spec.Uses {
		if len(declared.named(resource)) == 0 && !declared.isPartial && !p.mayComeAbout(resource) {
			const message = "%s: it uses %s, which no manifest declares, so any change to the application reruns it%s"
			p.warnf(message, t.spec.Name, resource, suggest.Hint(resource, declared.resources()))
			hasSlip = true
		}
	}
	if hasSlip {
		return nil, false
	}
	part, err := p.partBehind(declared, t.spec.Uses)
	// Only the loop is any slower for it.
	if err != nil && p.plan.Settings.Build.Mode() == builder.ModeDev {
		p.warnf("%s: any change to the application reruns it in spite of `uses`, since %v", t.spec.Name, err)
	}
	return part, err == nil
}

// partBehind adds the objects that the setup's variables are read from. Every test gets those, and each deployment may change them.
func (p *planner) partBehind(declared declaredObjects, resources []string) ([]manifest.Object, error) {
	if slices.ContainsFunc(p.plan.modules, func(module *deploy.Module) bool { return deploy.HasHooks(module.Config) }) {
		return nil, errors.New("a deployment's hooks may change any part of it")
	}
	part, err := declared.partOf(resources)
	if err != nil {
		return nil, err
	}
	for _, s := range p.setup {
		get := s.Config.Get
		if get == nil || get.As == "" {
			continue
		}
		source, err := declared.partOf([]string{get.Resource})
		if err != nil {
			return nil, fmt.Errorf("any deployment may change the variable %s", get.As)
		}
		part = append(part, source...)
	}
	return part, nil
}

func (p *planner) declaredObjects() declaredObjects {
	declared := declaredObjects{namespace: p.plan.Target.Namespace}
	for _, module := range p.plan.modules {
		declared.objects = append(declared.objects, module.Objects...)
		declared.isPartial = declared.isPartial || module.MayUseAnyImage()
	}
	for _, s := range p.setup {
		if s.Config.Create == nil && s.Config.Apply == nil {
			continue
		}
		declared.objects = append(declared.objects, s.Objects...)
		isDeferred := slices.ContainsFunc(s.Templates(), func(set *template.Set) bool { return set.Deferred() > 0 })
		declared.isPartial = declared.isPartial || s.FileIsUnknown || isDeferred
	}
	return declared
}

// mayComeAbout reports whether a step or --wait-for names an object that no manifest has to declare.
func (p *planner) mayComeAbout(resource string) bool {
	_, name, _ := strings.Cut(resource, "/")
	hasName := func(other string) bool { return strings.HasSuffix(other, "/"+name) }
	isMadeBy := func(step config.Step) bool {
		return step.Run != nil && step.Run.Name == name ||
			step.Expose != nil && (step.Expose.Name == name || hasName(step.Expose.Resource)) ||
			step.Wait != nil && hasName(step.Wait.Resource)
	}
	return slices.ContainsFunc(p.setup, func(s *step) bool { return isMadeBy(s.Config) }) ||
		slices.ContainsFunc(p.plan.awaited, func(each awaited) bool { return hasName(each.resource) })
}
