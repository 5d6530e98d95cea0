package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Shell is a shell in the place of one test. The tests that this one needs do not run.
type Shell struct {
	Test string
	User hold.User
}

func (s Shell) addTo(ctx context.Context, p *planner) {
	pipeline := *p.plan.Config
	if !slices.ContainsFunc(pipeline.Tests, func(test config.Test) bool { return test.Name == s.Test }) {
		pipeline.Tests = p.withChartTests(ctx)
	}
	written, err := testForShell(&pipeline, s.Test)
	if err != nil {
		p.problems.Add(err)
		return
	}
	p.addEntries([]config.Test{written})
	for _, t := range p.plan.tests {
		t.spec = asShell(t.spec, s.User)
		t.spec.Needs, t.spec.Shards, t.spec.Retries, t.requires.NeedsCases = nil, 0, 0, false
	}
}

// testForShell finds the one test that a name or a glob stands for.
func testForShell(pipeline *config.Pipeline, pattern string) (config.Test, error) {
	if _, err := namedTests(pipeline, []string{pattern}); err != nil {
		return config.Test{}, err
	}
	names := matching(pipeline, pattern)
	if len(names) > 1 {
		return config.Test{}, fmt.Errorf("a shell is for one test, and %q stands for %s; name one", pattern, strings.Join(names, ", "))
	}
	test := pipeline.Tests[slices.IndexFunc(pipeline.Tests, func(test config.Test) bool { return test.Name == names[0] })]
	return test, checkHasContainer(test)
}

func checkHasContainer(test config.Test) error {
	var what string
	switch {
	case test.Host != nil:
		what = "runs on this machine"
	case test.HTTP != nil:
		what = "only makes a request"
	case test.Assert != nil:
		what = "only looks at objects"
	case test.Refused != nil:
		what = "only makes a dry run"
	default:
		return nil
	}
	return fmt.Errorf("test %s %s, so it has no container to open a shell in", test.Name, what)
}

// asShell leaves no trace of a test that has not run: no Events, and nothing kept.
func asShell(spec executor.Test, user hold.User) executor.Test {
	spec.Settings.Shell = &hold.Request{User: user, ReplacesTest: true}
	spec.Settings.Events, spec.Settings.Keep = false, k8sjob.KeepNever
	return spec
}

// ShellFor returns what opens a shell in the place of one of the plan's tests, with the images and variables that exist by then.
func (p *Plan) ShellFor(name string, user hold.User) (func(context.Context, work.Task) result.Verdict, error) {
	at := slices.IndexFunc(p.tests, func(t *test) bool { return t.spec.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("%s is no test of the config that runs a container", name)
	}
	t := p.tests[at]
	if err := checkHasContainer(t.spec.Test); err != nil {
		return nil, err
	}
	return func(ctx context.Context, task work.Task) result.Verdict {
		spec, err := t.specFor(ctx, task)
		if err == nil {
			err = t.values.checkBuilt(spec.Images, t.requires.Images)
		}
		if err != nil {
			return fault.Verdict(ctx, diag.Step, err)
		}
		held := t.heldRunner(task, func(result.Outcome) {})
		return runAttempt(ctx, task, asShell(spec, user), held, t.labels.wrap(spec.Name, t.requires.LogSources, task.Sink()))
	}, nil
}

// shellOnFailure is nil unless the settings ask for one.
func (p *planner) shellOnFailure() *hold.Request {
	user := p.plan.Settings.ShellOnFailure
	if user == nil {
		return nil
	}
	registry := store.Registry{Insecure: slices.Concat(p.plan.values.registry.Insecure, p.plan.Settings.Build.Insecure)}
	for _, module := range p.plan.Config.Modules {
		registry.Insecure = append(registry.Insecure, module.Build.InsecureRegistries...)
	}
	inspect := func(ctx context.Context, image string) (hold.ImageCommand, error) {
		return inspectImage(ctx, registry, image)
	}
	return &hold.Request{User: user, InspectImage: inspect}
}

// shellOf is nil if this attempt is to get no shell.
func shellOf(spec executor.Test, task work.Task) *hold.Request {
	request := spec.Settings.Shell
	if request == nil || request.ReplacesTest {
		return request
	}
	// What is done in a shell could make a retry pass, so only the last attempt gets one.
	isLastAttempt := spec.Retries == 0 || task.Scope.Try.Attempt > spec.Retries
	if !task.ID.IsTest() || !isLastAttempt || !request.User.IsPresent() {
		return nil
	}
	return request
}

// inspectImage asks the image's registry, and else the Docker engine, from which a local cluster gets images that are not pushed.
func inspectImage(ctx context.Context, registry store.Registry, image string) (hold.ImageCommand, error) {
	if store.IsPinnedByTag(image) {
		if command, err := inspectInEngine(ctx, image); err == nil {
			return command, nil
		}
		return inspectInRegistry(ctx, registry, image)
	}
	command, err := inspectInRegistry(ctx, registry, image)
	if err == nil {
		return command, nil
	}
	if command, engineErr := inspectInEngine(ctx, image); engineErr == nil {
		return command, nil
	}
	return command, err
}

// inspectionPatience is short, since this machine may have no way to a registry that only the nodes use.
const inspectionPatience = 5 * time.Second

func inspectInRegistry(ctx context.Context, registry store.Registry, reference string) (hold.ImageCommand, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, inspectionPatience, errors.New("its registry does not answer"))
	defer cancel()
	// The node is not known yet, and an image's platforms seldom differ in their command.
	image, err := registry.Fetch(ctx, reference, "linux/"+runtime.GOARCH)
	if err != nil {
		return hold.ImageCommand{}, cmp.Or(context.Cause(ctx), err)
	}
	file, err := image.ConfigFile()
	if err != nil {
		return hold.ImageCommand{}, err
	}
	return hold.ImageCommand{Entrypoint: file.Config.Entrypoint, Cmd: file.Config.Cmd}, nil
}

func inspectInEngine(ctx context.Context, image string) (command hold.ImageCommand, err error) {
	ctx, cancel := context.WithTimeout(ctx, inspectionPatience)
	defer cancel()
	engine, err := daemon.Open(daemon.Options{})
	if err != nil {
		return command, err
	}
	defer engine.Close()
	command.Entrypoint, command.Cmd, err = engine.ImageCommand(ctx, image)
	return command, err
}
