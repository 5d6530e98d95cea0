//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/integration/faultproxy"
	"github.com/verify/verify/internal/stage/build/store"
)

// serving answers in the API server's place for one path, which keeps the shared cluster as it is.
func serving(path, body string) faultproxy.Fault {
	isPath := func(r *http.Request) bool { return r.URL.Path == path }
	return faultproxy.On(isPath, faultproxy.Instead(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, body)
	}))
}

func nodesOf(architecture string) faultproxy.Fault {
	const format = `{"kind": "NodeList", "apiVersion": "v1",
		"items": [{"status": {"nodeInfo": {"operatingSystem": "linux", "architecture": %q}}}]}`
	return serving("/api/v1/nodes", fmt.Sprintf(format, architecture))
}

// inContext gives the binary's connection another name.
func (p *project) inContext(name string) {
	config := must(clientcmd.LoadFromFile(p.kubeconfig))
	config.Contexts = map[string]*clientcmdapi.Context{name: config.Contexts[config.CurrentContext]}
	config.CurrentContext = name
	p.kubeconfig = p.TempDir() + "/kubeconfig"
	p.check(clientcmd.WriteToFile(*config, p.kubeconfig))
}

// withoutRepository takes the project's default repository away.
func (p *project) withoutRepository() *project {
	p.env = slices.DeleteFunc(p.env, func(variable string) bool { return strings.HasPrefix(variable, "VERIFY_DEFAULT_REPO=") })
	return p
}

func TestImagesAreBuiltForTheNodes(t *testing.T) {
	p := buildProject(t)
	p.goProgram()
	p.write("Dockerfile", "FROM scratch\nCOPY go.mod /")
	p.executable("build.sh", `echo "$PLATFORMS" >platforms; docker build -q -t "$IMAGE" . && docker push -q "$IMAGE"`)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build:
		  local: {useBuildkit: true}
		  artifacts:
		    - {image: by-docker}
		    - {image: by-ko, ko: {main: ./cmd/hello, fromImage: scratch}, platforms: [linux/`+runtime.GOARCH+`]}
		    - image: by-command
		      custom: {buildCommand: ./build.sh, dependencies: {paths: [go.mod]}}
		      platforms: [linux/s390x, linux/ppc64le]`)
	architectureOf := func(name string) string {
		image := must(store.Registry{}.Fetch(p.Context(), "localhost:5000/"+p.namespace+"/"+name+":t", "linux/amd64"))
		return must(image.ConfigFile()).Architecture
	}
	for _, architecture := range []string{"s390x", "ppc64le"} {
		p.through(nodesOf(architecture))
		p.run(0, "build", "-t", "t", "--check-cluster-node-platforms").
			says("building .*by-docker", "by-ko is built for linux/"+runtime.GOARCH+", but the cluster's nodes are linux/"+architecture)
		p.wantMatches(architectureOf("by-docker")+" "+p.read("platforms"), "^"+architecture+" linux/"+architecture+"\n$")
	}
}

func TestBuildAndRunShareTheCache(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nCMD echo fine")
	p.builds("build: {artifacts: [{image: app}]}")
	p.run(0, "build").says("building")
	p.run(0).prints("check", "fine").never("building|warning")
	// The nodes rule the second platform out, for which there is no base image.
	p.builds("build: {platforms: [linux/" + runtime.GOARCH + ", linux/s390x], artifacts: [{image: app}]}")
	p.run(0).prints("check", "fine").never("building|warning")

	p.builds("build: {artifacts: [{image: app}]}")
	p.grant(plainRole)
	p.run(0).prints("check", "fine").says(`cannot list the nodes \(this user may not\).*--platform`)
}

func TestAnImageWithNoRegistryIsRefusedForARemoteCluster(t *testing.T) {
	p := buildProject(t).withoutRepository()
	p.write("Dockerfile", fromBusybox)
	p.builds("build: {hooks: {before: [{command: [echo, begun]}]}, artifacts: [{image: app}]}")
	for _, command := range []string{"run", "build"} {
		p.run(2, command).says(`verify.yaml:3:\d+: app must be pushed.*--default-repo`).never(`building|\| begun`)
	}
	p.run(0, "lint")
	p.run(0, "render", "--tests")
}

func TestTheClustersOwnRegistry(t *testing.T) {
	p := buildProject(t).withoutRepository()
	p.through(serving("/api/v1/namespaces/kube-public/configmaps/local-registry-hosting", `{"kind": "ConfigMap", "apiVersion": "v1",
		"data": {"localRegistryHosting.v1": "host: 127.0.0.1:5000\nhostFromContainerRuntime: localhost:5000"}}`))
	p.inContext("k3d-dev")
	p.write("base/Dockerfile", fromBusybox+"\nRUN echo $NAMESPACE >/word")
	p.write("Dockerfile", "ARG BASE\nFROM $BASE\nCMD cat /word")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build:
		  artifacts:
		    - {image: $NAMESPACE-base, context: base}
		    - {image: $NAMESPACE, requires: [{image: $NAMESPACE-base, alias: BASE}]}
		test: [{image: $NAMESPACE, custom: [{command: echo checks $IMAGE}]}]
		verify: [{name: check, container: {image: $NAMESPACE}, executionMode: {kubernetesCluster: {}}}]`)
	p.run(0, "run").prints("check", p.namespace).says("checks 127.0.0.1:5000/" + p.namespace + ":")
	p.wantMatches(p.built(), "=localhost:5000/"+p.namespace+`:\S+@sha256:`)
}

func TestAnImageThatWasNotPushedAndIsPulled(t *testing.T) {
	p := buildProject(t)
	// This cluster's node does not share the engine's images, as it is said to.
	p.inContext("docker-desktop")
	p.write("Dockerfile", fromBusybox)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: app}]}
		defaults: {executionMode: {kubernetesCluster: {}}}
		verify:
		  - {name: lost, container: {image: app}}
		  - {name: always, container: {image: app, imagePullPolicy: Always}}`)
	p.run(3).diagnoses("error", "image-not-loaded").diagnoses("error", "image-local-pull-always")
}
