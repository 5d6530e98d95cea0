//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/verify/verify/pkg/result"
)

// hostProject has neither a cluster nor Docker.
func hostProject(t *testing.T, list string) *project {
	p := newProject(t)
	p.kubeconfig, p.env = filepath.Join(p.dir, "absent"), []string{"PATH=" + os.Getenv("PATH"), "CALLER=caller"}
	p.write("verify.yaml", "apiVersion: verify/v1\nverify:\n"+p.text(list))
	return p
}

func TestHostCommands(t *testing.T) {
	p := hostProject(t, `
		- name: env
		  host:
		    command: [sh, -c, 'echo $CALLER $OWN $FLAG; echo err >&2; basename $PWD; printf end']
		    dir: sub
		    env: {OWN: "own-{{.CALLER}}", FLAG: overridden}
		- {name: fails, host: {command: [sh, -c, 'echo boom; exit 7']}}
		- {name: crashes, host: {command: [sh, -c, 'kill -SEGV $$']}}
		- {name: absent, host: {command: [pytest-9]}}
		- {name: garbage, host: {command: [./sub/file]}}`)
	p.write("sub/file", "garbage")
	p.check(os.Chmod(filepath.Join(p.dir, "sub/file"), 0o755))
	p.run(1, "--env", "FLAG=flag").prints("env", "caller own-caller flag", "err", "sub", "end").
		diagnoses("failed", "exit-code").diagnoses("failed", "killed-by-signal").diagnoses("error", "command-not-found").diagnoses("error", "exec-format").
		says(`exit code: +7\n.*\| boom`, `command "pytest-9" not found`).never("context")
}

func TestAHostTestsWholeGroupEnds(t *testing.T) {
	t.Parallel()
	const child = `(trap "" TERM; exec timeout 600 sleep 600) & echo child $!; trap "exit 0" TERM; `
	for name, c := range map[string]struct {
		script, keys string
		signal       os.Signal
		exit         int
	}{
		"pass":    {script: "true"},
		"timeout": {script: "wait", keys: "timeout: 2", exit: 1},
		"signal":  {script: "wait", signal: syscall.SIGTERM, exit: 143},
	} {
		t.Run(name, func(t *testing.T) {
			p := hostProject(t, "- {name: check, host: {command: [sh, -c, '"+child+c.script+"']}, "+c.keys+"}")
			r := p.start().awaits(`\[check\] child \d+\n`)
			if c.signal != nil {
				r.signal(c.signal)
			}
			status := "/proc/" + strings.TrimPrefix(r.exits(c.exit).linesOf("check")[0], "child ") + "/stat"
			p.await("the child to end", func() bool {
				text, err := os.ReadFile(status)
				return err != nil || strings.Contains(string(text), ") Z ")
			})
		})
	}
}

func TestEventLog(t *testing.T) {
	p := hostProject(t, "- {name: check, host: {command: [sh, -c, 'echo line; exit 4']}}")
	p.run(2, "--event-log-file", "absent/events.json").says("cannot write the event log").never("line")
	p.run(1, "--event-log-file", "events.json")
	var got []string
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(p.dir, "events.json"))))) {
		var event struct {
			SchemaVersion int
			result.Event
		}
		if p.check(json.Unmarshal([]byte(line), &event)); event.SchemaVersion != 1 || event.Time.IsZero() {
			t.Errorf("an event without a version or time: %s", line)
		}
		if got = append(got, string(event.Kind)); event.Result != nil {
			got = append(got, fmt.Sprint(event.Result.Outcome, " ", *event.Result.ExitCode))
		}
	}
	p.wantMatches(strings.Join(got, " "), "^progress run-started task-started creating phase log released attempt-ended task-ended failed 4 run-ended$")
}

func TestAHostTestsOwnPathFindsItsProgram(t *testing.T) {
	p := hostProject(t, "- {name: check, host: {command: [date], env: {PATH: 'bin:{{.PATH}}'}}}")
	p.write("bin/date", "#!/bin/sh\nexit 9")
	p.check(os.Chmod(filepath.Join(p.dir, "bin/date"), 0o755))
	p.run(1).says("exit code: +9")
}

// hostTests writes a config with that many host tests, each of which prints a line.
func (p *project) hostTests(count int) {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "- {name: t%d, host: {command: [/bin/echo, line]}}\n", i)
	}
	p.config("verify:\n" + list.String())
}

func TestManyHostTestsAtOnce(t *testing.T) {
	p := newProject(t)
	p.hostTests(500)
	if got := strings.Count(p.run(0).says(`(?m)^500 passed in`).all(), "] line\n"); got != 500 {
		t.Errorf("got %d lines", got)
	}
}
