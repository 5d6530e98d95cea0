package build

import (
	"reflect"
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/pkg/config"
)

// loadArtifact gives the first artifact of a config with that build stanza.
func loadArtifact(t *testing.T, stanza string) Artifact {
	t.Helper()
	text := "apiVersion: verify/v1\nbuild: " + stanza
	pipeline, err := config.Load(t.Context(), config.Options{File: "-", Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	return Artifacts(pipeline)[0]
}

func TestWhichImageGoesWhere(t *testing.T) {
	const plain = "{artifacts: [{image: app}]}"
	const withPlatforms = "{platforms: [linux/s390x], artifacts: [{image: app, platforms: [linux/amd64, linux/arm64]}]}"
	yes, no := new(true), new(false)
	remote, kind := Destination{KubeContext: "prod"}, Destination{KubeContext: "kind-dev"}
	pushed := placement{repository: "app", push: true}
	inEngine := placement{repository: "app", runsInEngine: true}

	for _, c := range []struct {
		name, stanza string
		options      Options
		want         placement
	}{
		{"no cluster", plain, Options{}, inEngine},
		{"a remote cluster", plain, Options{Destination: remote}, pushed},
		{"Docker Desktop", plain, Options{Destination: Destination{KubeContext: "docker-desktop"}}, inEngine},
		{"kind", plain, Options{Destination: kind}, placement{repository: "app", loader: loader{"kind", "dev"}}},
		{
			"k3d, and a test in Docker", plain,
			Options{Destination: Destination{KubeContext: "k3d-dev", Docker: true}},
			placement{repository: "app", loader: loader{"k3d", "dev"}, runsInEngine: true},
		},
		{
			"minikube", plain,
			Options{Destination: Destination{KubeContext: "minikube"}},
			placement{repository: "app", loader: loader{"minikube", "minikube"}},
		},
		{"a cluster said to be local", plain, Options{Destination: Destination{KubeContext: "prod", LocalCluster: yes}}, inEngine},
		{"kind said not to be", plain, Options{Destination: Destination{KubeContext: "kind-dev", LocalCluster: no}}, pushed},
		{"the config beats the cluster", "{local: {push: true}, artifacts: [{image: app}]}", Options{Destination: kind}, pushed},
		{"the flag beats the config", "{local: {push: true}, artifacts: [{image: app}]}", Options{Push: no}, inEngine},
		{
			"the module's platforms", "{platforms: [linux/s390x], artifacts: [{image: app}]}",
			Options{Push: yes},
			placement{repository: "app", push: true, platforms: []string{"linux/s390x"}},
		},
		{
			"the artifact's platforms beat those", withPlatforms,
			Options{Push: yes},
			placement{repository: "app", push: true, platforms: []string{"linux/amd64", "linux/arm64"}},
		},
		{
			"the flag's platforms beat both", withPlatforms,
			Options{Platforms: []string{"linux/arm/v7"}},
			placement{repository: "app", runsInEngine: true, platforms: []string{"linux/arm/v7"}},
		},
		{
			"a default repository", plain,
			Options{Destination: remote, Registry: image.Settings{DefaultRepo: "example.com/team"}},
			placement{repository: "example.com/team/app", push: true},
		},
		{
			"an import path", "{artifacts: [{image: 'ko://example.com/Shop', ko: {}}]}",
			Options{Destination: remote},
			placement{repository: "example.com/shop", push: true},
		},
	} {
		got, err := place(loadArtifact(t, c.stanza), c.options)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v and %v, want %+v", c.name, got, err, c.want)
		}
	}

	_, err := place(loadArtifact(t, withPlatforms), Options{Destination: kind})
	if err == nil || !strings.Contains(err.Error(), "must be pushed") {
		t.Errorf("several platforms without a push: got %v", err)
	}
}

func TestLoaderCommands(t *testing.T) {
	for _, c := range []struct {
		kubeContext string
		from        builder.Location
		want        string
	}{
		{"kind-dev", builder.InEngine, "kind load docker-image SOURCE --name dev"},
		{"kind-dev", builder.InArchive, "kind load image-archive SOURCE --name dev"},
		{"k3d-dev", builder.InArchive, "k3d image import SOURCE --cluster dev"},
		{"minikube", builder.InEngine, "minikube image load SOURCE --profile minikube"},
		{"prod", builder.InEngine, ""},
	} {
		got := strings.Join(loaderFor(c.kubeContext).command(c.from, "SOURCE"), " ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.kubeContext, got, c.want)
		}
	}
}
