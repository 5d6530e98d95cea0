package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/result"
)

const shopConfig = `apiVersion: verify/v1
build:
  artifacts:
    - {image: app, context: app, docker: {buildArgs: {MODE: '{{default "" .MODE}}'}}}
    - {image: tester, context: tester}
    - {image: seeder, context: seeder}
    - {image: named, context: named}
test: [{image: app, custom: [{command: sh lint.sh}]}]
manifests: {rawYaml: [app.yaml]}
setup:
  - get: {resource: configmap/app, as: NAME}
  - run: {name: seed, kind: Job, image: seeder}
  - apply: fixture.yaml
verify:
  - {name: smoke, host: {command: [sh, smoke.sh]}}
  - {name: api, needs: [smoke], container: {image: tester}, executionMode: {kubernetesCluster: {}}}
  - {name: "setup:db", host: {command: [echo, .IMAGE], env: {TAG: "{{.IMAGE_TAG_named}}"}}}
`

func shopFiles() map[string]string {
	return map[string]string{
		"verify.yaml":  shopConfig,
		"app.yaml":     "{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: c, image: app}]}}",
		"fixture.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{.NAME}}-copy'}}",
		"smoke.sh":     "true", "lint.sh": "true",
		"app/source": "1", "tester/source": "1", "seeder/source": "1", "named/source": "1",
	}
}

const (
	// No test runs without the check of the application.
	checked      = " application:check"
	allTests     = " smoke api setup:db" + checked
	afterDeploy  = " deploy:app prune:application wait:services application:refresh setup:1:get setup:3:apply" + allTests
	afterReset   = " reset:setup setup:2:run" + afterDeploy
	afterRebuild = " build:app test:app:1" + afterDeploy
)

func (l *loop) edit(name, old, replacement string) {
	l.Helper()
	if !strings.Contains(l.files[name], old) {
		l.Fatalf("%s does not hold %q", name, old)
	}
	l.write(name, strings.Replace(l.files[name], old, replacement, 1))
}

// isFinal is true of the nodes that follow whatever runs.
func isFinal(name string) bool { return name == "application:logs" || name == "application:watch" }

// wantRound leaves the final nodes aside.
func (l *loop) wantRound(names string) result.Run {
	l.Helper()
	ran, run := l.round()
	ran = slices.DeleteFunc(ran, isFinal)
	want := slices.Sorted(strings.FieldsSeq(names))
	if !slices.Equal(want, ran) {
		l.Fatalf("the round ran (-want +got):\n%s", cmp.Diff(want, ran))
	}
	return run
}

func TestWhatAChangeReaches(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*loop)
		want   string
	}{
		"nothing":                        {func(*loop) {}, ""},
		"a comment in the config":        {func(l *loop) { l.write("verify.yaml", "# hello\n"+shopConfig) }, ""},
		"a comment in a manifest":        {func(l *loop) { l.edit("app.yaml", "{", "# hello\n{") }, ""},
		"a test's script":                {func(l *loop) { l.write("smoke.sh", "false") }, "smoke" + checked},
		"a test's entry":                 {func(l *loop) { l.edit("verify.yaml", "name: api,", "name: api, retries: 1,") }, "api" + checked},
		"a test named like a step":       {func(l *loop) { l.edit("verify.yaml", "[echo,", "[printf,") }, "setup:db" + checked},
		"an image that one test runs":    {func(l *loop) { l.write("tester/source", "2") }, "build:tester api" + checked},
		"an image that a template names": {func(l *loop) { l.write("named/source", "2") }, "build:named setup:db" + checked},
		"the application's source":       {func(l *loop) { l.write("app/source", "2") }, afterRebuild},
		"an image check's script":        {func(l *loop) { l.write("lint.sh", "false") }, "test:app:1"},
		"a manifest":                     {func(l *loop) { l.edit("app.yaml", "name: c", "name: d") }, afterDeploy},
		"a step":                         {func(l *loop) { l.edit("verify.yaml", "name: seed,", "name: sow,") }, afterReset},
		"a step's unevaluated file":      {func(l *loop) { l.edit("fixture.yaml", "-copy", "-twin") }, afterReset},
		"an image that a step runs":      {func(l *loop) { l.write("seeder/source", "2") }, "build:seeder" + afterReset},
		"a variable that nothing names":  {func(l *loop) { l.env["OTHER"] = "1" }, allTests},
		"a variable that a build names":  {func(l *loop) { l.env["MODE"] = "fast" }, afterRebuild},
		"an artifact taken away": {
			func(l *loop) { l.edit("verify.yaml", "    - {image: tester, context: tester}\n", "") }, "api" + checked,
		},
		"the manifests taken away": {
			func(l *loop) { l.edit("verify.yaml", "manifests: {rawYaml: [app.yaml]}\n", "") },
			"prune:application setup:1:get setup:3:apply" + allTests,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEmptyFolder(t)
			l := newLoop(t, shopFiles())
			l.wantRound("build:app build:tester build:seeder build:named test:app:1 deploy:app wait:services application:refresh" +
				" setup:1:get setup:2:run setup:3:apply" + allTests)
			c.change(l)
			l.wantRound(c.want)
			l.wantRound("")
		})
	}
}

