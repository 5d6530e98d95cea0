//go:build integration

package integration

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/integration/faultproxy"
)

var (
	benchRounds = flag.Int("bench.rounds", 3, "how often each contender is timed")
	skaffold    = flag.String("bench.skaffold", "", "the path of Skaffold's binary; without it, Skaffold is left out")
)

// contender prepares a fresh project, and returns the work to time.
type contender struct {
	name    string
	prepare func(*project) (work func())
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// coolDown lets the node finish tearing that many pods down, and falls out of step with the kubelet's one-second tick.
func coolDown(pods int) {
	time.Sleep(time.Second + time.Duration(pods)*time.Second/6 + rand.N(time.Second))
}

func reportTimes(b *testing.B, name string, times []time.Duration) time.Duration {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times).Seconds(), name+"-s")
	b.Logf("%s: median %.3f s, from %.3f to %.3f", name, median(times).Seconds(), slices.Min(times).Seconds(), slices.Max(times).Seconds())
	return median(times)
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// race times the contenders in turn, so that the machine's moods reach all alike.
func race(b *testing.B, rounds, pods int, contenders ...contender) map[string]time.Duration {
	contenders = slices.DeleteFunc(contenders, func(c contender) bool { return isLeftOut(c.name) })
	times := map[string][]time.Duration{}
	for range rounds {
		for _, c := range contenders {
			p := newSerialProject(b)
			p.limit = 10 * patience
			work := c.prepare(p)
			times[c.name] = append(times[c.name], timed(work))
			p.deleteAllPods()
			coolDown(pods)
		}
	}
	medians := map[string]time.Duration{}
	for _, c := range contenders {
		medians[c.name] = reportTimes(b, c.name, times[c.name])
	}
	return medians
}

// deleteAllPods keeps what one contender leaves from slowing the next.
func (p *project) deleteAllPods() {
	now := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	p.check(p.client.BatchV1().Jobs(p.namespace).DeleteCollection(p.Context(), now, metav1.ListOptions{}))
	p.await("the pods to go", func() bool {
		p.check(p.client.CoreV1().Pods(p.namespace).DeleteCollection(p.Context(), now, metav1.ListOptions{}))
		return len(must(p.client.CoreV1().Pods(p.namespace).List(p.Context(), metav1.ListOptions{})).Items) == 0
	})
}

func trivialJobs(count int) []batchv1.Job {
	jobs := make([]batchv1.Job, count)
	for i := range jobs {
		jobs[i].APIVersion, jobs[i].Kind, jobs[i].Name, jobs[i].Spec.BackoffLimit = "batch/v1", "Job", fmt.Sprint("t", i), new(int32(0))
		jobs[i].Spec.Template.Spec = corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "t", Image: "busybox:1.35", Command: []string{"sh", "-c", "true"}}},
		}
	}
	return jobs
}

// trivialTests writes the same as a config that Skaffold reads too.
func (p *project) trivialTests(count int) {
	var config strings.Builder
	config.WriteString("apiVersion: skaffold/v4beta13\nkind: Config\nverify:\n")
	for i := range count {
		fmt.Fprintf(&config, "- {name: t%d, container: {name: t%[1]d, image: 'busybox:1.35', command: [sh, -c, 'true']}, executionMode: {kubernetesCluster: {}}}\n", i)
	}
	p.write("skaffold.yaml", config.String())
}

// floor creates the Jobs at once, and returns when the API server has reported every exit.
func (p *project) floor(count int) {
	var creating sync.WaitGroup
	defer creating.Wait()
	p.awaitExits(count, func() {
		for _, job := range trivialJobs(count) {
			creating.Go(func() { must(p.client.BatchV1().Jobs(p.namespace).Create(p.Context(), &job, metav1.CreateOptions{})) })
		}
	})
}

// awaitExits returns the time from the first pod's appearance to the last exit.
func (p *project) awaitExits(count int, begin func()) time.Duration {
	ctx, cancel := context.WithCancel(p.Context())
	defer cancel()
	changes := must(p.client.CoreV1().Pods(p.namespace).Watch(ctx, metav1.ListOptions{})).ResultChan()
	begin()
	var first time.Time
	for ended := map[string]bool{}; len(ended) < count; {
		pod, ok := (<-changes).Object.(*corev1.Pod)
		if first = cmp.Or(first, time.Now()); !ok {
			p.Fatal("the watch has ended")
		}
		if statuses := pod.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].State.Terminated != nil {
			ended[pod.Name] = true
		}
	}
	return time.Since(first)
}

