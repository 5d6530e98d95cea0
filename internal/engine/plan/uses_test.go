package plan

import (
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/build"
)

const usedObjects = `
{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: [{envFrom: [{configMapRef: {name: c}}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{envFrom: [{secretRef: {name: elsewhere}}]}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: j}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: c}], volumes: [{configMap: {name: c}}]}}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
---
{apiVersion: v1, kind: Secret, metadata: {name: elsewhere, namespace: other}}
---
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: a}}}
---
{apiVersion: v1, kind: Service, metadata: {name: external}, spec: {type: ExternalName}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: front}}
`

func TestThePartBehindAResource(t *testing.T) {
	objects, err := manifest.Parse(&textfile.File{Name: "app.yaml", Text: "# objects" + usedObjects})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		resource  string
		isPartial bool
		want      string
	}{
		{"pod/a", false, "pod/a configmap/c service/a"},
		{"Pods/a", true, "pod/a configmap/c service/a"},
		{"cronjob.batch/j", false, "cronjob/j configmap/c"},
		{"cm/c", true, "configmap/c"},
		{"svc/a", false, "service/a pod/a configmap/c service/a"},
		{"svc/a", true, "the pods behind service/a cannot be known"},
		{"service/external", false, "the pods behind service/external cannot be known"},
		{"pod/b", true, "pod/b refers to secret/elsewhere"},
		{"ingress/front", false, "ingress/front is neither"},
		{"deployment/a", true, "deployment/a is not among"},
	} {
		part, err := declaredObjects{objects: objects, namespace: "test", isPartial: c.isPartial}.partOf([]string{c.resource})
		got := strings.Join(declaredObjects{objects: part}.resources(), " ")
		if err == nil && got != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s (partial: %t) gives %q and %v, want %q", c.resource, c.isPartial, got, err, c.want)
		}
	}
}

func TestWarningsOfUses(t *testing.T) {
	inLoop := Settings{Build: build.Options{Command: "dev"}}
	for name, c := range map[string]struct {
		request        Request
		settings       Settings
		resource, want string
	}{
		"a part that is known": {wholePipeline, inLoop, "pod/a", ""},
		"a slip": {
			wholePipeline,
			Settings{},
			"ingres/front",
			`t: it uses ingres/front, which no manifest declares, so any change to the application reruns it; did you mean "ingress/front"?`,
		},
		"a slip, where no manifest is read": {testsOnly, Settings{}, "ingres/front", ""},
		"what a step makes":                 {wholePipeline, Settings{}, "deployment/db", ""},
		"a doubt, in a run":                 {wholePipeline, Settings{}, "ingress/front", ""},
		"a doubt, in the loop": {
			wholePipeline, inLoop, "ingress/front",
			"t: any change to the application reruns it in spite of `uses`, " +
				"since ingress/front is neither a workload nor a Service, and may stand for any pod",
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := "manifests: {rawYaml: [app.yaml]}\nsetup: [{run: {name: db, image: db}}]\n" +
				"verify: [{name: t, uses: [" + c.resource + "], host: {command: [x]}}]"
			planned, err := planOf(t, c.request, c.settings, text, "app.yaml", "# objects"+usedObjects)
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(planned.Warnings, "\n"); got != c.want {
				t.Errorf("the warnings are %q, want %q", got, c.want)
			}
		})
	}
}
