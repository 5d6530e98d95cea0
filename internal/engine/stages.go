package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/stage/steps"
	"github.com/verify/verify/pkg/config"
)

// placeholder stands in, while planning, for what is known only during the run.
const placeholder = "pending"

// AddSteps plans setup and teardown. It comes before AddTests, whose templates may use the steps' variables.
func (p *Plan) AddSteps() error {
	usedBefore := p.used
	p.setup, p.teardown, p.used = p.config.Setup, p.config.Teardown, map[string]bool{}
	var problems textfile.Problems
	for i, step := range slices.Concat(p.setup, p.teardown) {
		// With placeholders in it, a step can look wrong in ways that it will not be.
		if err := p.checkStep(step); len(p.yields) == 0 || isUnset(err) {
			problems.Add(err)
		}
		if name := step.Yields(); name != "" {
			p.yields = append(p.yields, name)
		}
		if i == len(p.setup)-1 {
			p.setupUses = maps.Clone(p.used)
		}
	}
	maps.Copy(p.used, usedBefore)
	return problems.Err()
}

func isUnset(err error) bool {
	_, unset := errors.AsType[*template.UnsetError](err)
	return unset
}

func (p *Plan) checkStep(step config.Step) error {
	vars := p.plannedVars()
	step, err := step.Expand(vars)
	switch {
	case err != nil:
		return err
	case step.Run != nil:
		p.useImages(step.Run.Image)
	case step.Action != "":
		action, err := selectAction(p.config, step.Action)
		if err != nil {
			return err
		}
		c := p.newComposer()
		units, err := c.action(action)
		for _, u := range units {
			p.stepUnits = append(p.stepUnits, u)
			p.useImages(u.images()...)
		}
		return err
	}
	objects, err := steps.Objects(p.ctx, step, vars)
	if step.Delete == nil {
		p.useImages(manifest.Images(objects)...)
	}
	if text, _ := json.Marshal(objects); bytes.Contains(text, []byte(":"+placeholder)) {
		p.useImages(placeholder)
	}
	return err
}

// useImages notes that these images will be run. Those that are artifacts have to be built.
func (p *Plan) useImages(names ...string) {
	for _, name := range names {
		p.used[name] = true
	}
}

// vars are what templates see, given the images and the steps' values so far.
func (p *Plan) vars(images, yielded map[string]string) map[string]string {
	vars := map[string]string{}
	maps.Copy(vars, p.settings.Environ)
	if p.namespace != "" {
		vars[namespaceVariable] = p.namespace
	}
	image.AddVars(vars, p.builds(images))
	maps.Copy(vars, yielded)
	for _, variable := range p.settings.Env {
		vars[variable.Name] = variable.Value
	}
	return vars
}

const namespaceVariable = "VERIFY_NAMESPACE"

// builds lists images in the config's order, and then those that are only supplied.
func (p *Plan) builds(images map[string]string) []image.Built {
	var builds []image.Built
	for _, artifact := range p.artifacts {
		builds = append(builds, image.Built{Name: artifact.Image, Tag: images[artifact.Image]})
	}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		if p.artifact(name) == nil {
			builds = append(builds, image.Built{Name: name, Tag: images[name]})
		}
	}
	return builds
}

func (p *Plan) plannedVars() map[string]string {
	images, yielded := maps.Clone(p.images), map[string]string{}
	for _, artifact := range p.artifacts {
		if repository, _, err := image.Split(artifact.Image); images[artifact.Image] == "" && err == nil {
			images[artifact.Image] = repository + ":" + placeholder
		}
	}
	for _, name := range p.yields {
		yielded[name] = placeholder
	}
	return p.vars(images, yielded)
}

func (p *Plan) artifact(name string) *build.Artifact {
	if at := slices.IndexFunc(p.artifacts, func(a build.Artifact) bool { return a.Image == name }); at >= 0 {
		return &p.artifacts[at]
	}
	return nil
}

// Scope says which artifacts to build, of those that are not supplied.
type Scope int

// The scopes.
const (
	// Used artifacts are those that the plan runs.
	Used Scope = iota
	// Buildable adds every other whose builder is one of ours.
	Buildable
	// All makes the builds the run's goal.
	All
)

// AddBuilds plans builds. It comes last, when all that uses images has been added.
func (p *Plan) AddBuilds(scope Scope) error {
	for _, u := range p.units {
		p.useImages(u.images()...)
	}
	var problems textfile.Problems
	var add func(name string)
	add = func(name string) {
		artifact := p.artifact(name)
		if artifact == nil || p.images[name] != "" || p.building(name) {
			return
		}
		problems.Add(artifact.Check())
		p.toBuild = append(p.toBuild, *artifact)
		for _, required := range artifact.Requires {
			add(required.Image)
		}
	}
	for _, artifact := range p.artifacts {
		if scope == All || p.used[artifact.Image] || scope == Buildable && artifact.Unsupported() == "" {
			add(artifact.Image)
		}
	}
	if p.buildsAreGoal = scope == All; p.buildsAreGoal && len(p.artifacts) == 0 {
		problems.Add(fmt.Errorf("%s has no artifacts: add some under `build:`", p.config.File))
	}
	return problems.Err()
}

func (p *Plan) building(name string) bool {
	return slices.ContainsFunc(p.toBuild, func(a build.Artifact) bool { return a.Image == name })
}
