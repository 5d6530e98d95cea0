package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/steps"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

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
	// The same words mean other files in another folder.
	in := func(module config.Module) *key { return with(&key{Plan: x.Plan}, module.Resolve("", ".")) }
	keys, ofImageTests := map[string]string{}, ""
	for i, module := range x.config.Modules {
		hooks := with(in(module), module.Build.Hooks).reading(buildHookInputs(module)).sum(false)
		keys["before-build:"+x.moduleName(i)], keys["after-build:"+x.moduleName(i)] = hooks, hooks
		ofImageTests += with(in(module), module.Test).reading(imageTestInputs(module)).sum(false)
	}
	for _, task := range x.tasks {
		if task.Role == result.Test {
			keys[task.Name] = ofImageTests
		}
	}
	for _, artifact := range x.toBuild {
		shared := artifact.Module.Build
		shared.Artifacts = nil
		k := with(with(in(artifact.Module), artifact.Artifact), shared).reading(artifactHookInputs(artifact))
		keys[buildTask(artifact.Image)] = k.sum(artifact.Docker != nil && len(artifact.Docker.BuildArgs) > 0)
	}
	for i, d := range x.deployments {
		k := with(with(with(in(d.Module), d.Manifests), d.Deploy), d.objects).reading(slices.Concat(x.chartInputs(d), deployHookInputs(d.Module)))
		for _, object := range d.objects {
			with(k, manifest.ConfigDigest(object, x.configs()))
		}
		if d.objects == nil {
			k.reading(d.inputs)
		}
		keys[deployPrefix+x.moduleName(i)] = k.sum(false)
	}
	keys[pruneTask] = strings.Join(x.deployTasks(), " ")
	for _, test := range x.selected {
		keys[test.Name] = with(with(&key{Plan: x.Plan}, test), originOf(test.Source).File).reading(testInputs(test)).sum(true)
	}
	// An image that is no longer built means another image of that name.
	for _, task := range x.tasks {
		for _, need := range slices.Compact(slices.Sorted(slices.Values(task.Needs))) {
			if strings.HasPrefix(need, buildTask("")) && !strings.HasPrefix(task.Name, setupPrefix) {
				keys[task.Name] += " " + need
			}
		}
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
	return with(k, p.toBuildForSetup()).sum(hasAction)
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
