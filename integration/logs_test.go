//go:build integration

package integration

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	fp "github.com/verify/verify/integration/faultproxy"
)

// drain follows a burst of output, because containerd 1.6 drops what it has not copied by the time a container exits.
const drain = "; sleep 3; "

func numbers(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprint(i + 1)
	}
	return lines
}

func TestEachLineOnceThroughLogFaults(t *testing.T) {
	t.Parallel()
	outOfWatchers := fp.Instead(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "failed to create fsnotify watcher: too many open files")
	})
	for name, fault := range map[string]fp.Fault{
		"cut by time":        fp.On(fp.Follows, fp.CutAfter(400*time.Millisecond)),
		"cut inside a line":  fp.On(fp.Follows, fp.CutAtByte(2021)),
		"any read cut":       fp.On(fp.Share(1, 0.3, fp.Logs), fp.CutAtByte(777)),
		"reset":              fp.On(fp.Share(2, 0.5, fp.Logs), fp.Reset()),
		"stalled":            fp.On(fp.Follows, fp.Stall()),
		"node cannot follow": fp.On(fp.Follows, outOfWatchers),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.script("for i in $(seq 200); do echo $i; echo same; echo same; usleep 20000; done; printf unfinished")
			p.through(fault)
			var want []string
			for _, number := range numbers(200) {
				want = append(want, number, "same", "same")
			}
			p.run(0).prints("check", append(want, "unfinished")...).never("missing lines|fsnotify")
		})
	}
}

func TestPollingIsStillLive(t *testing.T) {
	p := newProject(t)
	p.script("echo first; sleep 2; echo second; sleep 600")
	p.through(fp.On(fp.Follows, fp.Answer(500)))
	p.start().awaits(`\[check\] second`).signal(interrupt).finishes(130).prints("check", "first", "second")
}

func TestStdoutAndStderrInterleavedThroughCuts(t *testing.T) {
	p := newProject(t)
	p.script("for i in $(seq 1 2 3000); do echo $i; echo $((i+1)) >&2; usleep 1000; done")
	p.through(fp.On(fp.Follows, fp.CutAfter(150*time.Millisecond)))
	got, want := p.run(0).linesOf("check"), numbers(3000)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got %d lines, %d of them distinct; want each of 3000 once", len(got), len(slices.Compact(got)))
	}
}

func TestOddOutput(t *testing.T) {
	p := newProject(t)
	p.script(`printf 'bad \377 byte\r\n'; head -c 3000000 /dev/zero | tr '\0' x` + drain + `echo; echo 2026-01-01T00:00:00Z own timestamp; printf 'failed to end'`)
	p.run(0).prints("check", "bad \ufffd byte", strings.Repeat("x", 3000000), "2026-01-01T00:00:00Z own timestamp", "failed to end")
}

func TestInitLinesComeFirst(t *testing.T) {
	p := newProject(t)
	p.script("echo main", "pod: {initContainers: [{name: init, image: 'busybox:1.35', command: [seq, '200']}]}")
	p.through(fp.On(fp.Watches, fp.Stall())) // so that both have ended before either is read
	p.run(0).prints("init", numbers(200)...).says(`\[init\] 200\n\[check\] main`)
}

func TestRotationDoublesNothingAndIsAnnounced(t *testing.T) {
	p := newProject(t)
	const count = 14000
	// 14 MB, then a pause in which the kubelet rotates the log, then the rest.
	p.script(fmt.Sprintf(`echo up; sleep 3; seq %d | sed "s/$/ $(printf %%01000d 0)/"; sleep 13; echo after`, count))
	r := p.run(0).says("may be missing lines: the node rotated")
	want := []string{"up"}
	for _, number := range numbers(count) {
		want = append(want, number+" "+strings.Repeat("0", 1000))
	}
	// The kubelet itself can skip lines at a rotation, hence the warning. None may be doubled or out of order.
	rest := slices.Concat(want, []string{"after"})
	for _, line := range r.linesOf("check") {
		at := slices.Index(rest, line)
		if at < 0 {
			t.Fatalf("%.20q is doubled or out of order", line)
		}
		rest = rest[at+1:]
	}
	if got := len(r.linesOf("check")); len(rest) > 0 || got < count*9/10 {
		t.Errorf("got %d lines, and %d are missing at the end", got, len(rest))
	}
}

func TestUnreadableLogsAreAnnouncedAndChangeNoVerdict(t *testing.T) {
	p := newProject(t)
	p.script("echo hidden")
	p.through(fp.On(fp.Logs, fp.Answer(403)))
	p.run(0).says(`warning: the log of container "check" may be missing lines: .*403`)
}

func TestASlowReaderStallsNoVerdict(t *testing.T) {
	p := newProject(t)
	p.script("seq 30000" + drain + "exit 1")
	reader, writer, err := os.Pipe()
	p.check(err)
	r := p.command()
	r.cmd.Stdout = writer
	r.launch().awaits("check: failed after")
	p.wantNothingLeft()
	p.check(writer.Close())
	must(io.Copy(&r.stdout, reader))
	r.exits(1).prints("check", numbers(30000)...)
}

func TestACutThatEveryReadMeetsIsAnnounced(t *testing.T) {
	p := newProject(t)
	p.script("seq 200")
	p.through(fp.On(fp.Logs, fp.CutAtByte(1000)))
	p.run(0, "--patience=5s").says("may be missing lines: no read reaches its end")
}
