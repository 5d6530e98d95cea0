package rollout

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

const commit = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"

func TestWhatNamesARevision(t *testing.T) {
	for _, c := range []struct {
		wanted, revision string
		want             bool
	}{
		{commit, commit, true},
		{"0a1b2c3", commit, true},
		{"0a1b2c", commit, false},
		{"1b2c3d4", commit, false},
		{"0a1b2c3", "main@sha1:" + commit, true},
		{"sha1:" + commit, "main/" + commit, true},
		{commit, "1.2.3+" + commit[:12], true},
		{"v1.2.3", "refs/tags/v1.2.3@sha1:" + commit, true},
		{"1.2.3", "1.2.30", false},
		{"1.2.3", "1.2.3+" + commit[:12], false},
		{"main", "main@sha1:" + commit, false},
		{"latest", "latest@sha256:" + commit, false},
	} {
		if got := names(c.wanted, c.revision); got != c.want {
			t.Errorf("%s for %s: got %v", c.wanted, c.revision, got)
		}
	}
}

func objectOf(t *testing.T, fields string) manifest.Object {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{"+fields+"}"), object); err != nil {
		t.Fatal(err)
	}
	return object
}

const (
	application   = "apiVersion: argoproj.io/v1alpha1, kind: Application, "
	kustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, "
	helmRelease   = "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, "
)

func TestOnlyAnAppliedRevisionCounts(t *testing.T) {
	for fields, want := range map[string]string{
		application + "status: {sync: {revision: 2.0.0}}":           "",
		application + "status: {sync: {revisions: [1.0.0, 2.0.0]}}": "",
		application + "spec: {source: {targetRevision: 2.0.0}}":     "wanted revision 2.0.0, got none yet",
		kustomization + "status: {lastAppliedRevision: 1.0.0, lastAttemptedRevision: 2.0.0}": "wanted revision 2.0.0, got 1.0.0; " +
			"Flux is applying the wanted one, or has failed to",
		helmRelease + "status: {history: [{chartVersion: 2.0.0, status: deployed}]}": "",
		helmRelease + "status: {history: [{chartVersion: 2.0.0, status: failed}]}":   "wanted revision 2.0.0, got none yet",
		helmRelease + "status: {history: [{chartVersion: 1.0.0, status: deployed},\n" +
			"{chartVersion: 2.0.0}]}": "wanted revision 2.0.0, got 1.0.0",
	} {
		if got, err := otherRevision(objectOf(t, fields), "2.0.0"); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", fields, got, err, want)
		}
	}
}

func TestThePartsThatCanAnswerATest(t *testing.T) {
	for fields, want := range map[string]string{
		application + `status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web}, {kind: ConfigMap, name: a},
			{group: batch, kind: Job, name: b}, {group: apps, kind: Deployment, name: c, hook: true}]}`: "[{apps Deployment shop web false}]",
		kustomization + "status: {inventory: {entries: [{id: shop_web__Service}, {id: _a__b_rbac_ClusterRole}]}}": "[{ Service shop web false}]",
	} {
		d, err := objects.As[deployer](objectOf(t, fields))
		if err != nil || fmt.Sprint(d.listedParts()) != want {
			t.Errorf("%s: got %v and %v, want %s", fields, d.listedParts(), err, want)
		}
	}
}

var anyRef = objects.Ref{RESTMapping: &meta.RESTMapping{}, Name: "shop"}

// running makes a workload. A pod reads like "shop:1", or like "shop:1=DIGEST" with what its node has found behind the tag.
func running(template string, pods ...string) workload {
	specOf := func(image string) corev1.PodSpec {
		return corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: image}}}
	}
	w := workload{ref: anyRef, template: new(specOf(template))}
	for _, text := range pods {
		image, digest, _ := strings.Cut(text, "=")
		status := corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "main", ImageID: "shop@" + digest}}}
		w.pods = append(w.pods, &corev1.Pod{Spec: specOf(image), Status: status})
	}
	return w
}

func TestAnImageMustHaveReachedEveryPod(t *testing.T) {
	for name, c := range map[string]struct {
		wanted    string
		workloads []workload
		isReached bool
	}{
		"all run it":                {"shop:2", []workload{running("docker.io/library/shop:2", "shop:2"), running("db:1", "db:1")}, true},
		"through a mirror":          {"shop:2", []workload{running("shop:2", "mirror.test/shop:2")}, true},
		"its digest behind a tag":   {"shop@sha256:b", []workload{running("shop:main", "shop:main=sha256:b")}, true},
		"not begun":                 {"shop:2", []workload{running("shop:1", "shop:1")}, false},
		"being rolled back":         {"shop:2", []workload{running("shop:1", "shop:2")}, false},
		"an older pod is left":      {"shop:2", []workload{running("shop:2", "shop:2", "shop:1")}, false},
		"an older one on a mirror":  {"shop:2", []workload{running("shop:2", "shop:2", "mirror.test/shop:1")}, false},
		"another workload lags":     {"shop:2", []workload{running("shop:2", "shop:2"), running("shop:1")}, false},
		"no pod":                    {"shop:2", []workload{running("shop:2")}, false},
		"another image of that tag": {"shop:2", []workload{running("db:2", "db:2")}, false},
		"a tag that a node kept":    {"shop:2@sha256:b", []workload{running("shop:2", "shop:2=sha256:b", "shop:2=sha256:a")}, false},
	} {
		seen := look{Gate: Gate{Target: anyRef, Image: c.wanted}, workloads: c.workloads}
		if waiting := seen.judge(); (waiting == nil) != c.isReached {
			t.Errorf("%s: it waits for %+v", name, waiting)
		}
	}
}
