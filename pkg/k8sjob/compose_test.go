package k8sjob

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/testkit/proptest"
)

func raw(text string) json.RawMessage {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return data
}

func parse[T any](text string) *T {
	value, err := decodeStrictly[T](raw(text))
	if err != nil {
		panic(err)
	}
	return value
}

func manifest(pod string) *batchv1.Job {
	return parse[batchv1.Job]("spec: {template: {spec: " + pod + "}}")
}

func identified(spec Spec) Spec {
	spec.RunID, spec.Suffix = "run", "abc"
	if spec.Name == "" {
		spec.Name = "smoke"
	}
	return spec
}

func compose(t *testing.T, spec Spec) *Plan {
	t.Helper()
	plan, err := Compose(identified(spec))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestComposedPods(t *testing.T) {
	const full = `{containers: [{name: c, image: i, command: [a], args: [b], tty: true, workingDir: /w,
		env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}, {name: B, value: "$(A)"}]}]}`
	for name, c := range map[string]struct {
		spec Spec
		want string
	}{
		"generic":   {Spec{Container: raw("image: i")}, "{containers: [{name: smoke, image: i}]}"},
		"no stanza": {Spec{Manifest: manifest("{containers: [{name: a, image: i}, {name: b, image: j}]}")}, "{containers: [{name: a, image: i}, {name: b, image: j}]}"},
		"what is omitted stays": {
			Spec{Manifest: manifest(full), Container: raw("image: new")}, strings.Replace(full, "image: i", "image: new", 1),
		},
		"a command clears args, env merges in place": {
			Spec{Manifest: manifest(full), Container: raw("{name: c, command: [z], tty: false, env: [{name: C, value: c}, {name: A, value: a}]}")},
			`{containers: [{name: c, image: i, command: [z], workingDir: /w, env: [{name: A, value: a}, {name: B, value: "$(A)"}, {name: C, value: c}]}]}`,
		},
		"empty lists clear": {
			Spec{Manifest: manifest(full), Container: raw("{command: [], env: []}")}, "{containers: [{name: c, image: i, args: [b], tty: true, workingDir: /w}]}",
		},
		"others are dropped, sidecars are not": {
			Spec{Manifest: manifest("{containers: [{name: db, image: d}, {name: x, image: x}, {name: c, image: i}]}"), Container: raw("name: c"), Sidecars: []string{"db"}},
			"{containers: [{name: db, image: d}, {name: c, image: i}]}",
		},
		"a shared stanza drops nothing": {
			Spec{Manifest: manifest("{containers: [{name: a, image: i}, {name: b, image: j}]}"), Container: raw("workingDir: /w"), EachContainer: true},
			"{containers: [{name: a, image: i, workingDir: /w}, {name: b, image: j, workingDir: /w}]}",
		},
		"pod": {
			Spec{
				Manifest: manifest("{hostNetwork: true, imagePullSecrets: [{name: s}], volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}], containers: [{name: c, image: i}]}"),
				Pod:      raw("{hostNetwork: false, imagePullSecrets: [], volumes: [{name: a, secret: {secretName: s}}]}"),
			},
			"{volumes: [{name: a, secret: {secretName: s}}, {name: b, emptyDir: {}}], containers: [{name: c, image: i}]}",
		},
		"restricted keeps what is set": {
			Spec{Container: raw("image: i"), Pod: raw("securityContext: {runAsUser: 7}"), Restricted: true},
			`{securityContext: {runAsUser: 7, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
			  containers: [{name: smoke, image: i, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}`,
		},
		"a merge patch replaces lists": {
			Spec{Container: raw("{image: i, command: [a]}"), Overrides: raw("spec: {template: {spec: {containers: [{name: o, image: j}]}}}")},
			"{containers: [{name: o, image: j}]}",
		},
		"images and the caller's env come last": {
			Spec{
				Container: raw("{image: app, env: [{name: A, value: own}]}"), Overrides: raw("spec: {template: {spec: {initContainers: [{name: i, image: app}]}}}"),
				Images: map[string]string{"app": "r/app:1"}, Env: []corev1.EnvVar{{Name: "A", Value: "file"}, {Name: "A", Value: "$(flag)"}},
			},
			`{initContainers: [{name: i, image: "r/app:1"}], containers: [{name: smoke, image: "r/app:1", env: [{name: A, value: "$$(flag)"}]}]}`,
		},
	} {
		want := parse[corev1.PodSpec](strings.ReplaceAll(c.want, "\t", " "))
		want.RestartPolicy = corev1.RestartPolicyNever
		got, _ := yaml.Marshal(compose(t, c.spec).Job.Spec.Template.Spec)
		wanted, _ := yaml.Marshal(want)
		if diff := cmp.Diff(string(wanted), string(got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestNothingOverridesIdentity(t *testing.T) {
	exported := parse[batchv1.Job](`
metadata: {name: old, uid: "1", resourceVersion: "2", finalizers: [x], ownerReferences: [{name: cron}], labels: {team: a, job-name: old}}
spec:
  selector: {matchLabels: {controller-uid: "1"}}
  template: {metadata: {labels: {batch.kubernetes.io/controller-uid: "1"}}, spec: {containers: [{name: c, image: i}]}}`)
	job := compose(t, Spec{Namespace: "ns", Manifest: exported, Timeout: 30 * time.Second, Overrides: raw(
		"{metadata: {name: mine, generateName: g, labels: {verify/run-id: other}}, spec: {manualSelector: true, ttlSecondsAfterFinished: 0}}")}).Job
	const labels = "app.kubernetes.io/managed-by: verify, verify/run-id: run, skaffold.dev/run-id: run"
	want := parse[batchv1.Job](`
apiVersion: batch/v1
kind: Job
metadata: {name: smoke-abc, namespace: ns, annotations: {verify/test: smoke}, labels: {team: a, ` + labels + `}}
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 90
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {` + labels + `}
      annotations: {karpenter.sh/do-not-disrupt: "true", cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
    spec: {restartPolicy: Never, containers: [{name: c, image: i}]}`)
	if diff := cmp.Diff(want, job); diff != "" {
		t.Error(diff)
	}
}

func TestAnyNameGivesAValidJob(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		plan, err := Compose(identified(Spec{Name: rapid.StringN(1, 100, -1).Draw(t, "name"), Container: raw("image: i")}))
		if err != nil || len(validation.IsDNS1123Label(plan.Job.Name+"-99999-abcde")) > 0 {
			t.Fatalf("got %v, %v", plan, err)
		}
	})
}

func TestComposeRefusals(t *testing.T) {
	plain := raw("image: i")
	for _, c := range []struct {
		spec Spec
		part Part
		want string
	}{
		{Spec{Container: raw("name: c")}, PartContainer, `container "c" has no image`},
		{Spec{Container: raw("{name: My_Check, image: i}")}, PartContainer, `"My_Check" is invalid`},
		{Spec{Container: raw("{name: istio-proxy, image: i}")}, PartContainer, "no container that could decide"},
		{Spec{Manifest: manifest("{}")}, PartManifest, "no container that could decide"},
		{Spec{Container: plain, Sidecars: []string{"db"}}, PartSidecars, `sidecar "db" is not a container`},
		{Spec{Container: plain, Overrides: raw("kind: Pod")}, PartOverrides, "change the kind from batch/v1 Job to batch/v1 Pod"},
		{Spec{Container: plain, Overrides: raw("apiVersion: v1")}, PartOverrides, "change the kind"},
		{Spec{Container: plain, Overrides: []byte("{")}, PartOverrides, "cannot be applied"},
		{Spec{Container: plain, Overrides: raw("spec: {template: {spec: {containers: [{name: smoke}]}}}")}, PartOverrides, "overrideType: strategic"},
		{Spec{Container: plain, OverrideType: JSONPatch, Overrides: raw("[{op: add, path: /spec/nope, value: 1}]")}, PartOverrides, `unknown field "spec.nope"`},
		{Spec{Container: plain, OverrideType: JSONPatch, Overrides: raw("[{op: remove, path: /spec/nope}]")}, PartOverrides, "nope"},
		{Spec{Container: plain, OverrideType: StrategicPatch, Overrides: raw("spec: {template: {spec: {containers: [{image: x}]}}}")}, PartOverrides, "merge key"},
	} {
		_, err := Compose(identified(c.spec))
		if fault, ok := errors.AsType[*SpecError](err); !ok || fault.Part != c.part || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %#v (%v), want %q in %s", err, err, c.want, c.part)
		}
	}
}

func TestAnActionsOverridesComeFirstAndItIsNeverRetried(t *testing.T) {
	job := compose(t, Spec{Action: true, Container: raw("{name: c, image: mine}"), Overrides: raw(
		"spec: {backoffLimit: 4, podFailurePolicy: {}, template: {spec: {restartPolicy: OnFailure, containers: [{name: c, image: theirs, workingDir: /w}]}}}")}).Job
	if c := job.Spec.Template.Spec.Containers[0]; c.Image != "mine" || c.WorkingDir != "/w" || !isSingleShot(job) {
		t.Errorf("got %+v", job.Spec)
	}
}
