//go:build integration && linux

package integration

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// inEachPlace runs a test once with Jobs and once with Docker containers.
func inEachPlace(t *testing.T, list string, test func(*project)) {
	t.Parallel()
	t.Run("cluster", func(t *testing.T) {
		p := newProject(t)
		p.tests(list)
		test(p)
	})
	t.Run("docker", func(t *testing.T) { test(dockerProject(t, list)) })
}

func (p *project) withStdin(script string, args ...string) *process {
	run := p.command(args...)
	run.cmd.Stdin = strings.NewReader(script)
	return run.launch()
}

// withOpenStdin gives the binary a stdin that has not ended.
func (p *project) withOpenStdin(args ...string) (run *process, stdin io.Writer) {
	run = p.command(args...)
	stdin = must(run.cmd.StdinPipe())
	return run.launch(), stdin
}

// typist is at the keyboard of a terminal that the binary runs in.
type typist struct {
	*process
	keyboard *os.File
	// read is how much of the output has been waited for.
	read int
}

func (p *project) typing(args ...string) *typist {
	run, keyboard := p.inTerminal(args...)
	return &typist{process: run, keyboard: keyboard}
}

func (u *typist) types(keys string) *typist {
	must(u.keyboard.WriteString(keys))
	return u
}

// sees waits for a pattern in what follows the last match, and returns the groups.
func (u *typist) sees(pattern string) []string {
	u.Helper()
	wanted := regexp.MustCompile(pattern)
	u.await(pattern, func() bool { return u.hasEnded() || wanted.MatchString(u.all()[u.read:]) })
	unread := u.all()[u.read:]
	match := wanted.FindStringIndex(unread)
	if match == nil {
		u.Fatalf("it ended without printing %q", pattern)
	}
	u.read += match[1]
	return wanted.FindStringSubmatch(unread)
}

const shellPrompt = `[/~] # `

func TestAShellRunsAScriptWhereTheTestWouldRun(t *testing.T) {
	const list = `
		- {name: first, container: {command: [sh, -c, 'echo first ran; exit 1']}}
		- name: check
		  needs: [first]
		  timeout: 1ms
		  retries: 2
		  secretEnv: [TOKEN]
		  files: {/in/data: data.txt}
		  services: {web: {image: "busybox:1.35", port: 8080, command: [sh, -c, 'echo served >/tmp/page; exec httpd -f -p 8080 -h /tmp']}}
		  container: {command: [echo, test ran], workingDir: /tmp, env: [{name: OWN, value: own}], securityContext: {runAsUser: 1234}}`
	inEachPlace(t, list, func(p *project) {
		p.env = append(p.env, "TOKEN=hunter2-hunter2")
		p.write("data.txt", "shipped\n")
		const script = `echo "$OWN $FLAG $TOKEN ${#TOKEN} $(id -u) $PWD"; cat /in/data; wget -qO- http://web:8080/page
			echo complaint >&2; printf end; exit 42`
		run := p.withStdin(script, "shell", "check", "--env", "FLAG=flag").finishes(42).says("complaint")
		run.never("(test|first) ran|passed|verify-held")
		if got, want := run.stdout.String(), "own flag *** 15 1234 /tmp\nshipped\nserved\nend"; got != want {
			p.Errorf("stdout is %q, want %q", got, want)
		}
		p.withStdin("true", "shell", "first").finishes(0).never("passed")
	})
}

func TestAShellInATerminal(t *testing.T) {
	inEachPlace(t, entry("check", "true"), func(p *project) {
		user := p.typing("shell", "check")
		user.sees(shellPrompt)
		user.types(`until [ "$(stty size)" = "24 60" ]; do :; done; echo size-$((1+1))` + "\r").sees(`size-2`)
		p.check(pty.Setsize(user.keyboard, &pty.Winsize{Cols: 100, Rows: 30}))
		user.types(`until [ "$(stty size)" = "30 100" ]; do :; done; echo size-$((1+2))` + "\r").sees(`size-3`)
		user.types(`sh -c 'echo asleep-$((1+1)); exec sleep 600'` + "\r").sees(`asleep-2`)
		user.types("\x03").sees(shellPrompt)
		user.types("echo code-$?\r").sees(`code-130`)
		user.types("exit 7\r").finishes(7).never("stopping and cleaning up")
	})
}

