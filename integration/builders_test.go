//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The stand-ins of this file make a real image, which prints the file src/word. With $IDLE set they pass without making one.

const standInImage = `
makeImage() {
  [ -z "$IDLE" ] || exit 0
  printf '` + fromBusybox + `\nCOPY word /\nCMD cat /word\n' >$PROJECT/.Dockerfile.$$
  docker build -q -t "$1" -f $PROJECT/.Dockerfile.$$ "$2"
}
`

// jibStandIn writes into its output folders on every build, also on one that fails.
const jibStandIn = standInImage + `
for arg; do case $arg in
  -Dimage=*|--image=*) image=${arg#*=};;
  jib:build|:jib|*:jib) push=1;;
  jib:_skaffold-files-v2|*:_jibSkaffoldFilesV2)
    printf 'noise\nBEGIN JIB JSON\n{"build":["%s"],"inputs":["%s","%s"],"ignore":[]}\n' $PWD/pom.xml $PWD/src $PROJECT/library.jar
    exit;;
esac; done
mkdir -p target/generated/src build
echo $$ | tee target/stamp target/generated/src/stamp >build/stamp
[ "$(cat src/word)" != broken ] || exit 1
makeImage $image src && { [ -z "$push" ] || docker push -q $image; }`

const packStandIn = standInImage + `makeImage "$2" "$4/src"`

// bazelStandIn keeps an output for each value of --platforms, and gives every image the same tag.
const bazelStandIn = standInImage + `
output=default
for arg; do case $arg in --platforms=*) output=${arg##*:};; esac; done
case $1 in
  build)
    mkdir -p $PROJECT/root/$output && ln -sfn $PROJECT/root bazel-out && echo $$ >$PROJECT/root/stamp
    makeImage bazel/$NAMESPACE:image src && docker save -o $PROJECT/root/$output/image.tar bazel/$NAMESPACE:image;;
  cquery) echo $output/image.tar;;
  info) echo $PROJECT/root;;
  query) printf '//:BUILD\n//src:word\n@rules//:defs.bzl\n';;
esac`

func standInProject(t *testing.T) *project {
	p := buildProject(t)
	p.env = append(p.env, "PROJECT="+p.dir)
	p.executable("bin/mvn", jibStandIn)
	p.executable("bin/gradle", jibStandIn)
	p.executable("bin/pack", packStandIn)
	p.executable("bin/bazel", bazelStandIn)
	p.write("app/pom.xml", "")
	p.write("app/src/word", "one")
	return p
}

func TestAToolsImageIsTheOneJustBuilt(t *testing.T) {
	for name, settings := range map[string]string{
		"maven":      "jib: {}",
		"gradle":     "jib: {type: gradle, project: web}",
		"buildpacks": "buildpacks: {builder: any}",
	} {
		t.Run(name, func(t *testing.T) {
			p := standInProject(t)
			p.builds("build: {artifacts: [{image: app, context: app, " + settings + "}]}")
			p.run(0).prints("check", "one")
			p.write("app/src/word", "two")
			p.run(0, "--mode", "local").prints("check", "two")

			// The tag now holds an image in both places, and no file has changed.
			p.env = append(p.env, "IDLE=1")
			p.run(3).says("passed, but left no image")
			p.run(3, "--mode", "local").says("passed, but left no image")
		})
	}
}

func TestBazelsOutputIsThatOfItsPlatform(t *testing.T) {
	p := standInProject(t)
	p.builds(`build: {artifacts: [{image: app, context: app, bazel: {target: "//:image.tar"}}]}`)
	p.run(0, "--mode", "local").prints("check", "one")

	p.write("app/src/word", "two")
	platform := p.docker("version", "--format", "{{.Server.Os}}/{{.Server.Arch}}")
	p.builds(`
		build: {artifacts: [{image: app, context: app, bazel: {target: "//:image.tar",
		  platforms: [{platform: ` + platform + `, target: "//:own"}]}}]}`)
	p.run(0, "--platform", platform).prints("check", "two")
	p.run(3, "build", "--platform", "linux/s390x").says("not for linux/s390x; map that platform")
}

