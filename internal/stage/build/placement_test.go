package build

import (
	"strings"
	"testing"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/loader"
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

func on(product site.Product) Destination {
	return Destination{KubeContext: "mine", Local: site.Local{Product: product, Name: "dev"}}
}

const plain = "{artifacts: [{image: app}]}"

func TestWhichImageGoesWhere(t *testing.T) {
	yes, no := new(true), new(false)
	remote, kind, k3d := Destination{KubeContext: "prod"}, on(site.Kind), on(site.K3d)
	withDocker, withRegistry, withContainerd := k3d, kind, on(site.RancherDesktop)
	withDocker.Docker, withRegistry.Registry.Host, withContainerd.Nodes.HaveOwnImages = true, "localhost:5001", true
	pushed := placement{repository: "app", push: true}
	inEngine := placement{repository: "app", runsInEngine: true}
	loaded := func(into Destination) placement {
		return placement{repository: "app", loader: loader.For(into.Local), runsInEngine: into.Docker}
	}

	for _, c := range []struct {
		name, stanza string
		options      Options
		want         placement
	}{
		{"no cluster", plain, Options{}, inEngine},
		{"a remote cluster", plain, Options{Destination: remote}, pushed},
		{"Docker Desktop", plain, Options{Destination: on(site.DockerDesktop)}, inEngine},
		{"OrbStack", plain, Options{Destination: on(site.OrbStack)}, inEngine},
		{"Colima", plain, Options{Destination: on(site.Colima)}, inEngine},
		{"Rancher Desktop", plain, Options{Destination: on(site.RancherDesktop)}, inEngine},
		{"Rancher Desktop with containerd", plain, Options{Destination: withContainerd}, pushed},
		{"MicroK8s", plain, Options{Destination: on(site.MicroK8s)}, pushed},
		{"kind", plain, Options{Destination: kind}, loaded(kind)},
		{"k3d, and a test in Docker", plain, Options{Destination: withDocker}, loaded(withDocker)},
		{"minikube", plain, Options{Destination: on(site.Minikube)}, loaded(on(site.Minikube))},
		{"kind with a registry", plain, Options{Destination: withRegistry}, pushed},
		{"kind with a registry that is not wanted", plain, Options{Destination: withRegistry, Push: no}, loaded(kind)},
		{"a cluster said to be local", plain, Options{Destination: remote, Registry: image.Settings{LocalCluster: yes}}, inEngine},
		{"kind said to be", plain, Options{Destination: kind, Registry: image.Settings{LocalCluster: yes}}, loaded(kind)},
		{"kind said not to be", plain, Options{Destination: kind, Registry: image.Settings{LocalCluster: no}}, pushed},
		{"kind-disable-load", plain, Options{Destination: kind, Registry: image.Settings{KindDisableLoad: yes}}, pushed},
		{"the same without a push", plain, Options{Destination: kind, Push: no, Registry: image.Settings{KindDisableLoad: yes}}, inEngine},
		{"the same for k3d", plain, Options{Destination: k3d, Registry: image.Settings{KindDisableLoad: yes}}, loaded(k3d)},
		{"k3d-disable-load", plain, Options{Destination: k3d, Registry: image.Settings{K3dDisableLoad: yes}}, pushed},
		{"the config beats the cluster", "{local: {push: true}, artifacts: [{image: app}]}", Options{Destination: kind}, pushed},
		{"the flag beats the config", "{local: {push: true}, artifacts: [{image: app}]}", Options{Push: no}, inEngine},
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
		if err != nil || got != c.want {
			t.Errorf("%s: got %+v and %v, want %+v", c.name, got, err, c.want)
		}
	}
}
