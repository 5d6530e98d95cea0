package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

func paths(files []string) (inputs []watch.Input) {
	for _, file := range files {
		inputs = append(inputs, watch.Path(file))
	}
	return inputs
}

// inputs lists the files that a round's plan depends on, with those that builds have been found to read.
func (p *Plan) inputs() []watch.Input {
	inputs := append(paths(p.config.Files), p.session.files...)
	for _, d := range p.deployments {
		inputs = slices.Concat(inputs, d.inputs, p.chartInputs(d), deployHookInputs(d.Module), buildHookInputs(d.Module), imageTestInputs(d.Module))
	}
	for _, artifact := range p.toBuild {
		inputs = append(inputs, artifactHookInputs(artifact)...)
	}
	for _, test := range p.selected {
		inputs = append(inputs, testInputs(test)...)
	}
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	for _, reads := range p.session.reads {
		inputs = slices.AppendSeq(inputs, maps.Keys(reads))
	}
	return slices.Concat(inputs, p.stepInputs(p.setup), p.stepInputs(p.teardown))
}

func manifestInputs(source config.Source, placement config.Placement) []watch.Input {
	if path := config.ManifestPath(source, placement); path != "" {
		return []watch.Input{watch.Path(path)}
	}
	return nil
}

func testInputs(test config.Test) []watch.Input {
	inputs := append(manifestInputs(test.Source, test.Placement), paths(slices.Sorted(maps.Values(sourcesOf(test))))...)
	if test.Host != nil {
		inputs = append(inputs, scriptsIn(hostDir(test), test.Host.Command...)...)
	}
	for i, pattern := range test.Watch {
		inputs = append(inputs, watch.Glob(test.Beside(fmt.Sprint("watch.", i), pattern)))
	}
	return inputs
}

func (p *Plan) chartInputs(d deployment) (inputs []watch.Input) {
	releases, _ := helm.Releases(d.Module, p.helmNamespaces(), p.plannedVars()) // planning has checked them
	for _, release := range releases {
		for _, path := range release.Paths {
			// Helm itself writes these.
			inputs = append(inputs, watch.Path(path).Less(path, "Chart.lock", "charts/*.tgz", "tmpcharts*"))
		}
	}
	return inputs
}

func (p *Plan) stepInputs(list []config.Step) (inputs []watch.Input) {
	for _, step := range list {
		step, _ = step.Expand(p.plannedVars()) // planning has checked it
		file := cmp.Or(step.Create, step.Apply, &config.Objects{File: cmp.Or(step.Delete, &config.DeleteStep{}).File}).File
		if action, err := selectAction(p.config, step.Action); err == nil {
			inputs = append(inputs, manifestInputs(action.Source, action.Placement)...)
		} else if file != "" {
			inputs = append(inputs, watch.Glob(step.Beside(step.Kind(), file)))
		}
	}
	return inputs
}

// scriptsIn finds the scripts that a command names. Any other file there might be one that it writes.
func scriptsIn(dir string, command ...string) (inputs []watch.Input) {
	for word := range strings.FieldsSeq(strings.Join(command, " ")) {
		word = strings.Trim(word, `"';`)
		info, err := os.Stat(filepath.Join(dir, word))
		isScript := slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1"}, filepath.Ext(word))
		if err == nil && info.Mode().IsRegular() && (isScript || info.Mode()&0o100 != 0 && word == command[0]) {
			inputs = append(inputs, watch.Path(filepath.Join(dir, word)))
		}
	}
	return inputs
}

func hookInputs(module config.Module, hooks ...config.HostHook) (inputs []watch.Input) {
	for _, hook := range hooks {
		inputs = append(inputs, scriptsIn(module.Resolve("", hook.Dir), hook.Command...)...)
	}
	return inputs
}

func buildHookInputs(m config.Module) []watch.Input {
	return hookInputs(m, slices.Concat(m.Build.Hooks.Before, m.Build.Hooks.After)...)
}

func artifactHookInputs(a build.Artifact) []watch.Input {
	return hookInputs(a.Module, slices.Concat(a.Hooks.Before, a.Hooks.After)...)
}

func deployHookInputs(m config.Module) (inputs []watch.Input) {
	for _, hooks := range []config.Hooks{m.Manifests.Hooks, cmp.Or(m.Deploy.Kubectl, &config.Kubectl{}).Hooks, cmp.Or(m.Deploy.Helm, &config.Helm{}).Hooks} {
		inputs = append(inputs, hookInputs(m, onHost(slices.Concat(hooks.Before, hooks.After))...)...)
	}
	return inputs
}

func imageTestInputs(m config.Module) (inputs []watch.Input) {
	for i, test := range m.Test {
		dir, patterns := m.Resolve(fmt.Sprint("test.", i), cmp.Or(test.Context, ".")), slices.Clone(test.StructureTests)
		for _, custom := range test.Custom {
			inputs = append(inputs, scriptsIn(dir, strings.Fields(custom.Command)...)...)
			patterns = append(patterns, cmp.Or(custom.Dependencies, &config.TestDependencies{}).Paths...)
		}
		for _, pattern := range patterns {
			inputs = append(inputs, watch.Glob(filepath.Join(dir, pattern)))
		}
	}
	return inputs
}

// watchBuild returns what a build reports its inputs to, and what it calls when it has ended.
func (s *Session) watchBuild(artifact build.Artifact) (reads func(watch.Input), ended func(ok bool)) {
	found := map[watch.Input]string{}
	reads = func(input watch.Input) {
		if _, known := found[input]; !known {
			found[input] = s.watcher.Digest(input)
		}
	}
	return reads, func(ok bool) {
		// It may have failed before it got to the file that will mend it.
		if !ok {
			reads(artifact.Whole())
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		task := buildTask(artifact.Image)
		if !ok {
			maps.Copy(found, s.reads[task])
		}
		s.reads[task] = found
	}
}