func TestDevIsNotSetOffByAToolsOwnOutput(t *testing.T) {
	for name, c := range map[string]struct{ settings, otherInput string }{
		"jib":        {"jib: {}", "library.jar"},
		"bazel":      {`bazel: {target: "//:image.tar"}`, "app/new-file"},
		"buildpacks": {"buildpacks: {builder: any}", "app/project.toml"},
	} {
		t.Run(name, func(t *testing.T) {
			p := standInProject(t)
			p.builds("build: {artifacts: [{image: app, context: app, " + c.settings + "}]}")
			l := p.dev("--mode", "local")
			l.round("1 passed", "build:app", "check")
			p.write("app/src/word", "two")
			p.wantMatches(l.round("1 passed.*after app/src/word", "build:app", "check"), `\] two`)
			if name == "jib" {
				p.write("app/src/word", "broken")
				l.ends(".*after app/src/word")
				p.write("app/src/word", "three")
				p.wantMatches(l.round("1 passed.*after app/src/word", "build:app", "check"), `\] three`)
			}
			p.write(c.otherInput, "changed")
			l.round("1 passed.*after "+c.otherInput, "build:app", "check")
			l.press("")
			l.round("1 passed", "check")
			l.signal(syscall.SIGINT).finishes(130)
		})
	}
}

func TestAMissingToolStopsTheRunBeforeAnyBuild(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nCMD true")
	p.write("pom.xml", "")
	p.check(os.MkdirAll(filepath.Join(p.dir, "bin"), 0o755))
	p.check(os.Symlink(must(exec.LookPath("docker")), filepath.Join(p.dir, "bin/docker")))
	p.env = append(p.env, "PATH="+p.dir+"/bin")
	p.builds(`
		build:
		  artifacts: [{image: app}, {image: a, jib: {}}, {image: b, buildpacks: {}}, {image: c, bazel: {target: "//:c.tar"}}]`)
	p.run(2, "build").says(`verify.yaml:\d+:\d+: a .*mvn is not on the PATH`, "b .*pack is not", "c .*bazel is not").never("building")
	p.run(0, "lint")
	p.run(0, "render", "--tests")
}

func TestAKanikoArtifactIsBuiltWithDocker(t *testing.T) {
	p := buildProject(t)
	p.env = append(p.env, "WORD=one")
	p.write("sub/Other", fromBusybox+" AS wanted\nARG A\nARG B\nRUN echo $A $B >/words\nCMD cat /words\nFROM scratch")
	const settings = `contextSubPath: sub, dockerfile: Other, target: wanted, cache: {}, label: {from: "{{.WORD}}"},
		  env: [{name: A, value: "{{.WORD}}"}], buildArgs: {A: null, B: "{{.A}}-{{.IMAGE_NAME}}"}`
	p.builds("\n\t\tbuild: {cluster: {namespace: ci}, artifacts: [{image: app, kaniko: {" + settings + "}}]}")
	p.run(0).prints("check", "one one-app").says("app is built on this machine from its Dockerfile with Docker, and not by kaniko")
	p.wantMatches(p.docker("inspect", "-f", "{{.Config.Labels.from}}", "localhost:5000/"+p.namespace+"/app:latest"), "^one")

	p.builds("\n\t\tbuild: {artifacts: [{image: app, kaniko: {reproducible: true, " + settings + "}}]}")
	p.run(0).prints("check", "one one-app")
	_, built, _ := strings.Cut(p.built("--push=false", "--kube-context=docker-desktop"), "=")
	p.wantMatches(p.docker("inspect", "-f", "{{.Created}}", "localhost:5000/"+p.namespace+"/"+built), "^(0001|1970|$)")

	p.builds("build: {artifacts: [{image: app, kaniko: {ignorePaths: [/var]}}]}")
	p.run(2).says(`verify.yaml:3:\d+: app cannot be built here.*kaniko.ignorePaths`)
}

