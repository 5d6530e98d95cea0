package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/pkg/config"
)

var (
	testsOnly     = Request{Builds: BuildUsed, Steps: true, Tests: Selected{}}
	wholePipeline = Request{Builds: BuildPossible, Application: DeployForRun, Steps: true, Tests: Selected{}}
)

// planOf writes the files, which alternate names and contents, and plans the config.
func planOf(t *testing.T, request Request, settings Settings, text string, files ...string) (*Plan, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	files = append(files, "verify.yaml", "apiVersion: verify/v1\n"+text)
	for pair := range slices.Chunk(files, 2) {
		if err := os.MkdirAll(filepath.Dir(pair[0]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pair[0], []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	pipeline, err := config.Load(t.Context(), config.Options{})
	if err != nil {
		t.Fatal(err)
	}
	settings.GlobalConfig = os.DevNull
	return New(t.Context(), pipeline, Target{RunID: "test", Namespace: "test"}, settings, request)
}

const hostTest = "\nverify: [{name: t, host: {command: [x]}}]"

func TestWhichImagesAreBuilt(t *testing.T) {
	const (
		artifacts = "build: {artifacts: [{image: a}, {image: b, requires: [{image: a}]}, {image: c}, " +
			"{image: refused, kaniko: {singleSnapshot: true}}]}\n"
		getsName = "{get: {resource: pod/p, as: NAME}}"
	)
	supplied := Settings{Images: []image.Built{{Name: "a", Tag: "a:1"}}}
	for name, c := range map[string]struct {
		request  Request
		settings Settings
		config   string
		want     string
	}{
		"none for a host test":           {testsOnly, Settings{}, hostTest, ""},
		"all that can be, for a run":     {wholePipeline, Settings{}, hostTest, "a b c"},
		"a test's, and what it requires": {testsOnly, Settings{}, "verify: [{name: t, container: {image: b}}]", "a b"},
		"not one that is supplied":       {testsOnly, supplied, "verify: [{name: t, container: {image: b}}]", "b"},
		"one that a template names":      {testsOnly, Settings{}, "verify: [{name: t, host: {command: [x], env: {A: '{{.IMAGE_TAG3}}'}}}]", "c"},
		"a step's":                       {testsOnly, Settings{}, "teardown: [{run: {name: r, image: c}}]" + hostTest, "c"},
		"one in an unevaluated file":     {testsOnly, Settings{}, "setup: [" + getsName + ", {apply: late.yaml}]" + hostTest, "c"},
		"none that a step deletes":       {testsOnly, Settings{}, "setup: [" + getsName + ", {delete: {file: late.yaml}}]" + hostTest, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := planOf(t, c.request, c.settings, artifacts+c.config,
				"late.yaml", "kind: Pod\nmetadata: {name: {{.NAME}}, labels: {a: b}}\nspec: {containers: [{image: 'c:dev'}]}")
			if err != nil {
				t.Fatal(err)
			}
			var built []string
			for _, node := range p.Nodes {
				if node.ID.Kind == graph.Build {
					built = append(built, node.ID.Name)
				}
			}
			if slices.Sort(built); strings.Join(built, " ") != c.want {
				t.Errorf("it builds %v, want %s", built, c.want)
			}
		})
	}
}

func TestWhatPlanningRefuses(t *testing.T) {
	const (
		get  = "{get: {resource: pod/p, as: LATE}}"
		port = `'{{index (splitList ":" .LATE) 1}}'`
	)
	for name, c := range map[string]struct{ config, want string }{
		"a test that takes a step's value apart": {
			"setup: [" + get + "]\nverify: [{name: t, host: {command: [x], env: {A: " + port + "}}}]", "",
		},
		"a step that does":                        {"setup: [" + get + ", {wait: {selector: " + port + "}}]" + hostTest, ""},
		"a file that is YAML only once evaluated": {"setup: [" + get + ", {apply: late.yaml}]" + hostTest, ""},
		"a file that a step's value names":        {"setup: [" + get + ", {apply: '{{.LATE}}.yaml'}]" + hostTest, ""},
		"a missing file after such a step":        {"setup: [" + get + ", {apply: missing.yaml}]" + hostTest, "missing.yaml matches no manifest"},
		"a broken file after such a step":         {"setup: [" + get + ", {apply: nameless.yaml}]" + hostTest, "needs an apiVersion"},
		"an unset variable beside a late one": {
			"setup: [" + get + ", {wait: {selector: '{{.LATE}}{{.TYPO}}'}}]" + hostTest, "TYPO is not set",
		},
		"a variable that only the teardown sets": {
			"teardown: [" + get + "]\nverify: [{name: t, host: {command: [x], env: {A: '{{.LATE}}'}}}]", "LATE is not set",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := planOf(t, testsOnly, Settings{}, c.config, "late.yaml", "{{.LATE | b64dec}}", "nameless.yaml", "kind: Pod")
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestWhatAPlanRequires(t *testing.T) {
	const inCluster = "verify: [{name: t, container: {image: i}, executionMode: {kubernetesCluster: {}}}]"
	for name, c := range map[string]struct {
		settings        Settings
		config          string
		cluster, docker bool
	}{
		"a host test": {Settings{}, hostTest, false, false},
		"a container": {Settings{}, "verify: [{name: t, container: {image: i}}]", false, true},
		"a Job":       {Settings{}, inCluster, true, false},
		"a Job moved": {Settings{Mode: "local"}, inCluster, false, true},
		"a step":      {Settings{}, "setup: [{get: {resource: pod/p}}]" + hostTest, true, false},
		"an action in Docker": {
			Settings{}, "setup: [{action: a}]\ncustomActions: [{name: a, containers: [{name: c, image: i}]}]" + hostTest, false, true,
		},
		"a port-forward": {Settings{}, "portForward: [{resourceType: pod, resourceName: p, port: 80}]" + hostTest, true, false},
		"--wait-for":     {Settings{WaitFor: []string{"pod/p"}}, hostTest, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := planOf(t, wholePipeline, c.settings, c.config)
			if err != nil {
				t.Fatal(err)
			}
			if p.Requires.Cluster != c.cluster || p.Requires.Docker != c.docker {
				t.Errorf("it requires %+v", p.Requires)
			}
		})
	}
}
