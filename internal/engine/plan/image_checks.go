package plan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// imageCheck is one command under a config's `test:` key. It runs as a host test.
type imageCheck struct {
	timeout config.Duration
	inputs  []watch.Input
	// command is given the reference of the image that has been built.
	command func(image string) []string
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
	settings, registry := p.testSettings(), p.sharedBuild.Destination.Registry
	return Node{
		Node: graph.Node{
			ID: id, Needs: []graph.ID{buildID(written.Image)}, Inputs: check.inputs,
			Fingerprint: fingerprint(dir, written, check.command("")),
		},
		Role: result.Test,
		Run: func(ctx context.Context, task work.Task) result.Verdict {
			image := registry.ForThisMachine(task.Images.All()[written.Image])
			host := &config.Host{Command: check.command(image), Dir: dir, Env: config.Env{
				{Name: "IMAGE", Value: image},
				{Name: "TEST_CONTEXT", Value: dir},
			}}
			spec := executor.Test{Test: config.Test{Name: id.String(), Timeout: check.timeout, Host: host}, Settings: settings}
			return runAttempt(ctx, task, spec, task.Sink())
		},
	}
}

func imageChecks(written config.ImageTest, dir string) []imageCheck {
	var checks []imageCheck
	for _, custom := range written.Custom {
		inputs := watch.Scripts(dir, append(strings.Fields(custom.Command), custom.Command)...)
		if custom.Dependencies != nil {
			inputs = append(inputs, globsIn(dir, custom.Dependencies.Paths)...)
		}
		command := func(string) []string { return tool.Shell(custom.Command) }
		checks = append(checks, imageCheck{timeout: custom.TimeoutSeconds, inputs: inputs, command: command})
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