func TestABaseThatIsNotRequiredIsStillBuiltFirst(t *testing.T) {
	p := buildProject(t)
	p.write("base/Dockerfile", fromBusybox+"\nCOPY word /")
	p.write("app/Dockerfile", "ARG BASE\nFROM $BASE\nCMD cat /word")
	p.builds(`
		build:
		  artifacts:
		    - {image: base, context: base}
		    - {image: app, context: app, docker: {buildArgs: {BASE: "{{.IMAGE_REPO}}/base:{{.IMAGE_TAG}}"}}}`)
	p.write("base/word", "one")
	p.run(0).prints("check", "one")
	p.write("base/word", "two")
	l := p.dev("--mode", "local")
	p.wantMatches(l.round("1 passed", "build:base", "build:app", "check"), `\] two`)
	p.write("base/word", "three")
	p.wantMatches(l.round("1 passed", "build:base", "build:app", "check"), `\] three`)
	l.signal(syscall.SIGINT).finishes(130)
}

func TestTheVariablesOfBuildsAndTheirChecks(t *testing.T) {
	p := buildProject(t)
	p.env = append(p.env, "WORD=word")
	p.write("app/Dockerfile", fromBusybox+"\nARG SKAFFOLD_RUN_MODE\nARG A\nARG B\nENV ALL=\"$SKAFFOLD_RUN_MODE $A $B\"\nCMD echo $ALL")
	p.builds(`
		build:
		  artifacts:
		    - image: app
		      context: app
		      docker: {buildArgs: {A: "{{.IMAGE}}"}, cliFlags: ["--build-arg=B={{.WORD}}-{{.IMAGE_NAME}}"]}
		      hooks: {before: [{command: [sh, -c, "echo $SKAFFOLD_IMAGE_REPO >repo"]}]}
		test: [{image: app, custom: [{command: "echo said {{.WORD}}"}]}]`)
	repo := "localhost:5000/" + p.namespace
	p.run(0).prints("check", "run "+repo+"/app:latest word-app").says(`\] said word`)
	p.wantMatches(p.read("repo"), "^"+repo+"\n$")

	p.builds(`
		build:
		  cluster: {pullSecretName: pull}
		  artifacts:
		    - image: app
		      context: app
		      custom:
		        buildCommand: printenv SKIP_TEST PULL_SECRET_NAME TIMEOUT >../env; docker build -q -t $IMAGE . && docker push -q $IMAGE`)
	p.built("--skip-tests")
	p.wantMatches(p.read("env"), "^true\npull\n20m\n$")
	p.built()
	p.wantMatches(p.read("env"), "^false\n")
}

func TestDevWatchesTheDependenciesOfACheck(t *testing.T) {
	p := buildProject(t)
	p.write("app/Dockerfile", fromBusybox+"\nCMD true")
	p.write("cases/a.txt", "")
	p.write("listed.txt", "")
	p.builds(`
		build: {artifacts: [{image: app, context: app}]}
		test:
		  - image: app
		    custom:
		      - {command: "echo $$ >cases/output.log; echo first", dependencies: {paths: [cases], ignore: ["**/*.log"]}}
		      - {command: "echo second", dependencies: {command: "echo '[\"listed.txt\"]'"}}`)
	l := p.dev("--mode", "local")
	l.ends("3 passed")
	p.write("cases/a.txt", "changed")
	p.wantMatches(l.ends(`3 passed \(1 of 3 run\), after cases/a.txt`), `\] first`)
	p.write("listed.txt", "changed")
	p.wantMatches(l.ends(`3 passed \(1 of 3 run\), after listed.txt`), `\] second`)
	l.signal(syscall.SIGINT).finishes(130)
}
