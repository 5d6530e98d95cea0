//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// publishBase moves a tag in the registry to an image that holds /word, and leaves none in the engine.
func (p *project) publishBase(name, word, more string) {
	p.write("base/Dockerfile", "FROM scratch\nCOPY word /\n"+more)
	p.write("base/word", word)
	p.docker("build", "-q", "-t", name, filepath.Join(p.dir, "base"))
	p.docker("push", "-q", name)
	p.docker("rmi", name)
}

// cachedApp writes a config whose test prints /word of the image that is built from the folder app.
func (p *project) cachedApp(useBuildKit bool) {
	p.env = append(p.env, "VERIFY_DEFAULT_REPO=")
	p.write("verify.yaml", fmt.Sprintf(`
		apiVersion: verify/v1
		build: {local: {useBuildkit: %t}, artifacts: [{image: $NAMESPACE, context: app}]}
		verify: [{name: check, container: {image: $NAMESPACE, command: [cat, /word]}}]`, useBuildKit))
}

func TestTheKeyFollowsImagesInTheRegistry(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]string{
		"from":  "FROM %s AS base\n" + fromBusybox + "\nCOPY --from=base /word /",
		"copy":  fromBusybox + "\nCOPY --from=%s /word /",
		"mount": fromBusybox + "\nRUN --mount=from=%s,target=/base cp /base/word /",
	} {
		t.Run(name, func(t *testing.T) {
			p := buildProject(t)
			base := "localhost:5000/" + p.namespace + "/base:1"
			p.cachedApp(true)
			p.write("app/Dockerfile", fmt.Sprintf(steps, base))
			p.publishBase(base, "one-"+p.namespace, "")
			p.run(0, "build", "--push=false")
			p.write("app/not-copied", "x")
			p.run(0).says("is up to date").prints("check", "one-"+p.namespace)
			p.publishBase(base, "two-"+p.namespace, "")
			p.run(0).prints("check", "two-"+p.namespace)
		})
	}
}

func TestTheKeyFollowsTheTriggersOfABase(t *testing.T) {
	t.Parallel()
	for _, useBuildKit := range []bool{false, true} {
		t.Run(fmt.Sprint("BuildKit=", useBuildKit), func(t *testing.T) {
			p := buildProject(t)
			base := "localhost:5000/" + p.namespace + "/base:1"
			p.cachedApp(useBuildKit)
			p.publishBase(base, p.namespace, "ONBUILD COPY word /word")
			p.write("app/Dockerfile", "FROM "+base+" AS base\n"+fromBusybox+"\nCOPY --from=base /word /")
			p.write("app/word", "one")
			p.run(0, "build", "--push=false")
			p.run(0).says("is up to date").prints("check", "one")
			p.write("app/word", "two")
			p.run(0).prints("check", "two")
		})
	}
}

// BuildKit by itself would go on using its copy of the file.
func TestDevSeesAWriteThatKeepsSizeAndTime(t *testing.T) {
	p := buildProject(t)
	p.cachedApp(true)
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /")
	save := func(word string) {
		longAgo := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
		p.write("app/word", word)
		p.check(os.Chtimes(filepath.Join(p.dir, "app/word"), longAgo, longAgo))
	}
	save("good")
	l := p.dev("--poll")
	p.wantMatches(l.ends("1 passed"), `\[check\] good`)
	save("evil")
	p.wantMatches(l.ends("1 passed"), `\[check\] evil`)
	l.press("q")
	l.finishes(0)
}

func TestDevWatchesATestsFolderAndMounts(t *testing.T) {
	p := newProject(t).withDocker()
	p.env = append(p.env, "PATH="+os.Getenv("PATH"))
	p.write("host/.gitignore", "*.tmp")
	p.write("host/body", "true")
	p.write("mounted/body", "true")
	p.write("shipped/body", "true")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		verify:
		  - {name: host, host: {dir: host, command: [sh, -c, 'echo $$ >ignored.tmp; . ./body']}}
		  - name: mounted
		    files: {/shipped: shipped}
		    executionMode: {local: {useLocalImages: true, mounts: [{source: mounted, target: /mounted}]}}
		    container: {image: 'busybox:1.35', command: [sh, /mounted/body]}`)
	l := p.dev("--report-dir=host/reports")
	l.round("2 passed", "host", "mounted")
	p.write("shipped/__pycache__/body.pyc", "x")
	p.write("host/body", "false")
	l.round(`1 passed, 1 failed \(1 of 2 run\), after host/body,`, "host")
	p.write("mounted/body", "false")
	l.round(`0 passed, 2 failed \(1 of 2 run\), after mounted/body,`, "mounted")

	t.Log("a test that writes into its own folder")
	p.write("host/body", "echo again >>log")
	for range 3 {
		l.round("1 passed, 1 failed", "host")
	}
	l.until("host/log changed while the tests ran.*\n")
	p.write("host/body", "true")
	l.round(`1 passed, 1 failed \(1 of 2 run\), after host/body,`, "host")
	l.press("q")
	l.finishes(1)
}

func TestAFoldersNewModeReachesTheImage(t *testing.T) {
	p := buildProject(t)
	p.write("app/Dockerfile", "FROM busybox:1.35\nCOPY src /src\nCMD [\"stat\", \"-c\", \"%a\", \"/src/inner\"]")
	p.write("app/src/inner/file", p.namespace)
	p.builds("build: {artifacts: [{image: app, context: app}]}")
	for _, mode := range []os.FileMode{0o755, 0o700, 0o750, 0o755} {
		p.check(os.Chmod(p.dir+"/app/src/inner", mode))
		p.run(0, "run").prints("check", fmt.Sprintf("%o", mode))
	}
}
