//go:build integration

package integration

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// releasedNamespace is where the released `verify deploy` made the objects of testdata/released/deployed.json.
const releasedNamespace = "released-sample2"

func TestDeleteRemovesWhatTheReleaseDeployed(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("app.yaml", `
		{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, data: {word: one}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: unmarked}}`)
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	p.write("chart/templates/map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: from-chart}, data: {word: one}}")
	p.deploys(rawApp+"\ndeploy: {kubectl: {}, helm: {releases: [{name: shop, chartPath: chart}]}}", "true")
	p.restoreReleasedObjects()
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: unmarked}}")
	p.wantApplication("configmap/from-chart", "configmap/plain", "configmap/unmarked", "secret/sh.helm.release.v1.shop.v1")

	p.run(0, "delete")
	p.wantApplication("configmap/unmarked")
}

// restoreReleasedObjects creates the recorded objects in the project's namespace.
func (p *project) restoreReleasedObjects() {
	sample := string(must(os.ReadFile("testdata/released/deployed.json")))
	var list struct{ Items []json.RawMessage }
	p.check(json.Unmarshal([]byte(strings.ReplaceAll(sample, releasedNamespace, p.namespace)), &list))
	core := p.client.CoreV1()
	for _, item := range list.Items {
		var kind metav1.TypeMeta
		p.check(json.Unmarshal(item, &kind))
		if kind.Kind == "ConfigMap" {
			var configMap corev1.ConfigMap
			p.check(json.Unmarshal(item, &configMap))
			configMap.ResourceVersion = ""
			must(core.ConfigMaps(p.namespace).Create(p.Context(), &configMap, metav1.CreateOptions{}))
			continue
		}
		var secret corev1.Secret
		p.check(json.Unmarshal(item, &secret))
		secret.ResourceVersion = ""
		secret.Data["release"] = p.moveRelease(secret.Data["release"])
		must(core.Secrets(p.namespace).Create(p.Context(), &secret, metav1.CreateOptions{}))
	}
}

// moveRelease changes the namespace inside Helm's record of a release, which is gzipped JSON in base64.
func (p *project) moveRelease(record []byte) []byte {
	zipped := must(base64.StdEncoding.DecodeString(string(record)))
	release := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(zipped)))))

	var moved bytes.Buffer
	zipper := gzip.NewWriter(&moved)
	must(zipper.Write(bytes.ReplaceAll(release, []byte(releasedNamespace), []byte(p.namespace))))
	p.check(zipper.Close())
	return base64.StdEncoding.AppendEncode(nil, moved.Bytes())
}