func TestASignalEndsAShell(t *testing.T) {
	inEachPlace(t, entry("check", "true"), func(p *project) {
		user := p.typing("shell", "check")
		user.sees(shellPrompt)
		user.signal(syscall.SIGTERM).finishes(143)
	})
}

func TestAScriptEndsWhenNobodyReadsItsOutput(t *testing.T) {
	p := newProject(t)
	p.script("true")
	reader, writer, err := os.Pipe()
	p.check(err)
	p.check(reader.Close())
	run := p.command("shell", "check")
	run.cmd.Stdin, run.cmd.Stdout = strings.NewReader("yes"), writer
	run.launch()
	p.check(writer.Close())
	run.finishes(3).says("cannot write the script's output")
}

func TestAShellExpiresAfterAKill(t *testing.T) {
	inEachPlace(t, entry("check", "true"), func(p *project) {
		run, stdin := p.withOpenStdin("shell", "check")
		must(io.WriteString(stdin, "echo open; sleep 600\n"))
		run.awaits("open").signal(syscall.SIGKILL).exits(-1)
		if p.usesDocker {
			p.await("the container to remove itself", func() bool { return len(p.dockerContainers()) == 0 })
			p.run(0, "clean", "--run-id", p.namespace)
			return
		}
		p.await("the pod to end", func() bool { return p.pods()[0].Status.Phase == corev1.PodFailed })
		job := must(p.client.BatchV1().Jobs(p.namespace).List(p.Context(), metav1.ListOptions{})).Items[0]
		if job.Spec.TTLSecondsAfterFinished == nil || job.Spec.ActiveDeadlineSeconds == nil {
			p.Errorf("the Job does not expire: %+v", job.Spec)
		}
	})
}

func TestAFailedTestIsHeldForAShell(t *testing.T) {
	list := entry("one", "echo left-by-one >/tmp/note; echo why; printf unended; exit 37") +
		entry("two", "echo left-by-two >/tmp/note; exit 38") + entry("good", "echo fine")
	inEachPlace(t, list, func(p *project) {
		user := p.typing("--shell-on-failure")
		var visited []string
		for range 2 {
			name := user.sees(`(one|two): failed with exit code 3\d; this shell`)[1]
			visited = append(visited, name)
			user.sees(shellPrompt)
			user.types("cat /tmp/note\r").sees("left-by-" + name)
			user.types("exit 0\r")
		}
		user.finishes(1).never("verify-held|warning")
		user.says(`why`, `unended`, `fine`, `"one" exited with code 37`, `"two" exited with code 38`)
		if slices.Sort(visited); !slices.Equal(visited, []string{"one", "two"}) {
			p.Errorf("the shells were those of %v", visited)
		}
	})
}

func TestTimeInAShellIsNotTheTests(t *testing.T) {
	inEachPlace(t, entry("check", "exit 37", "timeout: 30"), func(p *project) {
		// The script outlasts the timeout, whenever that began.
		run := p.withStdin("sleep 31; echo outlasted", "--shell-on-failure").finishes(1)
		run.says("outlasted", "exited with code 37").never("timed out")
	})
}

func TestAHangingTestGetsAShellAndStillFails(t *testing.T) {
	inEachPlace(t, entry("check", "until [ -e /tmp/go ]; do sleep 1; done", "timeout: 30"), func(p *project) {
		p.withStdin("echo looking; touch /tmp/go; sleep 600", "--shell-on-failure").finishes(1).says("looking", "timed out after 30s")
	})
}

func TestAShellCannotMendARetry(t *testing.T) {
	p := newProject(t)
	p.script("exit 37", "retries: 1")
	run := p.withStdin("echo visited", "--shell-on-failure").finishes(1)
	run.says(`attempt 1.*trying again`, `(?s)attempt 2.*the script from stdin runs`)
	if visits := strings.Count(run.all(), "visited"); visits != 1 {
		t.Errorf("there were %d shells, want one", visits)
	}
}

