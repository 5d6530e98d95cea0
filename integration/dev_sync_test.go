//go:build integration

package integration

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// syncedServer answers with what it found when it started. It leaves a cache, as an interpreter would, and says if it finds one.
const syncedServer = `
	set -e
	mkdir -p /tmp/www
	touch cache 2>/dev/null && access=writable || access=closed
	echo "$(cat word.txt) $access $(cat /tmp/left 2>/dev/null)" $(ls) >/tmp/www/index.html
	echo stale >/tmp/left
	exec httpd -f -p 8080 -h /tmp/www
`

const syncedDockerfile = `
	FROM busybox:1.35
	COPY needs.txt /
	RUN cp /needs.txt /installed.txt
	WORKDIR /app
	COPY src .
	CMD ["sh", "serve.sh"]
`

const (
	restrictedPod = `securityContext: {runAsNonRoot: true, runAsUser: 1234, seccompProfile: {type: RuntimeDefault}}, `
	restricted    = `allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}`
	// asksEveryReplica prints each answer once.
	asksEveryReplica = `
verify:
  - name: asks
    in: cluster
    podSecurity: restricted
    container: {image: "busybox:1.35", command: [sh, -c, 'for i in 1 2 3 4 5 6 7 8; do echo got $(wget -qO- web); done | sort -u']}
`
	syncedBuild = "apiVersion: verify/v1\nbuild: {artifacts: [{image: app, context: app}]}\n"
	wasSynced   = `1 passed .* \(synced\)`
	wasRebuilt  = `1 passed .* \(rebuilt\)`
)

// syncedWorkload takes more fields for its spec, its pod and its container, each with a comma at the end.
func syncedWorkload(kind, spec, pod, container string) string {
	return fmt.Sprintf(`
{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {%s selector: {matchLabels: {app: web}}, template: {
  metadata: {labels: {app: web}},
  spec: {%s containers: [{%s name: web, image: app, readinessProbe: {httpGet: {port: 8080}, periodSeconds: 1}}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}
`, kind, spec, pod, container)
}

func syncedProject(t *testing.T) *project { return buildProject(t).syncedApplication() }

// syncedApplication is one Deployment of that server, and a test that asks it.
func (p *project) syncedApplication() *project {
	p.write("app/Dockerfile", syncedDockerfile)
	p.write("app/needs.txt", "first")
	p.write("app/src/serve.sh", syncedServer)
	p.write("app/src/word.txt", "one")
	p.write("app.yaml", syncedWorkload("Deployment", "", "", ""))
	p.write("verify.yaml", syncedBuild+plainManifests+asksEveryReplica)
	return p
}

// verdict wants the next round that comes to a verdict to end with such a line, and to have printed those lines of the test "asks".
func (l *devLoop) verdict(line string, answers ...string) string {
	l.Helper()
	text := l.until(endOfRound)
	for strings.Contains(text, ": run again, ") || strings.Contains(text, ": superseded, ") {
		text = l.until(endOfRound)
	}
	l.wantMatches(text, `(?m)^round \d+: `+line)
	var got []string
	for each := range strings.Lines(text) {
		if answer, isAnswer := strings.CutPrefix(strings.TrimSpace(each), "[asks] got "); isAnswer {
			got = append(got, answer)
		}
	}
	if strings.Join(got, "\n") != strings.Join(answers, "\n") {
		l.Fatalf("the test got %q, want %q:\n%s", got, answers, text)
	}
	return text
}