// skaffold runs its commands in turn, with the update check and metrics off.
func (p *project) skaffold(commands ...string) {
	p.write(".skaffold/config", "global: {update-check: false, collect-metrics: false, survey: {disable-prompt: true}}")
	for _, command := range commands {
		p.shell(p.dir, *skaffold+" "+command+" -n "+p.namespace, append([]string{"HOME=" + p.dir, "SKAFFOLD_UPDATE_CHECK=false"}, p.env...)...)
	}
}

func verifyOn(count int) contender {
	return contender{"verify", func(p *project) func() { p.trivialTests(count); return func() { p.start().exits(0) } }}
}

func floorOf(count int) contender {
	return contender{"floor", func(p *project) func() { return func() { p.floor(count) } }}
}

func BenchmarkWholeRuns(b *testing.B) {
	for _, count := range []int{1, 10, 50} {
		b.Run(fmt.Sprint("jobs=", count), func(b *testing.B) {
			script := contender{"kubectl", func(p *project) func() {
				list := batchv1.JobList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, Items: trivialJobs(count)}
				p.write("jobs.json", string(must(json.Marshal(list))))
				return func() {
					p.shell(p.dir, `k="kubectl -n $NS"; $k create -f jobs.json; $k wait --for=condition=complete -f jobs.json --timeout=300s
						$k logs -l job-name; $k delete -f jobs.json`, "NS="+p.namespace)
				}
			}}
			peer := contender{"skaffold", func(p *project) func() { p.trivialTests(count); return func() { p.skaffold("verify") } }}
			// The kubelet's tick weighs most on the shortest runs.
			rounds := *benchRounds * map[int]int{1: 3, 10: 2, 50: 1}[count]
			medians := race(b, rounds|1, count, floorOf(count), script, peer, verifyOn(count))
			b.ReportMetric(1.15*medians["floor"].Seconds()+0.3, "target-s")
		})
	}
}

// BenchmarkSlowAPI has both go through the proxy. It compares the time outside the pod's own life, which varies far more than the difference.
func BenchmarkSlowAPI(b *testing.B) {
	own := map[time.Duration][]time.Duration{}
	for range *benchRounds*3 | 1 {
		for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
			p := newSerialProject(b)
			p.through(func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { time.Sleep(delay); next.ServeHTTP(w, r) })
			})
			p.trivialTests(1)
			var life time.Duration
			took := timed(func() {
				var run *process
				life = p.awaitExits(1, func() { run = p.start() })
				run.exits(0)
			})
			own[delay] = append(own[delay], took-life)
			coolDown(1)
		}
	}
	b.ReportMetric((reportTimes(b, "delayed", own[50*time.Millisecond]) - reportTimes(b, "direct", own[0])).Seconds(), "more-s")
}

func BenchmarkScale(b *testing.B) {
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint("tests=", count), func(b *testing.B) {
			p := newSerialProject(b)
			p.limit = 10 * patience
			p.trivialTests(count)
			var watches, streams faultproxy.Gauge
			proxy := p.through(faultproxy.On(faultproxy.Watches, watches.Fault), faultproxy.On(faultproxy.Logs, streams.Fault))
			peak := 0
			took := timed(func() {
				run := p.start()
				for ; !run.hasEnded(); time.Sleep(100 * time.Millisecond) {
					peak = max(peak, run.status("VmHWM"))
				}
				run.finishes(0)
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took.Seconds()/float64(count), "s/test")
			b.ReportMetric(float64(peak)*1024/1e6, "MB")
			b.ReportMetric(float64(proxy.Count(faultproxy.Any))/float64(count), "requests/test")
			b.ReportMetric(float64(watches.Most()), "watches")
			b.ReportMetric(float64(streams.Most()), "log-streams")
			coolDown(min(count, 100))
		})
	}
}

func BenchmarkWithoutACluster(b *testing.B) {
	measure := func(name string, runs int, prepare func(*project), args ...string) {
		b.Run(name, func(b *testing.B) {
			p := newSerialProject(b)
			prepare(p)
			times := make([]time.Duration, runs)
			for i := range times {
				times[i] = timed(func() { p.start(args...).exits(0) })
			}
			reportTimes(b, "verify", times)
		})
	}
	measure("help", 51, func(*project) {}, "--help")
	measure("lint", 51, func(p *project) { p.check(os.CopyFS(p.dir, os.DirFS("../examples/shop"))) }, "lint")
	for _, count := range []int{1250, 2500, 5000, 10000} {
		measure(fmt.Sprint("plan=", count), 5, func(p *project) { p.trivialTests(count) }, "lint")
	}
	for _, count := range []int{1000, 5000} {
		measure(fmt.Sprint("host=", count), 3, func(p *project) { p.hostTests(count) }, "--report-dir=out")
	}
}