func TestShellOnFailureWaitsForNobody(t *testing.T) {
	p := newProject(t)
	p.script("exit 37")
	run, _ := p.withOpenStdin("--shell-on-failure")
	run.finishes(1).says("nobody is at a terminal", "exited with code 37")

	p.env = []string{"CI=true"}
	p.typing("job", "--shell-on-failure", "--image", "busybox:1.35", "--", "false").finishes(1).says("nobody is at a terminal")
}

func TestShellsAndTheImagesOwnCommand(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"cluster", "docker"} {
		t.Run(place, func(t *testing.T) {
			p := buildProject(t)
			p.write("own/Dockerfile", fromBusybox+`
				ENTRYPOINT ["sh", "-c", "echo got $0 $$ >/tmp/note; cat /tmp/note; exit 37"]
				CMD ["default"]`)
			p.write("bare/Dockerfile", fromBusybox+"\nRUN rm /bin/sh\n"+`ENTRYPOINT ["ls", "/absent"]`)
			p.write("verify.yaml", `
				apiVersion: verify/v1
				build: {artifacts: [{image: own, context: own}, {image: bare, context: bare}]}
				defaults: {in: `+place+`}
				verify:
				  - {name: plain, container: {image: own}}
				  - {name: given, container: {image: own, args: [argument]}}
				  - {name: bare, container: {image: bare}}
				  - {name: absent, container: {image: own, command: [pytest-9]}}`)
			run := p.withStdin("sed s/got/found/ /tmp/note", "--shell-on-failure").finishes(1)
			run.says(`found default \d`, `found argument \d`)
			run.says(`bare: warning: .*cannot start sh`, `/absent: No such file`, `"pytest-9" not found`)
			p.withStdin("true", "shell", "bare").finishes(3).says(`has no sh`)
		})
	}
}

func TestShellsNeedTheRightToExec(t *testing.T) {
	p := newProject(t)
	p.script("exit 37")
	role := p.run(0, "doctor", "--print-role", "--shell-on-failure").stdout.String()
	p.grant(plainRole)
	p.withStdin("true", "shell", "check").finishes(3).says("pods/exec")
	p.withStdin("true", "--shell-on-failure").finishes(1).says("pods/exec", "exited with code 37")

	p.apply(role)
	p.await("the right to take effect", func() bool {
		doctor := p.start("doctor", "--shell-on-failure")
		<-doctor.ended
		return doctor.cmd.ProcessState.Success()
	})
	p.withStdin("exit 5", "shell", "check").finishes(5)
}

func TestTheLoopsShellKey(t *testing.T) {
	list := entry("good", "true") + entry("bad", "grep mended /in", "files: {/in: in.txt}")
	inEachPlace(t, list, func(p *project) {
		p.write("in.txt", "broken")
		user := p.typing("dev")
		user.sees(`round 1:`)
		user.types("s").sees(`bad: this shell`)
		user.sees(shellPrompt)
		// In the shell, q and Ctrl-C do not end the loop, and neither does a save end the shell.
		p.write("in.txt", "mended")
		user.types("q\x03").sees(shellPrompt)
		user.types("cat /in\r").sees(`broken`)
		user.types("exit 9\r").sees(`back in the loop`)
		user.sees(`round 2:.*2 passed`)
		user.types("s").sees(`no test is failing`)
		user.types("q").finishes(0)
	})
}

func TestTheLoopsShellReachesItsApplicationAndChangesNoVerdict(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", `
		{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {GREETING: deployed}}`)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		manifests: {rawYaml: [app.yaml]}
		verify:
		  - {name: bad, in: cluster, container: {image: "busybox:1.35", command: ["false"], envFrom: [{configMapRef: {name: app}}]}}`)
	l := p.dev()
	l.until(`round 1: .*1 failed`)
	l.press("s\necho it-is-$GREETING\nexit 0\nq")
	l.finishes(1).says(`(?s)it-is-deployed.*back in the loop`).never(`round 2|1 passed`)
}

func TestShellOnFailureInTheLoop(t *testing.T) {
	p := newProject(t)
	p.script("echo left-behind >/tmp/note; exit 37")
	user := p.typing("dev", "--shell-on-failure")
	user.sees(shellPrompt)
	user.types("cat /tmp/note\r").sees(`left-behind`)
	user.types("exit\r").sees(`round 1:.*1 failed`)
	user.types("q").finishes(1).says("exited with code 37")
}