func TestSyncGivesWhatARebuildWould(t *testing.T) {
	t.Parallel()
	const (
		chart     = "deploy: {helm: {releases: [{name: web, chartPath: chart}]}}"
		temporary = "volumeMounts: [{name: tmp, mountPath: /tmp}],"
	)
	for name, c := range map[string]struct {
		workload, deploy string
		isRestricted     bool
		// files is the end of the first answer.
		files string
	}{
		"two replicas from kustomize": {
			workload: syncedWorkload("Deployment", "replicas: 2,", "", ""), deploy: "manifests: {kustomize: {paths: [chart/templates]}}",
			files: "writable cache",
		},
		"a StatefulSet from Helm": {
			workload: syncedWorkload("StatefulSet", "serviceName: web,", "", ""), deploy: chart, files: "writable cache",
		},
		"a DaemonSet that is not root": {
			workload: syncedWorkload("DaemonSet", "", restrictedPod, "securityContext: {"+restricted+"},"),
			deploy:   "manifests: {rawYaml: [chart/templates/app.yaml]}", isRestricted: true, files: "closed",
		},
		"a read-only root": {
			workload: syncedWorkload("Deployment", "", restrictedPod+"volumes: [{name: tmp, emptyDir: {}}],",
				temporary+"securityContext: {readOnlyRootFilesystem: true, "+restricted+"},"),
			deploy: chart, isRestricted: true, files: "closed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := syncedProject(t)
			if c.isRestricted {
				p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
			}
			p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
			p.write("chart/templates/app.yaml", c.workload)
			if c.deploy != chart {
				p.write("chart/templates/kustomization.yaml", "resources: [app.yaml]")
			}
			p.write("verify.yaml", syncedBuild+c.deploy+asksEveryReplica)
			answer := func(word, more string) string { return word + " " + c.files + more + " serve.sh word.txt" }
			l := p.dev("--report-dir=out")
			l.verdict("1 passed", answer("one", ""))

			p.write("app/src/word.txt", "two")
			l.verdict(wasSynced, answer("two", ""))
			p.wantMatches(p.read("out/report.json"), `"synced": "[0-9a-f]{32}"`)
			p.write("app/src/extra/new.txt", "")
			l.verdict(wasSynced, answer("two", " extra"))
			p.check(os.RemoveAll(p.dir + "/app/src/extra"))
			l.verdict(wasSynced, answer("two", ""))

			p.write("app/src/serve.sh", crashingScript)
			p.wantMatches(l.verdict(`application check failed; 1 test not run.* \(synced\)`), `exited with code 1`, `\| Syntax2Error\n +fix:`)
			p.write("app/src/serve.sh", syncedServer)
			l.verdict(wasSynced, answer("two", ""))

			// The image is the first one again, and yet the pods have other files.
			p.write("app/src/word.txt", "one")
			l.verdict(wasSynced, answer("one", ""))
			p.write("app/src/word.txt", "three")
			l.verdict(wasSynced, answer("three", ""))
			p.write("app/needs.txt", "second")
			l.verdict(wasRebuilt, answer("three", ""))
			l.press("q")
			l.finishes(0)
			p.wantApplication()
			p.wantNothingLeft()
		})
	}
}

func TestSyncSwapsAGoProgramOnScratch(t *testing.T) {
	p := buildProject(t)
	p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
	serve := func(word string) { p.write("app/main.go", strings.ReplaceAll(devService, "WORD", word)) }
	serve("one")
	p.write("app/go.mod", "module app\ngo 1.21")
	p.write("app.yaml", syncedWorkload("Deployment", "", restrictedPod, "securityContext: {readOnlyRootFilesystem: true, "+restricted+"},"))
	build := strings.Replace(syncedBuild, "context: app", "context: app, ko: {fromImage: scratch}", 1)
	p.write("verify.yaml", build+plainManifests+asksEveryReplica)
	l := p.dev()
	l.verdict("1 passed", "one")
	serve("two")
	l.verdict(wasSynced, "two")

	t.Log("a package that the image was built without")
	p.write("app/words/words.go", "package words\nconst Word = \"three\"")
	p.write("app/main.go", strings.NewReplacer(`w, "WORD"`, "w, words.Word", `"fmt";`, `"fmt"; "app/words";`).Replace(devService))
	l.verdict(wasSynced, "three")
	p.write("app/words/words.go", "package words\nconst Word = four")
	p.wantMatches(l.verdict("build failed; 1 test not run"), "undefined: four")
	p.write("app/words/words.go", "package words\nconst Word = \"four\"")
	l.verdict(wasSynced, "four")
}

func TestSyncGivesATestItsOwnFiles(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--warm=true", "--warm=false"} {
		t.Run(flag, func(t *testing.T) {
			p := syncedProject(t)
			p.write("app/src/serve.sh", "echo got $(cat word.txt) $(cat /data/more.txt); grep -q o word.txt")
			p.write("data/more.txt", "more")
			p.write("verify.yaml", syncedBuild+"verify: [{name: asks, in: cluster, podSecurity: restricted, "+
				"files: {/data: data}, container: {image: app}}]")
			l := p.dev(flag)
			l.verdict("1 passed", "one more")
			p.write("app/src/word.txt", "three")
			l.verdict(`0 passed, 1 failed .* \(synced\)`, "three more")
			p.write("data/more.txt", "still")
			l.verdict("0 passed, 1 failed", "three still")
			p.write("app/src/word.txt", "four")
			l.verdict(wasSynced, "four still")
			l.press("q")
			l.finishes(0)
			p.wantApplication()
			p.wantNothingLeft()
		})
	}
}

