package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/lithammer/dedent"
)

// files maps paths to text, which may be indented.
type files map[string]string

func (f files) load(t *testing.T, options Options) (*Pipeline, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(strings.TrimPrefix(dedent.Dedent(text), "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(t.Context(), options)
}

func (f files) mustLoad(t *testing.T, options Options) *Pipeline {
	t.Helper()
	pipeline, err := f.load(t, options)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline
}

func wantError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in:\n%v", want, err)
		}
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestVerifyYAMLComesFirst(t *testing.T) {
	both := files{"verify.yaml": "apiVersion: verify/v1", "skaffold.yaml": "apiVersion: skaffold/v3"}
	equal(t, "file", both.mustLoad(t, Options{}).File, "verify.yaml")
	equal(t, "file", files{"skaffold.yml": "apiVersion: skaffold/v3"}.mustLoad(t, Options{}).File, "skaffold.yml")
	_, err := files{}.load(t, Options{})
	wantError(t, err, "no verify.yaml or skaffold.yaml")
}

func TestDefaults(t *testing.T) {
	tests := files{"verify.yaml": `
		apiVersion: verify/v1
		defaults:
		  timeout: 2m
		  needs: [plain]
		  container: {image: base, command: [a], args: [b], env: [{name: A, value: 1}, {name: B, value: 2}]}
		  executionMode:
		    kubernetesCluster: {overrides: '{"spec": {"parallelism": 2}}'}
		verify:
		  - name: plain
		  - name: own
		    timeout: 90
		    container: {command: [c], env: [{name: C, value: 3}, {name: A, value: ""}]}
		    executionMode:
		      kubernetesCluster: {overrides: {spec: {completions: 2, backoffLimit: null}}}
		  - name: local
		    timeout: null
		    container: {env: []}
		    executionMode: {local: }
	`}.mustLoad(t, Options{}).Tests
	equal(t, "timeouts", []Duration{tests[0].Timeout, tests[1].Timeout, tests[2].Timeout}, []Duration{Duration(2 * time.Minute), Duration(90 * time.Second), 0})
	equal(t, "needs", len(tests[0].Needs)*10+len(tests[1].Needs), 1)
	equal(t, "container", string(tests[1].Container.JSON),
		`{"image":"base","command":["c"],"env":[{"name":"A","value":""},{"name":"B","value":"2"},{"name":"C","value":"3"}]}`)
	equal(t, "overrides", string(tests[1].ExecutionMode.KubernetesCluster.Overrides), `{"spec":{"parallelism":2,"completions":2,"backoffLimit":null}}`)
	equal(t, "mode", tests[2].ExecutionMode, ExecutionMode{Local: &LocalMode{}})
	equal(t, "cleared env", len(tests[2].Container.Value.Env), 0)
}

func TestAllErrorsAtOnce(t *testing.T) {
	_, err := files{"verify.yaml": `
		apiVersion: verify/v1
		defaults: {timout: 3}
		verify:
		  - {name: a, container: {image: x}, timeout: soon, needs: [b]}
		  - {name: b, container: {image: x}, needs: [a, smok]}
		  - {name: a, container: {image: x}}
		  - {container: {image: x}, podSecurity: strict}
		  - {name: smoke}
		  - name: c
		    container: {image: x}
		    executionMode: {local: {}, kubernetesCluster: {overrides: '{"spec": '}}
		  - name: d
		    container: {image: x}
		    executionMode: {kubernetesCluster: {overrides: {spec: {backofLimit: 1}}}}
		  - name: e
		    container: {image: x}
		    executionMode: {kubernetesCluster: {overrides: [{op: add}]}}
	`}.load(t, Options{})
	wantError(t, err,
		`verify.yaml:2:12: unknown key "timout" in defaults; did you mean "timeout"?`,
		`verify.yaml:4:47: invalid timeout: "soon" is not a duration`,
		`verify.yaml:4:53: tests need each other: a -> b -> a`,
		`verify.yaml:5:49: there is no test "smok"; did you mean "smoke"?`,
		`verify.yaml:6:6: a test named "a" is already defined at verify.yaml:4:6`,
		`verify.yaml:7:5: this test has no name`,
		`verify.yaml:7:42: podSecurity must be one of restricted, baseline, privileged, not "strict"`,
		`verify.yaml:8:5: test "smoke" has nothing to run`,
		`verify.yaml:11:5: executionMode takes local or kubernetesCluster, not both`,
		`verify.yaml:11:63: the overrides cannot be read: invalid JSON`,
		`verify.yaml:14:60: unknown key "backofLimit" in spec; did you mean "backoffLimit"?`,
		"verify.yaml:17:52: overrides must be a map; for a list of operations, set `overrideType: json`")
	equal(t, "number of errors", strings.Count(err.Error(), "\nverify.yaml:")+1, 12)
}

func manifestOf(t *testing.T, f files) (*Manifest, error) {
	t.Helper()
	f["ci/verify.yaml"] = "apiVersion: verify/v1\nverify: [{name: a, executionMode: {kubernetesCluster: {jobManifestPath: job.yaml}}}]"
	test := f.mustLoad(t, Options{File: "ci/verify.yaml"}).Tests[0]
	return new(Manifests).Of(test.Source, test.Placement)
}

func TestManifestLookUp(t *testing.T) {
	job := func(name string) string { return "{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + "}}" }
	for want, f := range map[string]files{
		"cwd":    {"job.yaml": job("cwd"), "ci/job.yaml": job("beside")},
		"beside": {"ci/job.yaml": job("beside")},
		"listed": {"job.yaml": "{kind: List, items: [{kind: ConfigMap}, " + job("listed") + "]}"},
		"live":   {"job.yaml": strings.TrimSuffix(job("live"), "}") + ", status: {fromTheFuture: 1}}"},
	} {
		if manifest, err := manifestOf(t, f); err != nil || manifest.Job.Name != want {
			t.Errorf("%s: got %v, %v", want, manifest, err)
		}
	}
}

func TestBadManifests(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "job.yaml:1:1: the manifest is empty",
		"# nothing\n---\n":                    "job.yaml:1:1: the manifest is empty",
		"kind: Pod\nmetadata: {name: p}":      "job.yaml:1:1: the manifest holds no Job, only Pod p",
		"just text":                           "the manifest holds no Job",
		"kind: Job\n---\nkind: Job":           "job.yaml:3:1: the manifest holds a second Job",
		"kind: Job\napiVersion: volcano/v1":   "job.yaml:2:1: the Job's apiVersion must be batch/v1",
		"kind: Job\napiVersion: batch/v1\nx:": `job.yaml:3:1: unknown key "x" in the Job`,
	} {
		_, err := manifestOf(t, files{"job.yaml": text})
		wantError(t, err, want)
	}
	_, err := manifestOf(t, files{})
	wantError(t, err, "ci/verify.yaml:2:56: cannot read ci/job.yaml: no such file")
}
