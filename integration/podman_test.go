//go:build integration

package integration

import "testing"

func (p *project) wantNothingLeftInPodman() {
	p.Helper()
	ours := "--filter=label=verify/run-id"
	if left := p.podman("ps", "--all", "--quiet", ours) + p.podman("network", "ls", "--quiet", ours); left != "" {
		p.Errorf("left behind in Podman:\n%s", left)
	}
}

func TestPodmanRunsContainerTests(t *testing.T) {
	p := buildProject(t).withPodman()
	p.write("shipped", "from a file")
	p.dockerTests(`
		- name: passes
		  files: {/shipped: shipped}
		  container: {command: [sh, -c, 'echo $OWN; cat /shipped'], env: [{name: OWN, value: own}]}
		- {name: fails, container: {command: [sh, -c, 'echo boom >&2; exit 37']}}
		- {name: absent, container: {command: [pytest-9]}}
		- {name: hog, container: {command: [tail, /dev/zero], resources: {limits: {memory: 24Mi}}}}
		- {name: no-tag, container: {image: "localhost:5000/library/busybox:nope"}}`)
	p.run(1, "--patience=1s").prints("passes", "own", "from a file").
		diagnoses("failed", "exit-code").diagnoses("error", "command-not-found").diagnoses("error", "image-not-found").
		diagnoses("failed", "out-of-memory").says(`exit code: +37\n.*\| boom`, "1 passed, 2 failed, 2 in error")
	p.wantNothingLeftInPodman()
}

func TestATestThatPodmanStopsIsNoPass(t *testing.T) {
	p := buildProject(t).withPodman()
	p.dockerTests(entry("check", graceful))
	for _, command := range [][]string{{"stop"}, {"kill", "--signal=TERM"}, {"rm", "--force"}} {
		run := p.start().awaits(`\[check\] up`)
		p.podman(append(command, "--all")...)
		run.exits(3).diagnoses("error", "container-stopped")
		p.wantNothingLeftInPodman()
	}
}

func TestPodmanBuildsForAContainerTest(t *testing.T) {
	p := buildProject(t).withPodman()
	p.env = append(p.env, "VERIFY_DEFAULT_REPO=")
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /\nRUN cp /word /copy")
	p.write("app/word", "one")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: app, context: app}]}
		verify: [{name: check, container: {image: app, command: [cat, /copy]}}]`)
	p.run(0).prints("check", "one")
	p.wantMatches(p.podman("images", "--format={{.Repository}}"), `(?m)/app$`)
	p.run(0).says("is up to date").prints("check", "one")
	p.write("app/word", "two")
	p.run(0).prints("check", "two")
	p.write("app/Dockerfile", fromBusybox+"\nRUN echo cannot compile && exit 3")
	p.run(3).diagnoses("error", "build-failed").says(`\| cannot compile`)
	p.wantNothingLeftInPodman()
}

func TestPodmanPushesForAJob(t *testing.T) {
	p := buildProject(t).withPodman()
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /\nCMD cat /word")
	p.write("app/word", "one")
	p.builds("build: {artifacts: [{image: app, context: app}]}")
	p.run(0).prints("check", "one").never("tried again")
	p.run(0).says("is up to date").prints("check", "one")
	p.write("app/word", "two")
	p.run(0).prints("check", "two")
}
