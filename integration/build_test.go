//go:build integration

package integration

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func buildProject(t *testing.T) *project { return newProject(t).withBuildTools() }

// withBuildTools adds those, and a repository of the project's own in the test cluster's registry.
func (p *project) withBuildTools() *project {
	p.withDocker()
	goCache := strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
	p.env = append(p.env, "PATH="+p.dir+"/bin:"+os.Getenv("PATH"), "GOCACHE="+goCache, "VERIFY_DEFAULT_REPO=localhost:5000/"+p.namespace,
		"XDG_CACHE_HOME="+p.TempDir(), "XDG_CONFIG_HOME="+p.TempDir(), "GOTOOLCHAIN=local", "GOTELEMETRY=off")
	return p
}

func (p *project) executable(name, script string) {
	p.write(name, "#!/bin/sh\n"+script+"\n")
	p.check(os.Chmod(filepath.Join(p.dir, name), 0o755))
}

func (p *project) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.dir, name))))
}

// builds writes a config with that build stanza and one test, which runs the image "app" in the cluster.
func (p *project) builds(stanza string) {
	p.write("verify.yaml", "apiVersion: verify/v1\nverify: [{name: check, container: {image: app}, executionMode: {kubernetesCluster: {}}}]\n"+p.text(stanza))
}

// built gives the references that `verify build -q` prints.
func (p *project) built(args ...string) string {
	p.Helper()
	var output struct {
		Builds []struct{ ImageName, Tag string }
	}
	p.check(json.Unmarshal([]byte(p.run(0, append([]string{"build", "-q"}, args...)...).stdout.String()), &output))
	var tags []string
	for _, build := range output.Builds {
		tags = append(tags, build.ImageName+"="+strings.TrimPrefix(build.Tag, "localhost:5000/"+p.namespace+"/"))
	}
	return strings.Join(tags, " ")
}

const fromBusybox = "FROM localhost:5000/library/busybox:1.35"

func TestDockerBuildAndItsCache(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+" AS wanted\nARG WORD\nCOPY data /data\nRUN echo $WORD >/word\nCMD cat /word /data/*\nFROM wanted\nCMD false")
	p.write(".dockerignore", "data/ignored")
	p.write("data/file", "one\n")
	p.builds("build: {tagPolicy: {sha256: {}}, artifacts: [{image: app, docker: {target: wanted, buildArgs: {WORD: '{{.CALLER}}'}, cacheFrom: [app]}}]}")
	p.run(0).prints("check", "secret", "one").says("building")
	p.write("data/ignored", "x")
	p.write("not-copied", "x")
	p.run(0).says("is up to date").never("building")
	// The tag stays latest, and the node has an image of that tag.
	p.write("data/file", "two\n")
	p.run(0).prints("check", "secret", "two")
	p.env = append(p.env, "CALLER=other")
	p.run(0).prints("check", "other", "two")
	p.run(0, "--cache-artifacts=false").says("building")

	p.check(os.RemoveAll(filepath.Join(os.Getenv("VERIFY_TEST_DATA"), "registry/docker/registry/v2/repositories", p.namespace)))
	p.run(0, "build", "--file-output", "images.json").says("building")
	p.wantMatches(p.read("images.json"), `^{"builds":\[{"imageName":"app","tag":"localhost:5000/`+p.namespace+`/app:latest@sha256:\w{64}"}\]}`)
	p.write("Dockerfile", fromBusybox+" AS wanted\nRUN echo cannot compile && exit 3")
	p.run(0, "-a", "images.json").prints("check", "other", "two").never("building")
	p.run(3).diagnoses("error", "build-failed").diagnoses("skipped", "need-unmet").says(`\| [\d.]+ cannot compile`)
}

func TestDockerSecretsRequiresAndHooks(t *testing.T) {
	p := buildProject(t)
	p.write("token", "hush")
	p.write("base/Dockerfile", fromBusybox+"\nRUN --mount=type=secret,id=token wc -c </run/secrets/token >/length")
	p.write("app/Dockerfile", "ARG BASE\nFROM $BASE\nCOPY generated /\nCMD cat /length /generated")
	p.builds(`
		build:
		  hooks: {before: [{command: [sh, -c, "echo first >log"]}], after: [{command: [sh, -c, "echo last >>log"]}, {command: ["false"], os: [plan9]}]}
		  artifacts:
		    - image: app
		      context: app
		      requires: [{image: base, alias: BASE}]
		      hooks: {before: [{command: [sh, -c, "echo made >generated"], dir: app}], after: [{command: [sh, -c, "echo $SKAFFOLD_IMAGE >>log"]}]}
		    - {image: base, context: base, docker: {secrets: [{id: token, src: token}]}}
		    - {image: unused, jib: {}}`)
	p.run(0).prints("check", "4", "made")
	p.wantMatches(p.read("log"), `^first\n\S+/app:latest@sha256:\w+\nlast\n$`)
	p.run(2, "build").says("unused cannot be built here: .*neither a pom.xml.*-a")
}