func TestWhatFollowsAFailure(t *testing.T) {
	inEmptyFolder(t)
	l := newLoop(t, shopFiles())
	l.outcomes["smoke"] = result.Failed
	l.round()

	t.Log("a failed test stands, and counts in a round that does not run it")
	l.write("named/source", "2")
	if run := l.wantRound("build:named setup:db" + checked); run.Outcome() != result.Failed {
		t.Errorf("the round's outcome is %s", run.Outcome())
	}

	t.Log("a test brings along the need that has not passed")
	l.write("tester/source", "2")
	l.wantRound("build:tester smoke" + checked)

	t.Log("a skipped test follows its need")
	clear(l.outcomes)
	l.write("smoke.sh", "mended")
	l.wantRound("smoke api" + checked)

	t.Log("a failed stage is tried again, with all that comes after it")
	l.outcomes["deploy:app"] = result.Error
	l.edit("app.yaml", "name: c", "name: d")
	l.wantRound("deploy:app")
	clear(l.outcomes)
	l.wantRound(afterDeploy)

	t.Log("a test that an unrelated build kept from running gets its turn")
	l.outcomes["build:tester"] = result.Error
	l.write("tester/source", "3")
	l.write("smoke.sh", "changed")
	l.wantRound("build:tester")
	clear(l.outcomes)
	l.wantRound("build:tester smoke api" + checked)

	l.session.Rerun(false)
	l.wantRound("")
	l.session.Rerun(true)
	l.wantRound("test:app:1" + allTests)
}

func TestBuildHooksRunWithEveryBuild(t *testing.T) {
	inEmptyFolder(t)
	l := newLoop(t, map[string]string{"a/source": "1", "b/source": "1", "verify.yaml": `apiVersion: verify/v1
build: {hooks: {before: [{command: [generate]}]}, artifacts: [{image: a, context: a}, {image: b, context: b}]}
verify: [{name: a, container: {image: a}}, {name: b, container: {image: b}}]`})
	l.wantRound("before-build:app build:a build:b a b")
	l.write("a/source", "2")
	l.wantRound("before-build:app build:a a")
}

func TestATestMayHaveTheNameOfAStage(t *testing.T) {
	inEmptyFolder(t)
	files := shopFiles()
	files["verify.yaml"] = strings.Replace(shopConfig, "setup:db", "deploy:app", 1)
	_, run := newLoop(t, files).round()
	roles := map[string]result.Role{}
	for _, task := range run.Tasks {
		roles[task.Name] = task.Role
	}
	if roles["deploy:app"] != result.Test || roles["deploy:app (stage)"] != result.Support {
		t.Errorf("the tasks are %v", roles)
	}
}
