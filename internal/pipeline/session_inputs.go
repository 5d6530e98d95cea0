package pipeline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/build"
	"github.com/verify/verify/internal/helm"
	"github.com/verify/verify/internal/steps"
	"github.com/verify/verify/internal/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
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
		inputs = slices.Concat(inputs, d.inputs, p.chartInputs(d))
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

// key sums up what a task depends on.
type key struct {
	*Plan
	text bytes.Buffer
}

func with[T any](k *key, part T) *key {
	_ = json.NewEncoder(&k.text).Encode(part) // it was read from JSON
	return k
}

func (k *key) reading(inputs []watch.Input) *key {
	for _, input := range inputs {
		k.text.WriteString(k.digests[input])
	}
	return k
}

// sum takes the caller's variables in if they can have an effect.
func (k *key) sum(usesEnv bool) string {
	if usesEnv || bytes.Contains(k.text.Bytes(), []byte("{{")) {
		with(k, k.settings.Env)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(with(k, k.images).text.Bytes()))
}

// keys has none for the tasks that depend only on other tasks.
func (x *execution) keys() map[string]string {
	keys, fresh := map[string]string{}, func() *key { return &key{Plan: x.Plan} }
	imageTests := fresh()
	for i, module := range x.config.Modules {
		hooks := with(fresh(), module.Build.Hooks).sum(false)
		keys["before-build:"+x.moduleName(i)], keys["after-build:"+x.moduleName(i)] = hooks, hooks
		with(imageTests, module.Test)
	}
	ofImageTests := imageTests.sum(false)
	for _, task := range x.tasks {
		if task.Role == result.Test {
			keys[task.Name] = ofImageTests
		}
	}
	for _, artifact := range x.toBuild {
		shared := artifact.Module.Build
		shared.Artifacts = nil
		keys[buildTask(artifact.Image)] = with(with(fresh(), artifact.Artifact), shared).sum(artifact.Docker != nil && len(artifact.Docker.BuildArgs) > 0)
	}
	for i, d := range x.deployments {
		k := with(with(with(fresh(), d.Manifests), d.Deploy), d.objects).reading(x.chartInputs(d))
		if d.objects == nil {
			k.reading(d.inputs)
		}
		keys[deployPrefix+x.moduleName(i)] = k.sum(false)
	}
	keys[pruneTask] = strings.Join(x.deployTasks(), " ")
	for _, test := range x.selected {
		keys[test.Name] = with(fresh(), test).reading(testInputs(test)).sum(true)
	}
	return keys
}

func (p *Plan) setupKey() string {
	k, hasAction := &key{Plan: p}, false
	for _, step := range slices.Concat(p.portForwards(), p.setup) {
		step, _ = step.Expand(p.plannedVars()) // planning has checked it
		if action, err := selectAction(p.config, step.Action); err == nil {
			k, hasAction = with(k, action).reading(manifestInputs(action.Source, action.Placement)), true
		}
		objects, err := steps.Objects(p.ctx, step, p.plannedVars())
		// Placeholders can keep a file from being understood.
		if with(with(k, step), objects); err != nil {
			k.reading(p.stepInputs([]config.Step{step}))
		}
	}
	return k.sum(hasAction)
}

// toBuildForSetup names the artifacts that the setup runs, or may name in a template.
func (p *Plan) toBuildForSetup() (images []string) {
	written, _ := json.Marshal(p.setup) // they were read from JSON
	for _, artifact := range p.toBuild {
		if p.setupUses[artifact.Image] || p.setupUses[placeholder] || bytes.Contains(written, []byte(".IMAGE")) {
			images = append(images, artifact.Image)
		}
	}
	return images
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
