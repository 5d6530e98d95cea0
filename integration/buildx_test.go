//go:build integration

package integration

import "testing"

func TestBuildxIsTheDefaultBuilder(t *testing.T) {
	p := buildProject(t)
	// The classic builder refuses --mount.
	p.write("Dockerfile", fromBusybox+"\nRUN --mount=type=tmpfs,target=/scratch echo $NAMESPACE >/word\nCMD cat /word")
	p.builds("build: {artifacts: [{image: app}]}")
	p.run(0).prints("check", p.namespace).says(`building with "default" instance using docker driver`)
}

func TestTheClassicBuilder(t *testing.T) {
	p := buildProject(t)
	p.env = append(p.env, "DOCKER_BUILDKIT=0")
	p.write("Dockerfile", fromBusybox+"\nCOPY word /\nCMD cat /word")
	p.write("word", "one")
	p.builds("build: {artifacts: [{image: app}]}")
	p.run(0).prints("check", "one").says("Step 2/3 : COPY")
	p.run(0).says("is up to date").never("building")
	p.write("word", "two")
	p.run(0, "--mode", "local").prints("check", "two")
	p.write("Dockerfile", fromBusybox+"\nRUN echo cannot compile && exit 3")
	p.run(3).diagnoses("error", "build-failed").says(`\| cannot compile`)
}
