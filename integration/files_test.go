//go:build integration

package integration

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/verify/verify/integration/faultproxy"
)

func (p *project) wantFiles(want map[string]string) {
	p.Helper()
	for name, content := range want {
		if got, err := os.ReadFile(filepath.Join(p.dir, name)); err != nil || string(got) != content {
			p.Errorf("%s holds %.200q (%v), want %q", name, got, err, content)
		}
	}
}

// inBothPlaces runs a test once with Jobs and once with Docker.
func inBothPlaces(t *testing.T, test func(p *project)) {
	t.Parallel()
	for _, mode := range []string{"cluster", "local"} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t).withDocker()
			p.env = append(p.env, "VERIFY_MODE="+mode)
			test(p)
			p.wantApplication()
		})
	}
}

func TestFilesAreShipped(t *testing.T) {
	inBothPlaces(t, func(p *project) {
		p.executable("tests/run.sh", `cd /tests; find . -type f | sort; cat "deep/er/naïve name" /etc/one; cat big-? | sha256sum; echo made >/tests/out/file`)
		p.write("tests/deep/er/naïve name", "nested\n")
		p.write("tests/empty", "")
		p.write("tests/.git/HEAD", "not shipped")
		p.write("one.txt", "single\n")
		big := bytes.Repeat([]byte{0, 0xff, '\n', 'x'}, 1<<18)
		for _, name := range []string{"big-1", "big-2"} {
			p.check(os.WriteFile(p.dir+"/tests/"+name, big, 0o600))
		}
		p.tests("- {name: check, podSecurity: restricted, files: {/tests: tests, /etc/one: one.txt}, outputs: [/tests/out], container: {command: [/tests/run.sh]}}")
		p.run(0).prints("check", "./big-1", "./big-2", "./deep/er/naïve name", "./empty", "./run.sh", "nested", "single",
			fmt.Sprintf("%x  -", sha256.Sum256(append(big, big...)))).never("warning")
		p.wantFiles(map[string]string{"verify-outputs/check/tests/out/file": "made\n"})

		p.check(os.WriteFile(p.dir+"/tests/big-1", append(big, 0), 0o600))
		p.run(2).says(`verify.yaml:6:\d+: tests/big-1 has 1048577 bytes, and the limit .* is 1 MiB`)
	})
}

func TestOutputsAfterEveryEnding(t *testing.T) {
	inBothPlaces(t, func(p *project) {
		const writes = "mkdir /out/sub; echo kept >/out/sub/file; chmod 600 /out/sub/file; ln -s /etc/passwd /out/link; echo other >/var/log/app/log; "
		const outputs = "outputs: [/out, /var/log/app, /out/sub]"
		p.tests(entry("passes", writes, outputs) + entry("fails", writes+"exit 1", outputs) + entry("hangs", writes+"sleep 600", outputs, "timeout: 20"))
		p.run(1, "--report-dir=out").says("1 passed, 2 failed in", "links and devices are left out").never("verify-outputs")
		for _, test := range []string{"passes", "fails", "hangs"} {
			dir := "out/tests/" + test + "/outputs"
			p.wantFiles(map[string]string{dir + "/out/sub/file": "kept\n", dir + "/var/log/app/log": "other\n"})
			if _, err := os.Lstat(filepath.Join(p.dir, dir, "out/link")); err == nil {
				p.Error("a link was copied")
			}
		}

		p.script("head -c 3000 /dev/zero >/out/big", "outputs: [/out]")
		p.run(3, "--outputs-limit=2Ki").says("OUTPUTS LOST", "limit of 2KiB", "1 passed, 1 with outputs lost")

		p.script("echo early >/out/file; echo begun; sleep 600", "outputs: [/out]")
		p.start().awaits("begun").signal(syscall.SIGINT).finishes(130)
		p.wantFiles(map[string]string{"verify-outputs/check/out/file": "early\n"})
	})
}

