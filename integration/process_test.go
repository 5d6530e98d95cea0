//go:build integration

package integration

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMain(m *testing.M) {
	// Under nohup or a script's &, these are ignored, which the binary would inherit. A handler is not inherited.
	for _, ignored := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(ignored) {
			signal.Notify(make(chan os.Signal, 1), ignored)
		}
	}
	m.Run()
}

func binary() string { return must(filepath.Abs("../bin/verify")) }

// process is one run of the binary.
type process struct {
	*project
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

type output struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data.String()
}

// command prepares a run. The binary gets no PATH, so it cannot be leaning on kubectl.
func (p *project) command(args ...string) *process {
	ctx, cancel := context.WithTimeout(p.Context(), max(p.limit, patience))
	p.Cleanup(cancel)
	run := &process{project: p, cmd: exec.CommandContext(ctx, p.binary, append([]string{"-n", p.namespace}, args...)...), ended: make(chan struct{})}
	run.cmd.Dir, run.cmd.Stdout, run.cmd.Stderr = p.dir, &run.stdout, &run.stderr
	run.cmd.Env = append([]string{"KUBECONFIG=" + p.kubeconfig, "HOME=" + p.dir}, p.env...)
	if os.Getenv("VERIFY_TEST_STATE") == "" {
		// Another cluster's credentials may come from a plugin.
		run.cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, append(run.cmd.Env, "HOME="+os.Getenv("HOME"))...)
	}
	return run
}

func (r *process) launch() *process {
	r.check(r.cmd.Start())
	go func() {
		defer close(r.ended)
		_ = r.cmd.Wait() // exits checks the status
	}()
	r.Cleanup(func() {
		<-r.ended
		if text := r.all(); r.Failed() {
			r.Logf("verify %s\n%s", strings.Join(r.cmd.Args[1:], " "), text[max(len(text)-3000, 0):])
		}
	})
	return r
}

func (p *project) start(args ...string) *process { return p.command(args...).launch() }

// run runs the binary to its end, and wants that exit code and nothing left behind.
func (p *project) run(code int, args ...string) *process {
	p.Helper()
	return p.start(args...).finishes(code)
}

func (r *process) finishes(code int) *process {
	r.Helper()
	r.exits(code)
	r.wantNothingLeft()
	return r
}

func (r *process) exits(code int) *process {
	r.Helper()
	<-r.ended
	if got := r.cmd.ProcessState.ExitCode(); got != code {
		r.Fatalf("got %s, want exit %d", r.cmd.ProcessState, code)
	}
	return r
}

func (r *process) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

func (r *process) all() string { return r.stdout.String() + r.stderr.String() }

// awaits returns once the output matches.
func (r *process) awaits(pattern string) *process {
	r.Helper()
	wanted := regexp.MustCompile(pattern)
	r.await(pattern, func() bool { return r.hasEnded() || wanted.MatchString(r.all()) })
	if !wanted.MatchString(r.all()) {
		r.Fatalf("it ended without printing %q", pattern)
	}
	return r
}

func (r *process) signal(signal os.Signal) *process {
	r.check(r.cmd.Process.Signal(signal))
	return r
}

func (r *process) says(patterns ...string) *process {
	r.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(r.all()) {
			r.Errorf("the output lacks %q", pattern)
		}
	}
	return r
}

func (r *process) never(pattern string) {
	r.Helper()
	if found := regexp.MustCompile(pattern).FindString(r.all()); found != "" {
		r.Errorf("the output holds %q", found)
	}
}

// diagnoses wants that outcome and code in the summary's row for a test.
func (r *process) diagnoses(outcome, code string) *process {
	r.Helper()
	return r.says(`(?m)^  ` + outcome + ` .* ` + code + `$`)
}

// linesOf is what stdout holds under that label.
func (r *process) linesOf(label string) []string {
	var lines []string
	for line := range strings.Lines(r.stdout.String()) {
		if text, found := strings.CutPrefix(line, "["+label+"] "); found {
			lines = append(lines, strings.TrimSuffix(text, "\n"))
		}
	}
	return lines
}

func (r *process) prints(label string, want ...string) *process {
	r.Helper()
	if diff := cmp.Diff(want, r.linesOf(label)); diff != "" {
		r.Errorf("lines of %s (-want +got):\n%.1000s", label, diff)
	}
	return r
}

// status reads a number from Linux's account of the process. It is 0 once that has ended.
func (r *process) status(field string) (value int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(text), field+":")
	_, _ = fmt.Sscan(rest, &value)
	return value
}
