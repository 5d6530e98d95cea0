//go:build integration

package integration

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	gateRaces = flag.Int("gate.races", 2, "how often each kind of deployer races with a gate")
	gateSeed  = flag.Uint64("gate.seed", 1, "the seed of those races")
)

// imagesTest is a test that passes on any version, and prints that of every pod that has not stopped.
const imagesTest = `
verify:
  - name: witness
    host:
      command: [sh, -c, 'kubectl get pods -l app=web --field-selector status.phase=Running -o jsonpath="{..spec.containers[0].image}"']
`

// TestTheGateNeverPassesOnTheEarlierRevision begins each gate before, with or after a rollout, which pauses at seeded moments.
func TestTheGateNeverPassesOnTheEarlierRevision(t *testing.T) {
	t.Parallel()
	for lane, name := range slices.Sorted(maps.Keys(deployers)) {
		t.Run(name, func(t *testing.T) {
			p, d := newProject(t), deployers[name]
			p.defineGitOpsKinds()
			versions := p.publishVersions(3)
			random := rand.New(rand.NewPCG(*gateSeed, uint64(lane)))
			// These sleeps are the race itself, and nothing relies on their length.
			pause := func() { time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond) }
			p.apply(d.object)
			d.rollOut(p, versions[0], func() {})

			for race, at := 0, 0; race < *gateRaces; race++ {
				at = (at + 1 + random.IntN(2)) % len(versions)
				wanted := versions[at]
				gate := "image: '" + wanted.image + "'"
				if d.hasRevision && race%2 == 0 {
					gate = "revision: '" + wanted.commit[:7+random.IntN(34)] + "'"
				}
				p.config("setup: [{wait: {resource: " + d.target + ", " + gate + "}}]" + imagesTest)
				run := p.start()
				if random.IntN(3) > 0 {
					pause()
				}
				d.rollOut(p, wanted, pause)
				run.exits(0).prints("witness", wanted.image).says(`(?s)TESTED.*/shop:` + wanted.word())
			}
		})
	}
}

func TestTheGateOnAnImage(t *testing.T) {
	p := newProject(t)
	versions := p.publishVersions(2)
	p.config(`verify: [{name: check, within: 1m, http: {service: web, expect: {body: ^v1}}}]`)
	p.run(2, "--wait-for", "deployment/web=shop").says("names no tag or digest")
	p.run(2, "--wait-for", "deployment/web=shop:").says("not a valid image name")

	// That the earlier version is broken does not end the wait for the one that mends it.
	broken := strings.Replace(versions[0].image, ":v0", ":nope", 1)
	p.apply(version{image: broken}.deployment())
	run := p.start("--wait-for", "deployment/web="+versions[1].image, "--patience=1s").
		awaits("waiting: deployment/web: wanted image .*:v1, got .*:nope")
	p.apply(versions[1].deployment())
	run.finishes(0)

	run = p.start("--wait-for", "deployment/web="+broken)
	p.apply(version{image: broken}.deployment())
	run.finishes(3).diagnoses("error", "image-not-found")

	p.apply(versions[1].deployment())
	p.run(0, "--wait-for", "service/web="+versions[1].image)
	_, digest, _ := strings.Cut(p.kubectl("get", "pods", "-o", "jsonpath={.items[0].status.containerStatuses[0].imageID}"), "@")
	p.run(0, "--wait-for", "deployment/web="+strings.TrimSuffix(versions[1].image, ":v1")+"@"+digest)

	// The tag now means another image than the pod runs.
	p.shell(p.dir, "docker pull -q $OLD && docker tag $OLD $TAG && docker push -q $TAG && docker rmi $OLD $TAG",
		"OLD="+versions[0].image, "TAG="+versions[1].image)
	p.run(3, "--wait-for", "deployment/web="+versions[1].image, "--patience=1s").diagnoses("error", "stale-pod")
}

func TestWhatWasWaitedForIsWatched(t *testing.T) {
	p := newProject(t)
	p.defineGitOpsKinds()
	versions, flux := p.publishVersions(2), deployers["a Kustomization"]
	p.apply(flux.object)
	flux.rollOut(p, versions[0], func() {})
	waits := func(revision string) string {
		return "setup: [{wait: {resource: kustomization/shop, revision: '" + revision + "'}, timeout: 1m}]\n"
	}
	p.config(waits(versions[0].commit) + heldTest)
	run := p.start().awaits("started")
	flux.rollOut(p, versions[1], func() {})
	p.write("go", "")
	run.exits(3).diagnoses("error", "application-replaced")

	p.config(strings.Replace(waits("main"), "1m", "1s", 1) + heldTest)
	p.run(3).says("wanted revision main, got main@sha1:" + versions[1].commit)
	p.config(waits(`{{env "SHA"}}`) + heldTest)
	p.run(2).says("a revision that is not empty")

	// A revision has renamed the Deployment, and nothing has pruned the old one.
	p.applyAs("kustomize-controller", wordServer("Deployment", "before-renaming", "image: "+versions[0].image))
	p.config(waits(versions[1].commit) + heldTest)
	p.run(3, "--patience=1s").diagnoses("error", "stale-pod").says("deployment/before-renaming, .* is no part of the revision")
}

func TestTheCauseIsWrittenToTheTerminationMessage(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	config := "{apiVersion: verify/v1, verify: [{name: stock, within: 1s, assert: [{resource: configmap/stock}]}]}"
	p.config("verify: [{name: stock, assert: [{resource: configmap/stock}]}]")
	p.grant(p.run(0, "doctor", "--print-role").stdout.String())
	p.apply(fmt.Sprintf(`
		apiVersion: v1
		kind: Pod
		metadata: {name: gate}
		spec:
		  serviceAccountName: ci
		  restartPolicy: Never
		  volumes: [{name: binary, hostPath: {path: %s}}]
		  containers:
		    - name: gate
		      image: busybox:1.35
		      command: [sh, -c, "echo '%s' | /verify -f -"]
		      volumeMounts: [{name: binary, mountPath: /verify, readOnly: true}]`, p.binary, config))
	p.await("the gate to fail", func() bool { return p.field("pod/gate", ".status.phase") == "Failed" })
	p.wantMatches(p.field("pod/gate", ".status.containerStatuses[0].state.terminated.message"),
		`^0 passed, 1 failed\nstock: failed: after 1s, configmap/stock does not exist\n`)

	p.run(2, "no-such-test", "--termination-log=message")
	p.wantMatches(p.read("message"), `has no test "no-such-test"`)
}

func TestARollbackByHandVoidsTheGate(t *testing.T) {
	p := newProject(t)
	versions := p.publishVersions(2)
	p.applyAs("helm", versions[1].deployment())
	p.config(heldTest)
	run := p.start("--wait-for", "deployment/web="+versions[1].image).awaits("started")
	p.applyAs("helm", versions[0].deployment())
	p.kubectl("rollout", "status", "deployment/web")
	p.write("go", "")
	run.exits(3).diagnoses("error", "application-replaced").says("has left the version that was waited for, and now runs .*:v0")
}
