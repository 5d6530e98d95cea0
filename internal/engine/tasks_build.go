package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/executor/host"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// needsOf names the tasks after which those images can be used.
type needsOf func(images ...string) []string

func buildTask(image string) string { return "build:" + image }

func (x *execution) addBuilds() needsOf {
	readyAfter := map[string][]string{}
	for i, module := range x.config.Modules {
		own := slices.DeleteFunc(slices.Clone(x.toBuild), func(a build.Artifact) bool {
			return !slices.ContainsFunc(module.Build.Artifacts, func(other config.Artifact) bool { return other.Image == a.Image })
		})
		if len(own) > 0 {
			last := x.addModuleBuilds(module, x.moduleName(i), own)
			for _, artifact := range own {
				readyAfter[artifact.Image] = append([]string{buildTask(artifact.Image)}, last...)
			}
		}
	}
	for _, module := range x.config.Modules {
		for i, test := range module.Test {
			if x.building(test.Image) && !x.settings.SkipTests {
				readyAfter[test.Image] = append(readyAfter[test.Image], x.addImageTests(module, fmt.Sprint("test.", i), test)...)
			}
		}
	}
	return func(images ...string) (needs []string) {
		for _, image := range images {
			needs = append(needs, readyAfter[image]...)
		}
		return needs
	}
}

func (p *Plan) moduleName(index int) string {
	if len(p.config.Modules) == 1 {
		return cmp.Or(p.config.Modules[index].Name, "app")
	}
	return cmp.Or(p.config.Modules[index].Name, fmt.Sprint("config-", index+1))
}

// addModuleBuilds returns the task of the hooks that follow the builds, if there are any.
func (x *execution) addModuleBuilds(module config.Module, name string, artifacts []build.Artifact) (last []string) {
	addHooks := func(when string, hooks []config.HostHook, needs []string) []string {
		if len(hooks) == 0 {
			return nil
		}
		return []string{x.stage(diag.Build, runner.Task{Name: when + "-build:" + name, Needs: needs}, func(ctx context.Context, scope *runner.Scope) error {
			return x.hostHooks(ctx, module, hooks, scope.Emit)
		})}
	}
	first := addHooks("before", module.Build.Hooks.Before, nil)
	slots := make(chan struct{}, cmp.Or(max(cmp.Or(module.Build.Local, &config.LocalBuild{}).Concurrency, 0), len(artifacts)))
	var builds []string
	for _, artifact := range artifacts {
		task := runner.Task{Name: buildTask(artifact.Image), Needs: slices.Clone(first)}
		if x.buildsAreGoal {
			task.Role = result.Goal
		}
		for _, required := range artifact.Requires {
			if x.building(required.Image) {
				task.Needs = append(task.Needs, buildTask(required.Image))
			}
		}
		builds = append(builds, x.stage(diag.Build, task, func(ctx context.Context, scope *runner.Scope) error {
			slots <- struct{}{}
			defer func() { <-slots }()
			return x.build(ctx, artifact, scope.Emit)
		}))
	}
	return addHooks("after", module.Build.Hooks.After, builds)
}

func (x *execution) build(ctx context.Context, artifact build.Artifact, sink result.Sink) error {
	options := x.settings.Build
	options.Registry, options.Vars, options.HookEnv = x.registry, x.vars(nil, nil), x.hookEnv()
	options.Destination = build.Destination{LocalCluster: x.registry.LocalCluster, Docker: x.docker != nil}
	// A build by itself is for a cluster, even if there is none at hand.
	if x.onCluster != nil || x.buildsAreGoal {
		options.Destination.KubeContext = cmp.Or(x.contextName(), "none")
	}
	images, _ := x.soFar()
	ended := func(bool) {}
	if x.session != nil {
		options.Reads, ended = x.session.watchBuild(artifact)
	}
	reference, err := build.Build(ctx, artifact, images, options, sink)
	if ended(err == nil || ctx.Err() != nil); err != nil {
		return err
	}
	if x.buildsAreGoal {
		sink.Progressf("%s", reference)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.built[artifact.Image] = reference
	return nil
}

func (x *execution) addImageTests(module config.Module, key string, test config.ImageTest) (names []string) {
	dir, _ := filepath.Abs(module.Resolve(key, cmp.Or(test.Context, "."))) // the command reports a folder that is not there
	add := func(timeout config.Duration, command func(image string) []string) {
		name := fmt.Sprintf("test:%s:%d", test.Image, len(slices.DeleteFunc(slices.Clone(x.tasks), func(t runner.Task) bool { return t.Role != result.Test }))+1)
		names = append(names, name)
		x.tasks = append(x.tasks, runner.Task{
			Name: name, Role: result.Test, Needs: []string{buildTask(test.Image)},
			Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
				images, _ := x.soFar()
				return host.Run(ctx, host.Spec{
					Label: name, Args: command(images[test.Image]), Dir: dir, Timeout: time.Duration(timeout),
					Env: []string{"IMAGE=" + images[test.Image], "TEST_CONTEXT=" + dir},
				}, scope.Emit)
			},
		})
	}
	for _, custom := range test.Custom {
		add(custom.TimeoutSeconds, func(string) []string { return tool.Shell(custom.Command) })
	}
	if len(test.StructureTests) == 0 {
		return names
	}
	var configs []string
	for _, pattern := range test.StructureTests {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern)) // a pattern without matches is passed on, to be refused
		for _, match := range append(matches, pattern)[:max(len(matches), 1)] {
			configs = append(configs, "--config", match)
		}
	}
	add(0, func(image string) []string {
		pull := fmt.Sprint("--pull=", strings.Contains(image, "@"))
		return slices.Concat([]string{"container-structure-test", "test", pull, "--image", image}, configs, test.StructureTestsArgs)
	})
	return names
}
