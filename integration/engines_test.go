//go:build integration

package integration

import (
	"fmt"
	"os/exec"
	"testing"
)

// wrapsDocker puts a script in the place of the docker command. It can call the real one as $real.
func (p *project) wrapsDocker(script string) {
	p.executable("bin/docker", fmt.Sprintf("real=%s\n%s\nexec $real \"$@\"", must(exec.LookPath("docker")), script))
}

// The push of another machine's run can move the tag before the registry is asked.
func TestAPushThatNamesNoDigestIsChecked(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nCMD echo mine")
	p.builds("build: {artifacts: [{image: app}]}")
	p.wrapsDocker(`
		case "$*" in
		  push*)
		    $real "$@" >/dev/null || exit
		    if mkdir moved 2>/dev/null; then $real tag localhost:5000/library/busybox:1.35 "$2" && $real push "$2" >/dev/null; fi
		    exit 0 ;;
		  *RepoDigests*) exit 0 ;;
		esac`)
	p.run(0).prints("check", "mine").says("another build moved the tag")
}

func TestTwoRunsWithOneTagEachGetTheirOwnImage(t *testing.T) {
	p := buildProject(t)
	p.write("Dockerfile", fromBusybox+"\nARG WORD\nENV BUILT=$WORD\nCMD echo $BUILT")
	p.builds("build: {artifacts: [{image: app, docker: {buildArgs: {WORD: '{{.WORD}}'}}}]}")
	for _, mode := range []string{"cluster", "local"} {
		runs := map[string]*process{}
		for _, word := range []string{mode + "-1", mode + "-2"} {
			runs[word] = p.start("--mode", mode, "-t", "same", "--env", "WORD="+word)
		}
		for word, r := range runs {
			r.exits(0).prints("check", word)
		}
	}
	tags := must(exec.Command("docker", "images", "--format", "{{.Tag}}", "localhost:5000/"+p.namespace+"/app").Output())
	p.wantMatches(string(tags), `^((same|<none>|[0-9a-f]{64})\n)+$`)
}

// A builder in a container keeps its image unless it is told to load it.
func TestABuilderOutsideTheEngine(t *testing.T) {
	p := buildProject(t)
	p.write("base/Dockerfile", fromBusybox+"\nENV WORD=$NAMESPACE")
	p.write("Dockerfile", "ARG BASE\nFROM $BASE\nCMD echo $WORD")
	p.builds("build: {artifacts: [{image: base, context: base}, {image: app, requires: [{image: base, alias: BASE}]}]}")
	p.env = append(p.env, "BUILDX_BUILDER=outside")
	p.wrapsDocker(`
		case "$BUILDX_BUILDER $*" in
		  *--help) ;;
		  "outside build"*BASE=*) echo pull access denied; exit 1 ;;
		  "outside build"*--load*) unset BUILDX_BUILDER ;;
		  "outside build"*) exit 0 ;;
		esac`)
	p.run(0, "--mode", "local").prints("check", p.namespace)
	p.wrapsDocker(`if [ "$1" = build ]; then exit 0; fi`)
	p.run(3, "--mode", "local", "--cache-artifacts=false").says("left no image")
}
