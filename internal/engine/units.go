package engine

import (
	"fmt"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
)

// AddTests plans the tests that the names, if any, and the settings select, and those that they need.
func (p *Plan) AddTests(names []string) error {
	tests, err := p.selectTests(names)
	if err != nil {
		return err
	}
	p.selected = tests
	return p.add(tests, nil)
}

// TestsFrom names the config whose tests the plan runs. It is empty if it runs none.
func (p *Plan) TestsFrom() string {
	if len(p.selected) == 0 {
		return ""
	}
	return p.config.File
}

// AddAction plans one of the custom actions.
func (p *Plan) AddAction(name string) error {
	action, err := selectAction(p.config, name)
	if err != nil {
		return err
	}
	p.settings.Suite.FailFast = failsFast(action)
	return p.add(nil, []config.Action{action})
}

// AddAll plans all that the config holds, which may be nothing, to be looked at rather than run.
func (p *Plan) AddAll() error { return p.add(p.config.Tests, p.config.Actions) }

// AddAllStages is AddAll, with the steps, and with the builds and deployments that are of a kind that we can do.
func (p *Plan) AddAllStages() error {
	var problems textfile.Problems
	problems.Add(p.AddSteps())
	problems.Add(p.AddAll())
	for _, module := range p.config.Modules {
		if refuseUnsupported(module) == nil {
			_, err := p.planDeployment(module)
			problems.Add(err)
		}
	}
	for _, artifact := range p.artifacts {
		if artifact.Unsupported() == "" {
			problems.Add(artifact.Check())
		}
	}
	return problems.Err()
}

// newComposer composes with what is known before the run.
func (p *Plan) newComposer() *composer {
	return &composer{Plan: p, images: p.images, vars: p.plannedVars(), env: p.settings.Env, warn: func(name, text string) {
		p.Warnings = append(p.Warnings, name+": "+text)
	}}
}

func (p *Plan) add(tests []config.Test, actions []config.Action) error {
	c := p.newComposer()
	var problems textfile.Problems
	for _, test := range tests {
		u, err := c.test(test)
		problems.Add(err)
		p.units = append(p.units, u)
	}
	for _, action := range actions {
		units, err := c.action(action)
		problems.Add(err)
		p.units = append(p.units, units...)
	}
	for _, u := range p.units {
		for _, written := range u.images() {
			name, version, _ := image.Split(written) // the pull reports a bad name
			if version != "" && p.artifact(name) != nil && written != p.images[name] {
				c.warn(u.name, fmt.Sprintf("%s is run as it is written; only the bare name %s stands for the artifact's build", written, name))
			}
		}
	}
	return problems.Err()
}
