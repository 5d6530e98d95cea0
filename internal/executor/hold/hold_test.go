package hold

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

func TestCommandLine(t *testing.T) {
	image := ImageCommand{Entrypoint: []string{"entry"}, Cmd: []string{"default"}}
	for want, container := range map[string]corev1.Container{
		"entry default": {},
		"entry given":   {Args: []string{"given"}},
		"own":           {Command: []string{"own"}},
		"own given":     {Command: []string{"own"}, Args: []string{"given"}},
	} {
		if got := strings.Join(image.CommandLine(container), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCheckEnv(t *testing.T) {
	for name, isRefused := range map[string]bool{"DB_URL": false, "_x1": false, "app.mode": true, "a-b": true, "1st": true} {
		if err := CheckEnv([]corev1.EnvVar{{Name: name}}); (err != nil) != isRefused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAStreamThatEndsEarlyIsNoSuccess(t *testing.T) {
	if _, err := codeOfScript(0); err == nil {
		t.Error("a missing exit code was taken for 0")
	}
	for received, want := range map[int]int{successInTransit: 0, 1: 1, 137: 137} {
		if got, err := codeOfScript(received); got != want || err != nil {
			t.Errorf("%d: got %d and %v, want %d", received, got, err, want)
		}
	}
}

func TestTheListenerTakesOutOnlyTheMarker(t *testing.T) {
	for name, test := range map[string]struct {
		lines, wantLines []string
		wantHeld         []held
	}{
		"both streams":      {[]string{"why", "M 37 1", "", "M 37 1"}, []string{"why", ""}, []held{{"api", 37, 1}}},
		"one stream so far": {[]string{"M 37 1"}, nil, nil},
		"an unended line":   {[]string{"endM 2 9", "M 2 9"}, []string{"end"}, []held{{"api", 2, 9}}},
		"the output of ps":  {[]string{`echo "M $*"`, "M 1 1 and more"}, []string{`echo "M $*"`, "M 1 1 and more"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var (
				lines []string
				holds []held
			)
			l := newListener("M", func(e result.Event) { lines = append(lines, e.Text) }, func(h held) { holds = append(holds, h) })
			for _, line := range test.lines {
				l.event(result.Event{Kind: result.Log, Source: "api", Text: line})
			}
			diff := cmp.Diff(test.wantLines, lines) + cmp.Diff(test.wantLines, l.withoutMarkers(test.lines))
			if diff += cmp.Diff(test.wantHeld, holds, cmp.AllowUnexported(held{})); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// slowUser spends an hour in each shell.
type slowUser struct {
	err    error
	shells int
}

func (*slowUser) IsPresent() bool { return true }

func (u *slowUser) Attend(ctx context.Context, _ Shell) error {
	u.shells++
	select {
	case <-time.After(time.Hour):
		return u.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// container stands for a test behind the wrapper.
type container struct {
	// code, unless 0, is the one that it is held with. hangs keeps it running instead.
	code  int
	hangs bool
	// ending is its verdict: at once, or when it is released.
	ending result.Verdict
}

func (c container) target(marker string) Target {
	released := make(chan struct{})
	run := func(ctx context.Context, sink result.Sink) result.Verdict {
		sink.Enter(result.Running)
		defer sink.Enter(result.Finishing)
		if c.code == 0 && !c.hangs {
			return c.ending
		}
		for range min(c.code, 1) * 2 {
			sink(result.Event{Kind: result.Log, Source: "api", Text: fmt.Sprintf("%s %d 1", marker, c.code)})
		}
		select {
		case <-released:
			return c.ending
		case <-ctx.Done():
			return result.Verdict{Outcome: result.Cancelled}
		}
	}
	keeper := func(_ context.Context, _ string, streams tty.Streams, _ []string) (int, error) {
		defer close(released)
		_, err := io.Copy(io.Discard, streams.In)
		return 0, err
	}
	return Target{Test: "api", Containers: []string{"api"}, Run: run, Exec: keeper}
}

func TestVerdicts(t *testing.T) {
	const subject = `container "api"`
	var (
		passed      = result.Verdict{Outcome: result.Passed}
		exited      = func(code int) result.Verdict { return diag.Judge(diag.Exit{Subject: subject, Code: code}) }
		outOfMemory = diag.Judge(diag.Exit{Subject: subject, Code: 137, Reason: "OOMKilled"})
		deleted     = result.Verdict{Outcome: result.Error, Diagnosis: diag.Ended(diag.Ending{JobDeleted: true}, diag.Facts{})}
		notStarted  = func(message string) result.Verdict {
			return diag.Judge(diag.Exit{Subject: subject, Code: 128, Reason: "StartError", Message: message})
		}
		noSh   = notStarted(`exec: "sh": executable file not found in $PATH`)
		broken = errors.New("the stream broke")
	)
	for name, test := range map[string]struct {
		container
		replaces   bool
		shellErr   error
		want       result.Outcome
		wantCause  string
		wantShells int
	}{
		"a pass":                     {container: container{ending: passed}, want: result.Passed},
		"a failure":                  {container{code: 37, ending: exited(37)}, false, nil, result.Failed, "code 37", 1},
		"the runtime knows more":     {container{code: 137, ending: outOfMemory}, false, nil, result.Failed, "out of memory", 1},
		"the wrapper made to pass":   {container{code: 37, ending: passed}, false, nil, result.Failed, "code 37", 1},
		"the wrapper killed":         {container{code: 37, ending: exited(137)}, false, nil, result.Failed, "code 37", 1},
		"the Job deleted meanwhile":  {container{code: 37, ending: deleted}, false, nil, result.Failed, "code 37", 1},
		"a shell that breaks":        {container{code: 37, ending: exited(37)}, false, broken, result.Failed, "code 37", 1},
		"a timeout":                  {container{hangs: true}, false, nil, result.Failed, "timed out after 1m", 1},
		"no sh, so it runs again":    {container{ending: noSh}, false, nil, result.Failed, "code 99", 0},
		"another failure to start":   {container{ending: notStarted("chdir failed")}, false, nil, result.Error, "cannot start", 0},
		"in place: a shell":          {container{code: 1, ending: exited(1)}, true, nil, result.Passed, "", 1},
		"in place: one that breaks":  {container{code: 1, ending: exited(1)}, true, broken, result.Error, "the stream broke", 1},
		"in place: no sh":            {container{ending: noSh}, true, nil, result.Error, "has no sh", 0},
		"in place: an early exit":    {container{ending: exited(2)}, true, nil, result.Error, "code 2", 0},
		"in place: an early success": {container{ending: passed}, true, nil, result.Error, "not seen to succeed", 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				user := &slowUser{err: test.shellErr}
				holder := New(Request{User: user, ReplacesTest: test.replaces})
				target := test.target(holder.marker)
				target.Limit.Timeout = time.Minute

				got := holder.Run(t.Context(), target, func(result.Event) {}, func() result.Verdict { return exited(99) })

				cause := ""
				if got.Diagnosis != nil {
					cause = got.Diagnosis.Cause
				}
				if got.Outcome != test.want || !strings.Contains(cause, test.wantCause) || user.shells != test.wantShells {
					t.Errorf("got %s (%s) after %d shells, want %s (%s) after %d",
						got.Outcome, cause, user.shells, test.want, test.wantCause, test.wantShells)
				}
			})
		})
	}
}