func TestOutputsOfAnImageWithoutAShell(t *testing.T) {
	p := buildProject(t)
	p.write("go.mod", "module app\ngo 1.21")
	p.write("main.go", `package main
		import "os"
		func main() {
			os.WriteFile("/out/junit.xml", []byte("<testsuite name='inner'><testcase name='adds'/><testcase name='divides'><failure message='by zero'/></testcase></testsuite>"), 0o600)
			os.Exit(1)
		}`)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: app, ko: {fromImage: scratch}}]}
		verify: [{name: check, container: {image: app}, outputs: [/out], executionMode: {kubernetesCluster: {}}}]`)
	for _, mode := range []string{"cluster", "local"} {
		p.run(1, "--mode", mode, "--report-dir", mode, "--helper-image=busybox").never("LOST")
		p.wantMatches(p.read(mode+"/junit.xml"), `name="check / inner"`, `name="adds"`, `message="by zero"`)
	}
}

func TestOutputsOfJobsWithSeveralPodsOrADeadline(t *testing.T) {
	p := newProject(t)
	p.tests(entry("indexed", "echo $JOB_COMPLETION_INDEX >/out/index", "outputs: [/out]", jobSpec("completions: 2, parallelism: 1, completionMode: Indexed")) +
		entry("deadline", "echo early >/out/file; sleep 600", "outputs: [/out]", jobSpec("activeDeadlineSeconds: 15")) +
		"- {name: volume, outputs: [/data], pod: {volumes: [{name: own, emptyDir: {}}, {name: inner, emptyDir: {}}]},\n" +
		"   container: {command: [touch, /data/file, /data/in/file], volumeMounts: [{name: own, mountPath: /data}, {name: inner, mountPath: /data/in}]}}")
	p.run(1).says("2 passed, 1 failed in").never("holds its pod open")
	p.wantFiles(map[string]string{
		"verify-outputs/indexed/pod-0/out/index": "0\n", "verify-outputs/indexed/pod-1/out/index": "1\n",
		"verify-outputs/deadline/out/file": "early\n", "verify-outputs/volume/data/file": "", "verify-outputs/volume/data/in/file": "",
	})
}

func TestOnlyThePodThatCountsHasItsJUnitMerged(t *testing.T) {
	p := newProject(t)
	const writes = `echo "<testsuite><testcase name=\"a\"><failure/></testcase></testsuite>" >/out/r.xml`
	p.tests(strings.Replace(p.failsOnce("outputs: [/out]", jobSpec("backoffLimit: 1")), "echo first", writes, 1))
	if p.run(0, "--junit=j.xml").says("1 flaky").never("warning"); p.junit("j.xml") != "[1 0 0 0]" {
		t.Errorf("JUnit counts %s", p.junit("j.xml"))
	}
	p.script(writes, "outputs: [/out]")
	p.run(0, "--junit=j.xml").says("check: warning: it exited 0, but its JUnit files")
}

func TestOutputsThatCannotBeCopiedAreNoPass(t *testing.T) {
	p := newProject(t)
	p.script("touch /out/file", "outputs: [/out]")
	p.run(3, "--helper-image=busybox:nope").says(`cannot pull image "busybox:nope"`)
	p.grant(plainRole)
	p.run(3).says("OUTPUTS LOST", "pods/exec")
	p.script("true", "outputs: [/out]", jobSpec("backoffLimit: 1"))
	p.run(3).diagnoses("error", "forbidden")
}

func TestShippingTakesOnlyThePrintedRole(t *testing.T) {
	p := newProject(t)
	p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
	p.env = []string{"TOKEN=hunter22"}
	p.write("in", "")
	p.script("cp /in /out", "files: {/in: in}", "outputs: [/out]", "secretEnv: [TOKEN]", "podSecurity: restricted")
	p.grant(p.run(0, "doctor", "--print-role").stdout.String())
	p.run(0).never("warning")
	p.wantApplication()
}

func TestShippingThroughAFlakyAPI(t *testing.T) {
	p := newProject(t)
	stores := func(r *http.Request) bool {
		return strings.Contains(r.URL.Path, "/configmaps") || strings.Contains(r.URL.Path, "/secrets")
	}
	execs := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/exec") }
	p.through(faultproxy.On(faultproxy.First(2, stores), faultproxy.LoseReply(faultproxy.Reset())), faultproxy.On(faultproxy.First(4, execs), faultproxy.Answer(503)))
	p.env = []string{"TOKEN=hunter22"}
	p.write("in", "through")
	p.script("cp /in /out", "files: {/in: in}", "outputs: [/out]", "secretEnv: [TOKEN]")
	p.run(0).never("warning")
	p.wantFiles(map[string]string{"verify-outputs/check/out/in": "through"})
	p.wantApplication()
}

func TestSecretsReachTheTestAndNothingElse(t *testing.T) {
	const secret = "tOp-$(s3cret)-$$-\"value\""
	inBothPlaces(t, func(p *project) {
		p.script(`printf %s "$TOKEN" | sha256sum; echo "is $TOKEN."; printf "<testsuite><testcase name='%s'/></testsuite>" "$TOKEN" >/out/r.xml; exit 1`,
			"secretEnv: [TOKEN]", "outputs: [/out]")
		p.run(2).says("TOKEN is not set")
		p.run(0, "lint").says("a run will need it")
		p.env = append(p.env, "TOKEN="+secret, "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+p.dir+"/out/summary.md")
		p.run(1, "-v=trace", "--events", "--report-dir=out", "--event-log-file=out/events.jsonl").
			prints("check", fmt.Sprintf("%x  -", sha256.Sum256([]byte(secret))), "is ***.").never("s3cret")
		p.run(0, "render", "--tests").never("s3cret")
		p.check(fs.WalkDir(os.DirFS(p.dir), "out", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(name, "/outputs/") && strings.Contains(p.read(name), "s3cret") {
				p.Errorf("%s holds the secret", name)
			}
			return err
		}))
	})
}

func TestTheJobOwnsItsSecretAndFiles(t *testing.T) {
	p := newProject(t)
	p.env = []string{"TOKEN=hunter22"}
	p.write("in", "")
	p.script("true", "files: {/in: in}", "secretEnv: [TOKEN]")
	p.start("--keep=always").exits(0)
	if objects := p.kubectl("get", "jobs,pods", "-o", "yaml"); strings.Contains(objects, "hunter22") || len(p.application()) != 4 {
		t.Errorf("got %v:\n%s", p.application(), objects)
	}
	p.kubectl("delete", "jobs", "--all")
	p.await("the garbage collector", func() bool { return len(p.application()) == 0 })
}
