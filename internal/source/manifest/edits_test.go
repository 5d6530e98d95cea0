package manifest

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/source/textfile"
)

func objectsOf(t *testing.T, documents ...string) []Object {
	t.Helper()
	objects, err := Parse(&textfile.File{Text: "---\n" + strings.Join(documents, "\n---\n")})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func TestReplacement(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	images := map[string]string{"shop": "acme/built:v1" + digest, "docker.io/acme/cart": "r.example/cart:2"}
	for written, want := range map[string]string{
		"shop":                           images["shop"],
		"docker.io/library/shop:dev":     images["shop"],
		"index.docker.io/library/shop":   images["shop"],
		"acme/cart:1":                    "r.example/cart:2",
		"docker.io/acme/built:v1":        images["shop"],
		"acme/built:v0":                  "acme/built:v0",
		"ghcr.io/shop":                   "ghcr.io/shop",
		"shop" + digest:                  "shop" + digest,
		"not an image, but such a field": "not an image, but such a field",
	} {
		if got := Replacement(images, written); got != want {
			t.Errorf("%s becomes %s, want %s", written, got, want)
		}
	}
}

func TestEveryWayToReadConfigIsStamped(t *testing.T) {
	configs := func(word string) Configs {
		return Configs{Namespace: "here", Objects: objectsOf(t,
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: "+word+"}}",
			"{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: here}, stringData: {a: "+word+"}}",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: elsewhere}, data: {a: same}}",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: steady}, data: {a: same}}")}
	}
	for pod, changes := range map[string]bool{
		"containers: [{env: [{valueFrom: {configMapKeyRef: {name: c}}}]}]":  true,
		"containers: [{env: [{valueFrom: {secretKeyRef: {name: s}}}]}]":     true,
		"containers: [{envFrom: [{configMapRef: {name: c}}]}]":              true,
		"initContainers: [{envFrom: [{secretRef: {name: s}}]}]":             true,
		"volumes: [{configMap: {name: c}}]":                                 true,
		"volumes: [{secret: {secretName: s}}]":                              true,
		"volumes: [{projected: {sources: [{configMap: {name: c}}]}}]":       true,
		"volumes: [{projected: {sources: [{secret: {name: s}}]}}]":          true,
		"volumes: [{configMap: {name: steady}}, {secret: {secretName: c}}]": false,
	} {
		for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "Job"} {
			stamp := func(word string) string {
				// Charts often have the key annotations with nothing under it.
				workload := objectsOf(t, "{apiVersion: v1, kind: "+kind+", metadata: {name: w}, "+
					"spec: {template: {metadata: {annotations: null}, spec: {"+pod+"}}}}")[0]
				configs(word).Stamp(workload)
				value, _, _ := unstructured.NestedString(workload.Object, "spec", "template", "metadata", "annotations", StampAnnotation)
				return value
			}
			if before, after := stamp("old"), stamp("new"); before == "" || (before != after) != changes {
				t.Errorf("a %s with %s is stamped %q, and then %q", kind, pod, before, after)
			}
		}
	}
}

func TestSameContent(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, "
	all := objectsOf(t, secret+"stringData: {a: x}}", secret+"data: {a: eA==}}", secret+"data: {a: eA==, b: eA==}}")
	if !SameContent(all[0], all[1]) || SameContent(all[0], all[2]) {
		t.Error("only the first two Secrets hold the same")
	}
}

func TestWhatMovesWithANamespace(t *testing.T) {
	// NS is what has to move, and shop what has to stay.
	const text = `
{apiVersion: v1, kind: Namespace, metadata: {name: NS, labels: {team: shop}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shop, namespace: NS},
  data: {namespace: shop, db: "db.NS.svc:5432", other: db.workshop.svc}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {url: ENCODED}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: shop, namespace: ignored}
subjects:
  - {kind: ServiceAccount, name: shop, namespace: NS}
  - {kind: ServiceAccount, name: shop, namespace: monitoring}
  - {kind: User, name: "system:serviceaccount:NS:shop"}
  - {kind: Group, name: "system:serviceaccounts:NS"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop, annotations: {cert-manager.io/inject-ca-from: NS/shop}}
webhooks:
  - clientConfig: {service: {name: shop, namespace: NS}}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: NS, app: shop}
      matchExpressions: [{key: kubernetes.io/metadata.name, values: [NS, other]}, {key: app, values: [shop]}]
---
{apiVersion: v1, kind: Service, metadata: {name: s, namespace: run-1-extra}}`
	in := func(namespace string) []Object {
		encoded := base64.StdEncoding.EncodeToString([]byte("db." + namespace + ".svc.cluster.local"))
		return objectsOf(t, strings.NewReplacer("ENCODED", encoded, "NS", namespace).Replace(text))
	}
	mover, got := NewMover("run-1"), in("shop")
	if err := mover.Move(got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(in("run-1"), got); diff != "" {
		t.Error(diff)
	}
	if !mover.WouldChange(in("shop")[3]) || mover.WouldChange(got[3]) {
		t.Error("only the binding as it was written names the namespace")
	}
	mover.Override("release")
	if mover.Follow("shop") != "run-1" || mover.Follow("release") != "run-1" || mover.Follow("monitoring") != "monitoring" {
		t.Error("only the namespaces that have moved are followed")
	}

	err := mover.Move(objectsOf(t, "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: second}}"))
	if err == nil || !strings.Contains(err.Error(), "Namespace shop names shop, and Pod p names second") {
		t.Errorf("a second namespace gives %v", err)
	}
}
