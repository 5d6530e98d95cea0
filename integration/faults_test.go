//go:build integration

package integration

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	fp "github.com/verify/verify/integration/faultproxy"
)

func TestFlakyAPI(t *testing.T) {
	p := newProject(t)
	p.tests(entry("a", "echo 1") + entry("b", "echo 2") + entry("c", "echo 3; exit 1") + entry("d", "sleep 2; echo 4"))
	p.through(fp.On(fp.Share(1, 0.25, fp.Any), fp.Answer(429, 500, 502, 503, 504)), fp.On(fp.Share(2, 0.1, fp.Any), fp.Reset()))
	p.run(1).prints("a", "1").prints("b", "2").prints("c", "3").prints("d", "4").says("3 passed, 1 failed")
}

func TestLostCreateReplyMakesOneJob(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fp.Fault{"504": fp.Answer(504), "reset": fp.Reset()} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.script("echo once")
			// With a quota of one, the repeat is refused as over quota, not as a duplicate.
			if name == "reset" {
				p.quota("count/jobs.batch: '1'")
			}
			p.through(fp.On(fp.First(1, fp.Creates), fp.LoseReply(fault)), fp.On(fp.First(3, fp.Watches), fp.Stall()))
			p.run(0).prints("check", "once")
			if created := p.events("SuccessfulCreate"); len(created) != 1 {
				t.Errorf("%d pods were created", len(created))
			}
		})
	}
}

func TestCreateThatNeverRepliesIsStillCleanedUp(t *testing.T) {
	p := newProject(t)
	p.script("sleep 600", "timeout: 20")
	p.through(fp.On(fp.Creates, fp.LoseReply(fp.Answer(504))), fp.On(fp.Watches, fp.Stall()))
	p.run(3, "--patience=1s").diagnoses("error", "server-unavailable").says("injected 504")
}

func TestLostDeleteReply(t *testing.T) {
	p := newProject(t)
	p.script("true")
	p.through(fp.On(fp.First(3, fp.Deletes), fp.LoseReply(fp.Reset())))
	p.run(0)
}

func TestBrokenWatchesAreNeverAVerdict(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fp.Fault{
		"cut": fp.CutAfter(1200 * time.Millisecond), "cut at once": fp.CutAtByte(0), "expired": fp.Expire(),
		"reset": fp.Reset(), "forbidden": fp.Answer(403), "stalled": fp.Stall(),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.tests(entry("bad", "sleep 3; echo late; exit 1") + entry("good", "sleep 3"))
			p.through(fp.On(fp.Watches, fault))
			p.run(1).prints("bad", "late").says("1 passed, 1 failed")
		})
	}
}

func TestWatchesAreShared(t *testing.T) {
	p := newProject(t)
	var list string
	for i := range 8 {
		list += entry(fmt.Sprint("t", i), "true")
	}
	p.tests(list)
	var open fp.Gauge
	p.through(fp.On(fp.Watches, open.Fault))
	p.run(0)
	// A watch that is being renewed may count twice for a moment.
	if most := open.Most(); most < 3 || most > 6 {
		t.Errorf("%d watches were open at once, want one each for Jobs, pods and Events", most)
	}
}

func TestPermanentErrorsAreNotRetried(t *testing.T) {
	p := newProject(t)
	p.script("true")
	proxy := p.through(fp.On(fp.Creates, fp.Answer(http.StatusUnprocessableEntity)))
	p.run(3).diagnoses("error", "request-refused").says("injected 422")
	if n := proxy.Count(fp.Creates); n != 1 {
		t.Errorf("the create was sent %d times", n)
	}
}

func TestOutageIsRiddenOut(t *testing.T) {
	p := newProject(t)
	p.script("echo before; sleep 2; echo during; exit 1")
	proxy := p.through()
	r := p.start().awaits(`\[check\] before`)
	proxy.SetDown(true)
	r.awaits("waiting: .*API server is unreachable")
	p.await("the pod to end", func() bool { return p.pods()[0].Status.Phase == "Failed" })
	proxy.SetDown(false)
	r.finishes(1).prints("check", "before", "during")
}

func TestPassWithinTheTimeoutStandsAfterAnOutage(t *testing.T) {
	p := newProject(t)
	p.script("echo before; sleep 1", "timeout: 20")
	proxy := p.through()
	r := p.start().awaits(`\[check\] before`)
	proxy.SetDown(true)
	created := p.pods()[0].CreationTimestamp.Time
	p.await("the timeout to pass", func() bool { return time.Since(created) > 22*time.Second })
	proxy.SetDown(false)
	r.finishes(0)
}

func TestEndlessOutageIsAnErrorWithALeftover(t *testing.T) {
	p := newProject(t)
	p.script("echo before; sleep 2")
	proxy := p.through()
	r := p.start("--patience=2s").awaits(`\[check\] before`)
	proxy.SetDown(true)
	r.exits(3).diagnoses("error", "server-unreachable").says("CLEAN-UP FAILED", "may be missing lines")
}

func TestAnOverrunUnseenIsStillATimeout(t *testing.T) {
	p := newProject(t)
	p.script("echo before; sleep 12", "timeout: 10")
	proxy := p.through()
	r := p.start().awaits(`\[check\] before`)
	proxy.SetDown(true)
	p.await("the pod to end", func() bool { return p.pods()[0].Status.Phase == "Succeeded" })
	proxy.SetDown(false)
	r.finishes(1).diagnoses("failed", "timeout")
}

func TestASlowCreateReplyDoesNotExtendTheTimeout(t *testing.T) {
	p := newProject(t)
	p.script("sleep 4", "timeout: 3")
	ended := make(chan struct{})
	p.through(fp.On(fp.First(1, fp.Creates), fp.LoseReply(fp.Instead(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-ended:
		case <-t.Context().Done():
		}
		w.WriteHeader(http.StatusGatewayTimeout)
	}))))
	r := p.start()
	p.await("the pod to end", func() bool {
		pods := p.pods()
		return r.hasEnded() || len(pods) == 1 && pods[0].Status.Phase == "Succeeded"
	})
	close(ended)
	r.finishes(1).diagnoses("failed", "timeout")
}

func TestAnUnansweredCreateIsAnnounced(t *testing.T) {
	p := newProject(t)
	p.script("true")
	p.through(fp.On(fp.First(1, fp.Creates), fp.Instead(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})))
	p.run(0).says("waiting: cannot create the Job", "was never answered, so it may yet appear")
}

func TestListsGoOnWhileAWatchMustWait(t *testing.T) {
	p := newProject(t)
	p.script("sleep 2")
	proxy := p.through(fp.On(fp.Watches, fp.Instead(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})))
	p.run(0)
	if n := proxy.Count(fp.Watches); n != 3 {
		t.Errorf("%d watches were asked for, want one of each kind", n)
	}
}
