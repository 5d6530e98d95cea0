//go:build integration && soak

package integration

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	fp "github.com/verify/verify/integration/faultproxy"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

var (
	soakSeed = flag.Uint64("soak.seed", 1, "seeds the Jobs, the stories and the faults")
	soakJobs = flag.Int("soak.jobs", 10_000, "how many Jobs to run, in all lanes together")
)

const soakBatch = 25

// known is a test whose result is known in advance.
type known struct {
	entry   string
	outcome result.Outcome
	code    string
	lines   []string
	// pods is how many pods print the lines.
	pods int
}

func drawKnown(random *rand.Rand, name string) known {
	count := random.IntN(120)
	k := known{outcome: result.Passed, pods: 1}
	for _, number := range numbers(count) {
		k.lines = append(k.lines, number, "same")
	}
	script := fmt.Sprintf("for i in $(seq %d); do echo $i; echo same; usleep %d; done; ", count, random.IntN(3)*15000)
	var extra []string
	switch random.IntN(12) {
	case 0, 1, 2:
		script, k.outcome, k.code = script+fmt.Sprint("exit ", 1+random.IntN(100)), result.Failed, "exit-code"
	case 3:
		script, k.lines = script+"printf unfinished", append(k.lines, "unfinished")
	case 4:
		script, k.lines, k.outcome, k.code = "trap 'exit 0' TERM; echo delete me; sleep 600 & wait", []string{"delete me"}, result.Error, "pod-deleted"
	case 5:
		return known{entry: "- {name: " + name + ", container: {command: [absent]}}\n", outcome: result.Error, code: "command-not-found"}
	case 6:
		return known{entry: "- {name: " + name + ", container: {image: 'busybox:nope'}}\n", outcome: result.Error, code: "image-not-found"}
	case 7:
		extra, k.pods = keys(jobSpec("completionMode: Indexed, completions: 2, parallelism: 2")), 2
	case 8:
		extra = keys("sidecars: [db]", "pod: {containers: [{name: db, image: 'busybox:1.35', command: [sleep, '600']}]}")
	}
	k.entry = entry(name, script, extra...)
	return k
}

