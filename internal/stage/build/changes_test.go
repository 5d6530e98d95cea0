//go:build unix

package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// changeCase is an artifact's context and an edit of it, both as shell commands.
type changeCase struct {
	name, before, edit string
	counts             bool
}

// check wants the key and the dev loop to agree with the case.
func (c changeCase) check(t *testing.T, artifact config.Artifact) {
	dir := filepath.Join(t.TempDir(), "context")
	shell := func(script string) {
		out, err := exec.CommandContext(t.Context(), "sh", "-ec", "mkdir -p "+dir+"; cd "+dir+"; "+script).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	watcher := watch.Start(t.Context(), watch.Options{Poll: true})
	digests := map[watch.Input]string{}
	sum := func(onRead func(watch.Input)) string {
		job := builder.Job{Artifact: artifact, Dir: dir, Templates: &template.Set{}}
		imageBuilder, err := Artifact{Artifact: artifact}.kind().New(job)
		if err != nil {
			t.Fatal(err)
		}
		read := readSources(t.Context(), job, imageBuilder, onRead)
		if !read.complete {
			t.Fatalf("the sources are not all known: %v", read.err)
		}
		return read.sources
	}

	shell(c.before)
	before := sum(func(input watch.Input) { digests[input] = watcher.Digest(input) })
	shell(c.edit)
	if keyChanged := sum(nil) != before; keyChanged != c.counts {
		t.Errorf("the key changed: %t", keyChanged)
	}
	watcher.Reread()
	loopNoticed := false
	for input, digest := range digests {
		loopNoticed = loopNoticed || watcher.Digest(input) != digest
	}
	if loopNoticed != c.counts {
		t.Errorf("the dev loop noticed: %t", loopNoticed)
	}
}

func TestWhichChangesReachADockerBuild(t *testing.T) {
	// These Dockerfiles name no image, so all that is asked of Docker is its platform.
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "docker"), []byte("#!/bin/sh\necho linux/amd64"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	t.Setenv("DOCKER_BUILDKIT", "")
	copies := func(source string) string {
		return `mkdir -p src/logs; touch src/a src/logs/a other; printf 'FROM scratch\nCOPY ` + source + ` /x/' >Dockerfile; `
	}
	ignores := func(lines string) string { return `printf '` + lines + `' >.dockerignore; ` }
	for _, c := range []changeCase{
		{"a source", copies("src"), "echo x >src/a", true},
		{"another file", copies("src"), "echo x >other", false},
		{"a time", copies("src"), "touch -t 202001010000 src/a", false},
		{"a new match", copies("*.txt"), "touch new.txt", true},
		{"a mode", copies("src"), "chmod 400 src/a", true},
		{"a folder's mode", copies("src"), "chmod 711 src/logs", true},
		{"an empty folder", copies("src"), "mkdir src/empty", true},
		{"a scratch file", copies("src"), "touch src/a~", true},
		{"a link to nowhere", copies("src") + "ln -s x src/link", "rm src/link; ln -s y src/link", true},
		{"behind a link", copies("link") + "ln -s src link", "echo x >src/a", true},
		{"behind a link from the context's root", copies("link/a") + "ln -s /src link", "echo x >src/a", true},
		{"behind a link in a glob", copies("l*/a") + "ln -s /src link", "echo x >src/a", true},
		{"with dot files ignored", copies(".") + ignores(".*"), "echo x >src/a", true},
		{"with them ignored everywhere", copies(".") + ignores("**/.*"), "echo x >src/a", true},
		{"a dot file", copies(".") + ignores("**/.*"), "echo x >src/.env", false},
		{"taken back", copies(".") + ignores(`*\n!src/logs`), "echo x >src/logs/a", true},
		{"not taken back", copies(".") + ignores(`*\n!src/logs`), "echo x >src/a", false},
		{"the mode of an ignored folder that is sent", copies(".") + ignores(`*\n!src/logs`), "chmod 711 src", true},
		{"where the builders disagree", copies(".") + ignores(`src\n!src/a\nsrc`), "echo x >src/a", true},
		{"beside what is taken back", copies(".") + ignores(`**/src\n!src/a`), "echo x >src/logs/a", true},
		{"ignored only by the classic builder", copies(".") + ignores("src") + "echo other >Dockerfile.dockerignore", "echo x >src/a", true},
		{"ignored only by BuildKit", copies(".") + ignores("src") + "echo other >Dockerfile.dockerignore", "echo x >other", true},
		{"ignored by both", copies(".") + ignores("src") + "echo src >Dockerfile.dockerignore", "echo x >src/a", false},
		{"a new ignore file", copies("src"), "echo src/a >Dockerfile.dockerignore", true},
	} {
		t.Run(c.name, func(t *testing.T) { c.check(t, config.Artifact{}) })
	}
}

func TestWhichChangesReachACustomBuild(t *testing.T) {
	const files = `mkdir -p src tools ../outside; ln -s ../../outside src/link; touch build.sh 'my build.sh' tools/b.sh log ../outside/a`
	for command, c := range map[string]changeCase{
		`sh "build.sh"`:                {edit: "echo x >build.sh", counts: true},
		`sh 'my build.sh'`:             {edit: "echo x >'my build.sh'", counts: true},
		`true&&./build.sh;true`:        {edit: "echo x >build.sh", counts: true},
		`cd tools && sh b.sh`:          {edit: "echo x >tools/b.sh", counts: true},
		`sh "$BUILD_CONTEXT/build.sh"`: {edit: "echo x >build.sh", counts: true},
		`make`:                         {edit: "echo x >../outside/a", counts: true},
		`make > log`:                   {edit: "echo x >log", counts: false},
	} {
		c.before = files
		custom := &config.CustomBuild{BuildCommand: command, Dependencies: &config.CustomDependencies{Paths: []string{"src"}}}
		t.Run("", func(t *testing.T) {
			t.Log(command)
			c.check(t, config.Artifact{Custom: custom})
		})
	}
}

func TestWhichChangesReachAKoBuild(t *testing.T) {
	const program = `mkdir -p web/v1; touch a.txt web/v1/a.html; echo 'module app' >go.mod; echo 'go 1.22' >>go.mod
		printf 'package main\nimport "embed"\n//go:embed *.txt all:web/*/*.html\nvar files embed.FS\nfunc main() {}' >main.go`
	for _, c := range []changeCase{
		{"a new embedded file", program, "touch b.txt", true},
		{"one in a new folder", program, "mkdir web/v2; touch web/v2/a.html", true},
		{"another file", program, "touch web/v1/a.md", false},
	} {
		t.Run(c.name, func(t *testing.T) { c.check(t, config.Artifact{Ko: &config.KoBuild{}}) })
	}
}
