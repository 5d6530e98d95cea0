package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/source/image"
)

// knownCluster gives fixed answers.
type knownCluster struct {
	nodes    site.Nodes
	nodesErr error
	registry site.Registry
}

func (k knownCluster) Nodes(context.Context) (site.Nodes, error) { return k.nodes, k.nodesErr }

func (k knownCluster) Registry(context.Context) (site.Registry, error) { return k.registry, nil }

// complete tells in one line where the image goes, and all that the user is told.
func complete(t *testing.T, survey Survey, stanza string, options Options) string {
	var told []string
	survey.Warnf = func(format string, args ...any) { told = append(told, fmt.Sprintf(format, args...)) }
	artifact := loadArtifact(t, stanza)
	options, err := survey.Complete(t.Context(), []Artifact{artifact}, options)
	if err != nil {
		return err.Error()
	}
	placed, _ := place(artifact, options)
	platforms, _ := choosePlatforms(artifact, options)
	return fmt.Sprintf("%s push=%t %v %q", placed.repository, placed.push, platforms, told)
}

// withLogins leaves the user only those credentials, of Docker and of Podman.
func withLogins(t *testing.T, docker, podman string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("DOCKER_CONFIG", home)
	t.Setenv("REGISTRY_AUTH_FILE", filepath.Join(home, "auth.json"))
	for file, host := range map[string]string{"config.json": docker, "auth.json": podman} {
		content := fmt.Sprintf(`{"auths": {%q: {"auth": "dXNlcjpwYXNz"}}}`, host)
		if err := os.WriteFile(filepath.Join(home, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnImageWithNoRegistry(t *testing.T) {
	const hub, other = "https://index.docker.io/v1/", "example.com"
	remote := Destination{KubeContext: "prod"}
	for _, c := range []struct {
		name, docker, podman string
		options              Options
		want                 string
	}{
		{"app", other, other, Options{Destination: remote}, ":2:22: app must be pushed for the cluster of context prod"},
		{"app", hub, other, Options{Destination: remote}, "only Docker can push. Name a registry with --default-repo"},
		{"acme/app", other, other, Options{Destination: remote}, "no `docker login`. Name a registry with --default-repo"},
		{"acme/app", hub, other, Options{Destination: remote}, "acme/app push=true"},
		{"acme/app", other, "docker.io", Options{Destination: remote}, "acme/app push=true"},
		{"docker.io/acme/app", other, other, Options{Destination: remote}, "docker.io/acme/app push=true"},
		{"localhost/app", other, other, Options{Destination: remote}, "localhost/app push=true"},
		{"app", other, other, Options{Destination: remote, Registry: image.Settings{DefaultRepo: "r.io/a"}}, "r.io/a/app push=true"},
		{"app", other, other, Options{Destination: remote, Registry: image.Settings{DefaultRepo: "acme"}}, "docker.io/acme/app, for which"},
		{"app", other, other, Options{Destination: remote, Push: new(false)}, "app push=false"},
		{"app", other, other, Options{Destination: on(site.Kind)}, "app push=false"},
		{"app", other, other, Options{Destination: on(site.Kind), Push: new(true)}, "app must be pushed, but"},
		{"app", other, other, Options{}, "app push=false"},
	} {
		withLogins(t, c.docker, c.podman)
		got := complete(t, Survey{Cluster: knownCluster{}}, "{artifacts: [{image: "+c.name+"}]}", c.options)
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWhatTheClusterTells(t *testing.T) {
	withLogins(t, "example.com", "example.com")
	const named = "{artifacts: [{image: r.io/app}]}"
	const unpushed = "{local: {push: false}, artifacts: [{image: r.io/app}]}"
	var (
		arm        = knownCluster{nodes: site.Nodes{Platforms: []string{"linux/arm64"}, HaveOwnImages: true}}
		closed     = knownCluster{nodesErr: apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))}
		registry   = knownCluster{registry: site.Registry{Host: "localhost:5001"}}
		twoNames   = knownCluster{registry: site.Registry{Host: "localhost:5001", HostOnNodes: "k3d-r:5000"}}
		remote     = Destination{KubeContext: "prod"}
		withDocker = on(site.K3d)
	)
	withDocker.Docker = true
	for _, c := range []struct {
		name, stanza string
		survey       Survey
		destination  Destination
		want         string
	}{
		{"the nodes", named, Survey{Cluster: arm, ChecksNodes: true}, remote, "r.io/app push=true [linux/arm64] []"},
		{"the nodes, unasked", named, Survey{Cluster: arm}, remote, "r.io/app push=true [] []"},
		{"the nodes, where no cluster is used", named, Survey{Cluster: arm, ChecksNodes: true}, Destination{}, "push=false [] []"},
		{"no right", named, Survey{Cluster: closed, ChecksNodes: true}, remote, `push=true [] ["cannot list the nodes (this user may not)`},
		{
			"no right, and no need", "{platforms: [linux/arm64], artifacts: [{image: r.io/app}]}",
			Survey{Cluster: closed, ChecksNodes: true},
			remote, "push=true [linux/arm64] []",
		},
		{"nodes without Docker", plain, Survey{Cluster: arm}, on(site.Colima), "since the nodes of Colima do not run Docker"},
		{"a local registry", named, Survey{Cluster: registry}, on(site.Kind), "localhost:5001/r_io_app push=true"},
		{"the user's repository comes first", named, Survey{Cluster: registry, HasRepository: true}, on(site.Kind), "r.io/app push=false"},
		{"so does push: false", unpushed, Survey{Cluster: registry}, on(site.Kind), "r.io/app push=false"},
		{"a remote cluster's registry", named, Survey{Cluster: registry}, remote, "r.io/app push=true"},
		{"the same as the last resort", plain, Survey{Cluster: registry}, remote, "localhost:5001/app push=true"},
		{"a registry with two names", plain, Survey{Cluster: twoNames}, on(site.K3d), "localhost:5001/app push=true"},
		{"the same with a test in Docker", plain, Survey{Cluster: twoNames}, withDocker, "app push=false"},
	} {
		if got := complete(t, c.survey, c.stanza, Options{Destination: c.destination}); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
