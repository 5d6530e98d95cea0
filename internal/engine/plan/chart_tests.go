package plan

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/config"
)

const (
	// chartTag is the tag of every chart's tests.
	chartTag = "chart"
	// chartTestTimeout is the default of `helm test`.
	chartTestTimeout = config.Duration(5 * time.Minute)
)

// chart is a release that has `test: true`. A rendering without the builds gives its tests their names,
// but what runs is always the hook of the release that is installed.
type chart struct {
	release helm.Release
	hooks   []helm.TestHook
	module  config.Module
	// key is where its test: true is written.
	key string
}

// chartTest is one of its Jobs or Pods.
type chartTest struct {
	*chart
	hook helm.TestHook
}

// withChartTests gives the config's tests, and after them those of its charts.
func (p *planner) withChartTests(ctx context.Context) []config.Test {
	tests := slices.Clone(p.plan.Config.Tests)
	for i, module := range p.plan.Config.Modules {
		if !module.RunsChartTests() {
			continue
		}
		releases, err := p.releasesWithoutBuilds(ctx, i)
		p.problems.Add(err)
		for _, release := range releases {
			if release.RunsTests && err == nil {
				tests = p.readChart(ctx, &chart{release: release, module: module, key: release.Key + ".test"}, tests)
			}
		}
	}
	return tests
}

// releasesWithoutBuilds have the names under which the run deploys them, if it does.
func (p *planner) releasesWithoutBuilds(ctx context.Context, index int) ([]helm.Release, error) {
	expand := new(template.Set).Running(helm.Variables(p.plan.values.varsWithoutBuilds()), template.CommandsUnder(ctx))
	releases, err := helm.Releases(p.plan.Config.Modules[index], p.moduleOptions(index).Options, expand)
	if len(p.plan.modules) == len(p.plan.Config.Modules) && len(p.plan.modules[index].Releases) == len(releases) {
		for i, deployed := range p.plan.modules[index].Releases {
			releases[i].Name, releases[i].Namespace = deployed.Name, deployed.Namespace
		}
	}
	return releases, err
}

// readChart adds the chart's tests to those so far. Each needs the ones of the weight before its own.
func (p *planner) readChart(ctx context.Context, c *chart, tests []config.Test) []config.Test {
	var err error
	c.hooks, err = helm.Helm{}.PlannedTests(ctx, c.release)
	if err == nil && !slices.ContainsFunc(c.hooks, helm.TestHook.IsTest) {
		err = fmt.Errorf("release %s has no Job or Pod with the annotation `helm.sh/hook: test`", c.release.Name)
	}
	if err != nil {
		p.problems.Add(c.module.Errorf(c.key, "%v", err))
		return tests
	}
	var (
		lighter, sameWeight []string
		weight              int
	)
	for _, hook := range c.hooks {
		if !hook.IsTest() {
			continue
		}
		if len(sameWeight) > 0 && hook.Weight != weight {
			lighter, sameWeight = sameWeight, nil
		}
		name := freeTestName(c.release.Name+"/"+hook.ShortName(c.release.Name), tests)
		weight, sameWeight = hook.Weight, append(sameWeight, name)
		p.chartTests[name] = &chartTest{chart: c, hook: hook}
		test := config.Test{Name: name, Family: c.release.Name, Needs: lighter, Tags: []string{chartTag}, Timeout: chartTestTimeout}
		test.ExecutionMode.KubernetesCluster = &config.ClusterMode{}
		tests = append(tests, test)
	}
	return tests
}

func freeTestName(wanted string, tests []config.Test) string {
	name := wanted
	for number := 2; slices.ContainsFunc(tests, func(test config.Test) bool { return test.Name == name }); number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	return name
}

func (p *planner) addChartTest(written config.Test, of *chartTest) {
	job, err := of.jobOf(of.hook.Object)
	if err != nil {
		p.problems.Add(err)
		return
	}
	t := &test{spec: executor.Test{Test: written, Manifest: job}, written: written, templates: &template.Set{}, chart: of}
	p.plan.tests = append(p.plan.tests, p.readTest(t))
}

// jobOf makes a Job of a hook. Its position is that of the release in the config, since the hook is in no file.
func (c *chartTest) jobOf(hook manifest.Object) (*jobfile.Job, error) {
	text, err := hook.MarshalJSON()
	if err != nil {
		return nil, err
	}
	input, err := jobfile.Read(&textfile.File{Name: c.hook.Source, Text: string(text)}, false)
	if err != nil {
		return nil, c.module.Errorf(c.key, "a test of release %s cannot be run: %v", c.release.Name, err)
	}
	job := &input.Jobs[0]
	file, line := c.module.Position(c.key)
	job.Pos = textfile.Pos{File: &textfile.File{Name: file}, Line: line}
	// A Pod that names no policy gets Always, which suits no test, and is no choice to warn of.
	job.Manifest.Spec.Template.Spec.RestartPolicy = ""
	return job, nil
}
