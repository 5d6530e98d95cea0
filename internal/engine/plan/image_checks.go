package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// imageCheck is one command under a config's `test:` key. It runs as a host test.
type imageCheck struct {
	timeout config.Duration
	inputs  []watch.Input
	// shellLine is a template. A check has either that or a command, which is given the reference of the built image.
	shellLine string
	command   func(image string) []string
	// lister, if set, is a shell command that prints more inputs.
	lister string
}

func (p *planner) hasImageChecks(name string) bool {
	isOfImage := func(written config.ImageTest) bool { return p.plan.values.spelling(written.Image) == name }
	hasOne := func(module config.Module) bool { return slices.ContainsFunc(module.Test, isOfImage) }
	return !p.plan.Settings.SkipTests && slices.ContainsFunc(p.plan.Config.Modules, hasOne)
}

func (p *planner) addImageCheckNodes() {
	count := 0
	for _, module := range p.plan.Config.Modules {
		for i, written := range module.Test {
			written.Image = p.plan.values.spelling(written.Image)
			if !p.isBuilt(written.Image) {
				continue
			}
			// The host executor reports a folder that is not there.
			dir, _ := filepath.Abs(module.Resolve(fmt.Sprint("test.", i), cmp.Or(written.Context, ".")))
			nodes := p.imageNodes[written.Image]
			for _, check := range imageChecks(written, dir) {
				count++
				id := graph.ID{Kind: graph.ImageCheck, Name: fmt.Sprintf("%s:%d", written.Image, count)}
				nodes.checks = append(nodes.checks, p.add(p.imageCheckNode(id, written, dir, check)))
			}
			p.imageNodes[written.Image] = nodes
		}
	}
}

func (p *planner) imageCheckNode(id graph.ID, written config.ImageTest, dir string, check imageCheck) Node {
	settings, vars := p.testSettings(), p.plan.values.vars(p.plan.values.supplied, nil)
	registry := p.sharedBuild.Destination.Registry
	isWatched := p.plan.Settings.Build.Mode() == builder.ModeDev
	return Node{
		Node: graph.Node{
			ID: id, Needs: []graph.ID{buildID(written.Image)}, Inputs: check.inputs,
			Fingerprint: fingerprint(dir, written, check.sources(vars)),
		},
		Role: result.Test,
		Run: func(ctx context.Context, task work.Task) result.Verdict {
			image := registry.ForThisMachine(task.Images.All()[written.Image])
			command, err := check.commandFor(ctx, image, dir, vars, task.Sink())
			if err == nil && isWatched {
				err = check.findInputs(ctx, command, dir, task.Reads)
			}
			if err != nil {
				return fault.Verdict(ctx, diag.Build, err)
			}
			host := &config.Host{Command: command, Dir: dir, Env: config.Env{
				{Name: "IMAGE", Value: image},
				{Name: "TEST_CONTEXT", Value: dir},
			}}
			spec := executor.Test{Test: config.Test{Name: id.String(), Timeout: check.timeout, Host: host}, Settings: settings}
			return runAttempt(ctx, task, spec, nil, task.Sink())
		},
	}
}

// sources is what the command is made from, beside the config and the image.
func (c imageCheck) sources(vars map[string]string) []string {
	if c.command != nil {
		return c.command("")
	}
	parsed, err := template.Parse(c.shellLine)
	if err != nil {
		return nil // the line is run as it is written
	}
	return []string{fmt.Sprintf("%q", parsed.Uses().ValuesIn(vars))}
}

// commandFor leaves braces alone that cannot be ours, since a check often hands them on, as in `docker inspect -f {{.Id}}`.
func (c imageCheck) commandFor(ctx context.Context, image, dir string, runVars map[string]string, sink result.Sink) ([]string, error) {
	if c.command != nil {
		return c.command(image), nil
	}
	vars := maps.Clone(runVars)
	vars["IMAGE"], vars["TEST_CONTEXT"] = image, dir
	_, parseErr := template.Parse(c.shellLine)
	line, err := template.ExpandUnder(ctx, c.shellLine, vars)
	_, isUnset := errors.AsType[*template.UnsetError](err)
	if parseErr != nil || isUnset {
		sink.Warnf("the command is run as it is written, since it cannot be filled in as a template: %v", err)
		return tool.Shell(c.shellLine), nil
	}
	if err != nil {
		return nil, fmt.Errorf("the check's command, which is a template: %w", err)
	}
	return tool.Shell(line), nil
}

// findInputs tells reads of those that planning could not know: the scripts that a template names, and what the lister prints.
func (c imageCheck) findInputs(ctx context.Context, command []string, dir string, reads func(watch.Input)) error {
	var inputs []watch.Input
	if template.In(c.shellLine) {
		inputs = watch.Scripts(dir, command...)
	}
	var err error
	if c.lister != "" {
		var paths []string
		paths, err = tool.Runner{IsUsers: true}.List(ctx, c.lister)
		inputs = slices.Concat(inputs, watch.Scripts(".", c.lister), watch.Paths(paths...))
	}
	for _, input := range inputs {
		reads(input)
	}
	return err
}

func imageChecks(written config.ImageTest, dir string) []imageCheck {
	var checks []imageCheck
	for _, custom := range written.Custom {
		inputs := watch.Scripts(dir, append(strings.Fields(custom.Command), custom.Command)...)
		listed := cmp.Or(custom.Dependencies, &config.TestDependencies{})
		for _, input := range globsIn(dir, listed.Paths) {
			inputs = append(inputs, input.Less(dir, listed.IgnorePatterns()...))
		}
		checks = append(checks, imageCheck{
			timeout: custom.TimeoutSeconds, inputs: inputs, shellLine: custom.Command, lister: listed.CommandLine(),
		})
	}
	if len(written.StructureTests) > 0 {
		checks = append(checks, structureCheck(written, dir))
	}
	return checks
}

func structureCheck(written config.ImageTest, dir string) imageCheck {
	var configFlags []string
	for _, pattern := range written.StructureTests {
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		// A pattern without matches is passed on, to be refused.
		if len(files) == 0 {
			files = []string{pattern}
		}
		for _, file := range files {
			configFlags = append(configFlags, "--config", file)
		}
	}
	return imageCheck{inputs: globsIn(dir, written.StructureTests), command: func(image string) []string {
		wasPushed := strings.Contains(image, "@")
		command := []string{"container-structure-test", "test", fmt.Sprint("--pull=", wasPushed), "--image", image}
		return slices.Concat(command, configFlags, written.StructureTestsArgs)
	}}
}

func globsIn(dir string, patterns []string) []watch.Input {
	inputs := make([]watch.Input, len(patterns))
	for i, pattern := range patterns {
		inputs[i] = watch.Glob(filepath.Join(dir, pattern))
	}
	return inputs
}