func TestWhatCannotBeSyncedIsRebuilt(t *testing.T) {
	t.Parallel()
	const migration = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: " +
		"{restartPolicy: Never, containers: [{name: migrate, image: app, command: ['true']}]}}}}"
	for name, c := range map[string]struct {
		flag, manifest, server, says string
	}{
		"sync is off":          {flag: "--sync=false"},
		"a Job has the image":  {manifest: migration, says: "Job migrate also uses its image"},
		"no image for helpers": {flag: "--helper-image=localhost:5000/absent", says: "the helper cannot be used here: .*absent"},
		"the process changes the image's files": {
			server: "echo used >>/tmp/seeded\n", says: "the process has changed /tmp/seeded",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := syncedProject(t)
			p.write("app/Dockerfile", strings.Replace(syncedDockerfile, "/installed.txt", "/tmp/seeded", 1))
			p.write("app/src/serve.sh", c.server+p.text(syncedServer))
			p.write("app.yaml", syncedWorkload("Deployment", "", "", "")+c.manifest)
			l := p.dev(strings.Fields("-v " + c.flag)...)
			l.verdict("1 passed", "one writable cache serve.sh word.txt")
			p.write("app/src/word.txt", "two")
			l.verdict(wasRebuilt, "two writable cache serve.sh word.txt")
			l.says(c.says)
			if count := strings.Count(l.all(), "the helper cannot be used"); count > 1 {
				t.Errorf("it says %d times that the helper cannot be used", count)
			}
		})
	}
}

func TestANewPodIsBroughtUpToDateAndVoidsARunningTest(t *testing.T) {
	p := syncedProject(t)
	// The test holds on for as long as the word is "wait", in the first pod only.
	const script = `answer=$(wget -qO- web); echo got $answer; ` +
		`[ -z "$(echo $answer | grep wait)" ] || while [ "$(timeout 2 wget -qO- web/first)" = yes ]; do sleep 0.1; done`
	test := fmt.Sprintf("\nverify: [{name: asks, in: cluster, container: {image: 'busybox:1.35', command: [sh, -c, %q]}}]", script)
	p.write("verify.yaml", syncedBuild+plainManifests+test)
	l := p.dev()
	l.verdict("1 passed", "one writable cache serve.sh word.txt")
	first := strings.TrimSpace(p.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={.items[0].metadata.name}"))
	marksFirst := fmt.Sprintf("mkdir -p /tmp/www; [ $(hostname) != %s ] || echo yes >/tmp/www/first\n", first)
	p.write("app/src/serve.sh", marksFirst+p.text(syncedServer))
	l.verdict(wasSynced, "one writable cache serve.sh word.txt")

	p.write("app/src/word.txt", "wait")
	l.until(`\[asks\] got wait`)
	p.kubectl("delete", "pod", first, "--wait=false")
	p.wantMatches(l.until(endOfRound), "during the test, so the round is run again", `round \d+: run again`)
	l.verdict(wasSynced, "wait writable cache serve.sh word.txt")
}

func TestAnEarlierApplicationIsLeftWithARealImage(t *testing.T) {
	p := syncedProject(t)
	p.run(0, "deploy")
	l := p.dev()
	l.verdict("1 passed", "one writable cache serve.sh word.txt")
	p.write("app/src/word.txt", "two")
	l.verdict(wasSynced, "two writable cache serve.sh word.txt")
	l.signal(syscall.SIGINT).finishes(130)

	if left := p.kubectl("get", "deployments,pods,configmaps", "-o", "yaml"); strings.Contains(left, "verify-helper") {
		t.Errorf("the helper is still there: %s", left)
	}
	p.run(0).prints("asks", "got two writable cache serve.sh word.txt")
}

func TestTheApplicationOutlivesAKilledLoop(t *testing.T) {
	p := syncedProject(t)
	p.run(0, "build", "--file-output=first.json")
	l := p.dev("--warm=false")
	l.verdict("1 passed", "one writable cache serve.sh word.txt")
	p.write("app/src/word.txt", "two")
	l.verdict(wasSynced, "two writable cache serve.sh word.txt")
	l.signal(syscall.SIGKILL)
	p.await("the loop to end", l.hasEnded)

	p.run(0).prints("asks", "got two writable cache serve.sh word.txt")
	// The pod has that image, and yet not its code.
	p.run(3, "-a", "first.json", "--wait-for=deployment/web", "--patience=1s").says("which a `verify dev` has synced")

	next := p.dev()
	next.verdict("1 passed", "two writable cache serve.sh word.txt")
	next.press("q")
	next.finishes(0)
	p.wantApplication()
}