func (p *project) goProgram() {
	p.write("go.mod", "module example.com/hello\ngo 1.22\n")
	p.write("word/word.go", `package word; const Word = "one"`)
	p.write("cmd/hello/kodata/file", "data")
	p.write("cmd/hello/main.go", `
		package main
		import ("os"; "example.com/hello/word")
		var version string
		func main() { data, _ := os.ReadFile(os.Getenv("KO_DATA_PATH") + "/file"); println(word.Word, version, string(data)) }`)
}

func TestKoBuildAndItsCache(t *testing.T) {
	p := buildProject(t)
	p.env = append(p.env, "DOCKER_HOST=unix://"+p.dir+"/no-engine")
	p.goProgram()
	const artifact = "build: {artifacts: [{image: app, ko: {main: cmd/hello, ldflags: ['-X main.version={{.CALLER}}'], env: [GOFLAGS=-mod=mod], fromImage: "
	p.builds(artifact + "scratch}}]}")
	p.run(0).prints("check", "one secret data")
	p.write("other/other.go", "package other")
	p.write("word/word_test.go", "package word")
	p.run(0).never("building")
	first := p.built()
	if again := p.built("--cache-artifacts=false"); again != first {
		t.Errorf("the same sources gave %s and %s", first, again)
	}
	p.write("word/word.go", `package word; const Word = "two"`)
	p.run(0).prints("check", "two secret data")
	p.builds(artifact + "'localhost:5000/library/busybox:1.35'}}]}")
	p.run(0).prints("check", "two secret data").says("building")
	p.write("word/word.go", "package word; broken")
	p.run(3).diagnoses("error", "build-failed").says("word.go:1")
}

func TestSeveralPlatforms(t *testing.T) {
	p := buildProject(t)
	p.write("bin/file", "")
	p.write("Dockerfile", "FROM scratch\nCOPY bin /bin")
	p.builds("build: {local: {useBuildkit: true}, platforms: [linux/amd64, linux/arm64], artifacts: [{image: app}]}")
	_, digest, _ := strings.Cut(p.built(), "@")
	p.wantMatches(string(must(exec.Command("curl", "-sH", "Accept: application/vnd.oci.image.index.v1+json",
		"http://127.0.0.1:5000/v2/"+p.namespace+"/app/manifests/"+digest).Output())), `"architecture":"amd64"`, `"architecture":"arm64"`)
	p.run(3, "build", "--push=false").says("must be pushed")
}

func TestCustomBuild(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nCOPY file /\nCMD cat /file")
	p.write("file", "one")
	p.executable("build.sh", `docker build -q -t "$IMAGE" "$BUILD_CONTEXT" && if $PUSH_IMAGE; then docker push -q "$IMAGE"; fi`)
	p.builds("build: {artifacts: [{image: app, custom: {buildCommand: ./build.sh, dependencies: {paths: [file]}}}]}")
	p.run(0).prints("check", "one")
	p.run(0).never("building")
	p.write("file", "two")
	p.run(0, "--mode", "local").prints("check", "two")
	p.builds(`build: {artifacts: [{image: app, custom: {buildCommand: ./build.sh, dependencies: {command: 'echo [\"$PWD/file\"]'}}}]}`)
	p.run(0, "build")
	p.write("file", "three")
	p.run(0, "build").says("building")
	// An older image of the same tag must not stand in for one that was not made.
	p.executable("build.sh", "true")
	p.run(3).says("did not push")
	p.run(3, "--mode", "local").says("left no image")
}

