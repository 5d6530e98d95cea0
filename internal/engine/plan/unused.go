package plan

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/pkg/config"
)

// usage is what the parts of a config do with images.
type usage struct {
	// references are the images that they name, as written.
	references []string
	variables  template.Uses
}

// add works in place, since copying for each of thousands of tests would take quadratic time.
func (u *usage) add(references []string, variables template.Uses) {
	u.references = append(u.references, references...)
	u.variables = u.variables.With(variables)
}

func (u usage) with(references []string, variables template.Uses) usage {
	return usage{references: slices.Concat(u.references, references), variables: u.variables.With(variables)}
}

// warnOfUnusedImages leaves it to the run if a chart or deferred manifests may yet use them.
func (p *planner) warnOfUnusedImages(ctx context.Context) {
	p.plan.usage = p.usage
	if !slices.ContainsFunc(p.plan.modules, (*deploy.Module).MayUseAnyImage) {
		p.plan.Warnings = append(p.plan.Warnings, p.plan.unusedImageWarnings(ctx, nil)...)
	}
}

// unusedImageWarnings is given the images of the manifests that planning could not read.
// An image that nothing uses usually means that something else runs in its place, under a name that was meant to be its.
func (p *Plan) unusedImageWarnings(ctx context.Context, rendered []string) []string {
	if !p.Request.WarnsOfUnusedImages || p.Settings.OmitsModules {
		return nil
	}
	warnings := p.lookalikeWarnings(rendered)
	known := p.usage.with(rendered, template.Uses{})
	if len(p.unusedImages(known)) == 0 {
		return warnings
	}
	rest, isCertain := p.usageOfTheRest(ctx)
	if !isCertain {
		return warnings
	}
	known = known.with(rest.references, rest.variables)

	for _, name := range p.unusedImages(known) {
		warning := "image " + name + ": no manifest, chart, step, test or action uses it"
		warnings = append(warnings, warning+p.values.nearName(name, known.references))
	}
	return warnings
}

// lookalikeWarnings are for the artifacts that only a test or a step uses, while the manifests deploy another image of much the same name.
func (p *Plan) lookalikeWarnings(rendered []string) []string {
	deployed := slices.Clone(rendered)
	for _, module := range p.modules {
		deployed = append(deployed, p.values.selector.References(module.Objects)...)
	}
	var warnings []string
	for _, artifact := range p.values.artifacts {
		isIt := func(reference string) bool { return image.Canonical(reference) == image.Canonical(artifact.Image) }
		at := slices.IndexFunc(deployed, func(reference string) bool {
			repository := image.Repository(reference)
			_, isArtifact := p.values.artifact(repository)
			isAlike := strings.Contains(path.Base(repository), path.Base(artifact.Image))
			return isAlike && !isArtifact && image.Lookup(p.values.supplied, repository) == ""
		})
		if at >= 0 && !slices.ContainsFunc(deployed, isIt) && slices.ContainsFunc(p.usage.references, isIt) {
			const format = "image %s: no manifest uses it, so the application runs %s, which this run does not build"
			warnings = append(warnings, fmt.Sprintf(format, artifact.Image, deployed[at]))
		}
	}
	return warnings
}

// unusedImages lists the supplied images, and the artifacts that can be built, of which there is no sign in used.
func (p *Plan) unusedImages(used usage) []string {
	references := slices.Clone(used.references)
	for _, artifact := range p.values.artifacts {
		references = append(references, artifact.Bases()...)
	}
	for _, module := range p.Config.Modules {
		for _, check := range module.Test {
			references = append(references, check.Image)
		}
	}

	var unused []string
	for position, candidate := range p.values.inOrder(p.values.supplied) {
		artifact, _ := p.values.artifact(candidate.Name)
		if candidate.Tag == "" && artifact.Unsupported() != "" {
			continue
		}
		isNamed := slices.ContainsFunc(references, func(reference string) bool { return names(reference, candidate) })
		if !isNamed && !slices.ContainsFunc(image.VarNames(position, candidate.Name), used.variables.Reads) {
			unused = append(unused, candidate.Name)
		}
	}
	return unused
}

// names reports whether a reference means that image, by its name or as what was supplied for it.
func names(reference string, candidate image.Built) bool {
	tagged, _, _ := strings.Cut(candidate.Tag, "@")
	if candidate.Tag != "" && (image.Same(reference, candidate.Tag) || image.Same(reference, tagged)) {
		return true
	}
	isPinned := strings.Contains(reference, "@")
	return !isPinned && image.Canonical(reference) == image.Canonical(candidate.Name)
}

// usageOfTheRest reads the parts of the config that this command or its selection leaves out. It runs no command of a template.
// It is not certain if some part cannot be read, since that one may use anything.
func (p *Plan) usageOfTheRest(ctx context.Context) (rest usage, isCertain bool) {
	settings := p.Settings
	settings.WillNotRun = true
	request := Request{Steps: true}
	if p.Request.Application == 0 {
		request.Application = CheckApplication
	}
	reader, err := newPlanner(p.Config, p.Target, settings, request)
	if err != nil {
		return usage{}, false
	}
	reader.vars.DefersCommands = true
	reader.readModules(ctx)
	reader.readSteps(ctx)
	reader.addEntries(p.Config.Tests)
	reader.addAllActions(ctx)

	isUnsupported := func(module config.Module) bool { return deploy.CheckSupported(module) != nil }
	hasUnread := slices.ContainsFunc(p.Config.Modules, isUnsupported) ||
		slices.ContainsFunc(reader.plan.modules, (*deploy.Module).MayUseAnyImage)
	isUnknown := slices.ContainsFunc(reader.usage.references, func(reference string) bool {
		return template.In(reference) && reader.usage.variables.Commands
	})
	return reader.usage, !hasUnread && !isUnknown && reader.problems.Err() == nil
}

// nearName suggests the one of references that was probably meant to be that image.
func (v *values) nearName(name string, references []string) string {
	var others []string
	for _, reference := range references {
		repository := image.Repository(reference)
		_, isArtifact := v.artifact(repository)
		isReplaced := isArtifact || image.Lookup(v.supplied, repository) != ""
		// A supplied image may have been meant for an artifact.
		mayBeMeant := !isReplaced || isArtifact && v.supplied[name] != ""
		if mayBeMeant && repository != name {
			others = append(others, repository)
		}
	}
	slices.Sort(others)
	for _, other := range others {
		if path.Base(other) == path.Base(image.Repository(name)) {
			return fmt.Sprintf("; did you mean %q?", other)
		}
	}
	return suggest.Hint(name, others)
}
