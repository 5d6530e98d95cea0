//go:build integration

package integration

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	fp "github.com/verify/verify/integration/faultproxy"
)

// together holds back the first of the requests that match until there are that many.
func together(count int32, matches func(*http.Request) bool) fp.Fault {
	var arrived atomic.Int32
	all := make(chan struct{})
	open := sync.OnceFunc(func() { close(all) })
	return fp.On(matches, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if arrived.Add(1) >= count {
				open()
			}
			select {
			case <-all:
				next.ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		})
	})
}

func writes(r *http.Request) bool { return r.Method != http.MethodGet }

// wantOneWinner wants one of two gated runs refused while the other goes on to pass.
func (p *project) wantOneWinner(a, b *process) {
	p.Helper()
	p.await("one run to end", func() bool { return a.hasEnded() || b.hasEnded() })
	if b.hasEnded() {
		a, b = b, a
	}
	a.exits(3).says("is in use by run same").never(`\[check\] up`)
	p.openGate()
	b.exits(0)
}

func TestOfTwoRunsThatWriteTogetherOneWins(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		stanza     string
		isDeployed bool
	}{
		"a new object":           {rawApp, false},
		"an object that existed": {rawApp, true},
		"a new release":          {shopChart, false},
		"a release that existed": {shopChart, true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.write("app.yaml", mapManifest("app", "a: b"))
			p.writeChart(mapManifest("app", "a: b"))
			p.hosts(c.stanza)
			if c.isDeployed {
				p.run(0, "deploy")
			}
			p.through(together(2, writes))
			p.wantOneWinner(p.startGated("--run-id=same"), p.startGated("--run-id=same"))
			if c.isDeployed {
				p.startElsewhere("delete").exits(0).says("deleted|uninstalled")
			}
			p.wantApplication()
		})
	}
}

func TestRunsThatEachGetAPartDoNotBothLose(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", mapManifest("a", "")+mapManifest("b", ""))
	p.hosts(rawApp)
	p.write("b-first.yaml", mapManifest("b", "")+mapManifest("a", ""))
	p.write("reversed.yaml", strings.Replace(p.read("verify.yaml"), "app.yaml", "b-first.yaml", 1))
	// Each run names its first object by its UID once it has created it.
	p.through(together(2, func(r *http.Request) bool { return r.URL.Query().Get("fieldManager") == "verify-marks" }))
	p.wantOneWinner(p.startGated("--run-id=same"), p.startGated("--run-id=same", "-f", "reversed.yaml"))
	p.wantApplication()
}

func TestModulesOfOneRunShareAnObject(t *testing.T) {
	p := newProject(t)
	for _, module := range []string{"a", "b", "c"} {
		p.write(module+"/app.yaml", mapManifest("shared", ""))
		p.write(module+"/verify.yaml", "apiVersion: verify/v1\n"+rawApp)
	}
	p.hosts("requires: [{path: a}, {path: b}, {path: c}]")
	p.run(0, "run").never("will be left")
	p.wantApplication()
}

func TestAnEqualRunIDOnAnotherMachineIsAnotherRun(t *testing.T) {
	p := newProject(t)
	p.apply(mapManifest("theirs", ""))
	p.write("app.yaml", mapManifest("theirs", "")+mapManifest("app", ""))
	p.deploys(rawApp, graceful)
	p.env = []string{"PATH=" + os.Getenv("PATH"), "VERIFY_RUN_ID=" + p.namespace}
	live := p.start("run").awaits(`\[check\] up`)
	p.startElsewhere("run").exits(3).says("configmap/theirs may be in use by run", "verify clean --run-id "+p.namespace)
	p.startElsewhere("clean").exits(3).says("still running elsewhere").never("removed")

	live.signal(syscall.SIGKILL).exits(-1)
	p.startElsewhere("clean").exits(0).says("removed Job", "removed ConfigMap .*/app", "removed the claim on ConfigMap .*/theirs")
	p.wantApplication("configmap/theirs")
	p.wantField("configmap/theirs", ".metadata.annotations}{.metadata.labels", "")
}