func TestTagPolicies(t *testing.T) {
	p := buildProject(t)
	p.write("app/Dockerfile", fromBusybox)
	tagOf := func(policy string, args ...string) string {
		p.builds("build: {artifacts: [{image: app, context: app}], tagPolicy: {" + policy + "}}")
		tag, _, _ := strings.Cut(strings.TrimPrefix(p.built(args...), "app=app:"), "@")
		return tag
	}
	p.wantMatches(tagOf("gitCommit: {}"), "^latest$")
	git := exec.Command("sh", "-c", "git init -qb fix/x && git add app && git -c user.name=t -c user.email=t@example.com commit -qm c && git tag v1.2")
	git.Dir = p.dir
	p.check(git.Run())
	for policy, want := range map[string]string{
		"gitCommit: {}": `v1\.2`, "gitCommit: {variant: AbbrevCommitSha, prefix: c-}": `c-[0-9a-f]{7}`, "gitCommit: {variant: Branches}": "fix_x",
		"gitCommit: {variant: TreeSha}": "[0-9a-f]{40}", "inputDigest: {}": "[0-9a-f]{64}", "envTemplate: {template: 'e-{{.CALLER}}'}": "e-secret",
		"dateTime: {format: '2006-MST', timezone: UTC}":                                                      `\d{4}-UTC`,
		"customTemplate: {template: '{{.GIT}}_{{.X}}', components: [{name: X, envTemplate: {template: x}}]}": `v1\.2_x`,
	} {
		p.wantMatches(tagOf(policy), "^"+want+"$")
	}
	p.write("app/new", "")
	p.wantMatches(tagOf("gitCommit: {}")+" "+tagOf("gitCommit: {}", "--tag", "mine"), `^v1\.2-dirty mine$`)
}

func TestPushUsesCredentialsAndRetries(t *testing.T) {
	p := buildProject(t)
	p.goProgram()
	p.write("Dockerfile", fromBusybox)
	p.builds("build: {artifacts: [{image: app, ko: {main: ./cmd/..., fromImage: scratch}}, {image: other}]}")
	address, login := p.privateRegistry()
	p.run(3, "build", "-d", address+"/"+p.namespace).says("(?m)^build failed in").never("tried again")
	login()
	p.run(0, "build", "-d", address+"/"+p.namespace)

	var healthy atomic.Bool
	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse("http://127.0.0.1:5000")))
	flaky := p.registry(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/manifests/") && !healthy.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		upstream.ServeHTTP(w, r)
	})
	r := p.start("build", "-d", flaky+"/"+p.namespace+"/flaky").awaits("will be tried again")
	healthy.Store(true)
	r.exits(0)
}

// Without those clusters, only the commands that would load the image can be checked.
func TestLocalClustersGetImagesLoaded(t *testing.T) {
	p := buildProject(t)
	p.goProgram()
	p.write("Dockerfile", fromBusybox)
	p.builds("build: {local: {concurrency: 1}, artifacts: [{image: app, ko: {main: ./cmd/hello, fromImage: scratch}}, {image: other}]}")
	for _, program := range []string{"kind", "k3d", "minikube"} {
		p.executable("bin/"+program, `echo "${0##*/} $*" >>`+p.dir+"/commands")
	}
	const archive, image = `\S+\.tar`, `other:[0-9a-f]{64}`
	for context, want := range map[string][]string{
		"kind-dev":       {"kind load image-archive " + archive + " --name dev", "kind load docker-image " + image + " --name dev"},
		"k3d-dev":        {"k3d image import " + archive + " --cluster dev", "k3d image import " + image + " --cluster dev"},
		"minikube":       {"minikube image load " + archive + " --profile minikube", "minikube image load " + image + " --profile minikube"},
		"docker-desktop": {"^$"},
	} {
		p.write("commands", "")
		references := p.built("--kube-context", context, "-d", "")
		p.wantMatches(references, `^app=app:[0-9a-f]{64} other=`+image+`$`)
		p.wantMatches(p.read("commands"), want...)
	}
	p.run(0, "--mode", "local", "-d", "").prints("check", "one  data").never("building")
}

func TestImageTests(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nCMD true")
	p.write("structure.yaml", "")
	p.executable("bin/container-structure-test", `echo "$*"`)
	p.builds(`
		build: {artifacts: [{image: app}]}
		test: [{image: app, structureTests: ["struct*.yaml"], custom: [{command: 'docker run --rm $IMAGE test -e /$WANTED'}]}]`)
	p.env = append(p.env, "WANTED=bin")
	p.run(0).says(`\] test --pull=true --image \S+@sha256:\w+ --config \S+/structure.yaml`, "3 passed")
	p.env = append(p.env, "WANTED=absent")
	p.run(1).diagnoses("skipped", "need-unmet")
	p.run(0, "--skip-tests").says("1 passed")
}