// TestSoak runs in this process, unlike the other tests, so that it can count goroutines and weigh the heap.
// Each lane has a seed and a namespace of its own.
func TestSoak(t *testing.T) {
	var projects []*project
	for range *soakLanes {
		projects = append(projects, newSerialProject(t))
	}
	before, began := goleak.IgnoreCurrent(), time.Now()
	var (
		lanes sync.WaitGroup
		taken atomic.Int64
		heap  heapSamples
	)
	for lane, p := range projects {
		lanes.Go(func() {
			seed := *soakSeed + uint64(lane)
			random := rand.New(rand.NewPCG(seed, 0))
			jobs, lines, requests := 0, 0, 0
			for ; taken.Add(soakBatch) <= int64(*soakJobs) && !t.Failed(); jobs += soakBatch {
				batchLines, batchRequests := p.soak(random, jobs)
				lines, requests = lines+batchLines, requests+batchRequests
				heap.sample()
			}
			t.Logf("seed %d: %d Jobs, %d log lines and %d requests in %s", seed, jobs, lines, requests, time.Since(began).Round(time.Second))
		})
	}
	lanes.Wait()
	goleak.VerifyNone(t, before, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"), goleak.IgnoreAnyFunction("golang.org/x/net/http2.(*ClientConn).readLoop"))
	heap.wantFlat(t)
}

// heapSamples are the live heap after each batch.
type heapSamples struct {
	mu    sync.Mutex
	bytes []uint64
}

func (h *heapSamples) sample() {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.bytes = append(h.bytes, stats.HeapAlloc)
}

// wantFlat compares the medians of the quarters, since the other lanes' batches are in each sample.
func (h *heapSamples) wantFlat(t *testing.T) {
	const mostGrowth = 1.25
	var medians []float64
	for quarter := range slices.Chunk(h.bytes, max((len(h.bytes)+3)/4, 1)) {
		medians = append(medians, float64(slices.Sorted(slices.Values(quarter))[len(quarter)/2])/(1<<20))
	}
	t.Logf("the live heap in each quarter of the soak: %.1f MiB", medians)
	if len(medians) > 1 && medians[len(medians)-1] > mostGrowth*medians[0] {
		t.Error("the heap has grown")
	}
}

func (p *project) soak(random *rand.Rand, first int) (lineCount, requests int) {
	wanted, list := map[string]known{}, ""
	for i := range soakBatch {
		name := fmt.Sprint("t", first+i)
		wanted[name] = drawKnown(random, name)
		list += wanted[name].entry
	}
	p.tests(list)
	share := func(share float64, match fp.Match, fault fp.Fault) fp.Fault {
		return fp.On(fp.Share(random.Uint64(), share, match), fault)
	}
	// A proxy keeps every request. With p.through, the test would keep every proxy, and the heap would grow by them.
	proxy := must(fp.Start(p.admin,
		share(0.15, fp.Any, fp.Answer(429, 500, 502, 503, 504)), share(0.05, fp.Any, fp.Reset()),
		share(0.15, fp.Creates, fp.LoseReply(fp.Answer(504))), share(0.1, fp.Deletes, fp.LoseReply(fp.Reset())),
		share(0.2, fp.Watches, fp.Expire()), share(0.1, fp.Watches, fp.Stall()), share(0.7, fp.Watches, fp.CutAfter(1500*time.Millisecond)),
		share(0.3, fp.Follows, fp.CutAfter(300*time.Millisecond)), share(0.2, fp.Logs, fp.CutAtByte(1+random.IntN(3000))),
	))
	defer proxy.Close()
	p.connectAs(clientcmdapi.Cluster{Server: proxy.URL}, clientcmdapi.AuthInfo{})
	var outage sync.WaitGroup
	defer outage.Wait()
	if after := time.Duration(random.IntN(24)) * time.Second; after < 8*time.Second {
		outage.Go(func() {
			kube.Sleep(p.Context(), after)
			proxy.SetDown(true)
			kube.Sleep(p.Context(), 5*time.Second)
			proxy.SetDown(false)
		})
	}

	var mu sync.Mutex
	got := map[string][]string{}
	sink := func(e result.Event) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case e.Kind == result.Log:
			got[e.Task+"#"+e.Instance] = append(got[e.Task+"#"+e.Instance], e.Text)
			lineCount++
			if e.Text == "delete me" {
				outage.Go(func() { p.deletePodOf(e.Task) })
			}
		case e.Kind == result.Warning && strings.Contains(e.Text, "missing lines") && wanted[e.Task].code != "pod-deleted":
			p.Errorf("%s: %s", e.Task, e.Text)
		}
	}
	env := must(engine.NewEnv(engine.EnvOptions{Target: kube.Target{Kubeconfig: p.kubeconfig}, Namespace: p.namespace, Patience: time.Minute}))
	defer env.Close()
	loaded := must(config.Load(p.Context(), config.Options{File: p.dir + "/verify.yaml"}))
	target := must(env.Target(p.Context(), loaded))
	planned := must(plan.New(p.Context(), loaded, target, plan.Settings{}, plan.Request{Tests: plan.Selected{}}))
	run := must(engine.NewSession(env, engine.NoWatcher{}).Run(p.Context(), planned, work.Output{Sink: sink}))
	for _, task := range run.Tasks {
		want, code := wanted[task.Name], ""
		if task.Diagnosis != nil {
			code = task.Diagnosis.Code
		}
		if task.Outcome != want.outcome || code != want.code || task.Flaky || len(task.Leftovers) > 0 {
			p.Errorf("%s: got %+v (%+v), want %s %s", task.Name, task.Verdict, task.Diagnosis, want.outcome, want.code)
		}
		for _, instance := range map[int][]string{0: {""}, 1: {""}, 2: {"0", "1"}}[want.pods] {
			if lines := got[task.Name+"#"+instance]; !slices.Equal(lines, want.lines) {
				p.Errorf("%s: got %d lines, want %d: %.300s", task.Name, len(lines), len(want.lines), strings.Join(lines, " "))
			}
		}
	}
	p.wantNothingLeft()
	// An hour's Events would have the API server take most of the machine from the Jobs.
	if err := p.client.CoreV1().Events(p.namespace).DeleteCollection(p.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}); err != nil {
		p.Error(err)
	}
	return lineCount, proxy.Count(fp.Any)
}

func (p *project) deletePodOf(test string) {
	for _, pod := range p.pods() {
		if strings.HasPrefix(pod.Name, test+"-") {
			if err := p.client.CoreV1().Pods(p.namespace).Delete(p.Context(), pod.Name, metav1.DeleteOptions{}); err != nil {
				p.Error(err)
			}
		}
	}
}
