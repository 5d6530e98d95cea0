//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/verify/verify/pkg/result"
)

// shopForBoth is the example as Skaffold can take it: with a base image, and without the test on the host.
const shopForBoth = `
apiVersion: skaffold/v4beta13
kind: Config
build:
  artifacts: [{image: shop, ko: {fromImage: "localhost:5000/library/busybox:1.35", main: .}}]
manifests: {rawYaml: [k8s/*.yaml]}
verify:
  - name: in-cluster
    executionMode: {kubernetesCluster: {}}
    container:
      name: in-cluster
      image: busybox:1.35
      command:
        - sh
        - -c
        - |
          asks() { timeout 1 wget -qO- "http://shop/$1" | grep -x "$2"; }
          for try in 1 2 3 4 5; do asks price/tea 3.50 && asks edition "0 in $NAMESPACE" && exit; sleep 1; done
          exit 1
`

// shop is a copy of the example whose program no cache has seen. Go's library is compiled already.
// Its test passes only on this copy's program.
func (p *project) shop() {
	p.withBuildTools()
	p.env = append(p.env, "SKAFFOLD_DEFAULT_REPO=localhost:5000/"+p.namespace, "GOFLAGS=-buildvcs=false")
	p.check(os.CopyFS(p.dir, os.DirFS("../examples/shop")))
	p.check(os.Remove(p.dir + "/verify.yaml"))
	p.write("skaffold.yaml", shopForBoth)
	p.write("edition.go", shopEdition(0))
}

// addParts notes where the time of the last run went.
func (p *project) addParts(contender string, parts map[string][]time.Duration) {
	add := func(part string, took time.Duration) {
		name := contender + "/" + part
		parts[name] = append(parts[name], took)
	}
	var lastEnd time.Time
	for line := range strings.Lines(p.read("events")) {
		var event result.Event
		if p.check(json.Unmarshal([]byte(line), &event)); event.Kind == result.TaskEnded {
			add(event.Task, event.Result.Duration)
			lastEnd = event.Time
		} else if event.Kind == result.RunEnded {
			add("undeploy", event.Time.Sub(lastEnd))
		}
	}
}

func BenchmarkPipeline(b *testing.B) {
	for _, state := range []string{"cold", "unchanged"} {
		b.Run(state, func(b *testing.B) {
			runs := func(name string, work func(*project)) contender {
				return contender{name, func(p *project) func() {
					if p.shop(); state == "unchanged" {
						work(p)
						p.deleteAllPods()
						coolDown(3)
					}
					return func() { work(p) }
				}}
			}
			parts := map[string][]time.Duration{}
			runsVerify := func(name string, args ...string) contender {
				return runs(name, func(p *project) {
					// The run that fills the caches is not timed, and leaves its events behind.
					isTimed := state == "cold" || p.has("events")
					p.start(append(args, "--event-log-file=events")...).exits(0)
					if isTimed {
						p.addParts(name, parts)
					}
				})
			}
			medians := race(b, *benchRounds, 3,
				runsVerify("verify", "run"),
				runsVerify("warm", "run", "--warm"),
				runs("skaffold", func(p *project) {
					p.skaffold("build --file-output built.json", "deploy -a built.json", "verify -a built.json", "delete")
				}))
			for _, part := range slices.Sorted(maps.Keys(parts)) {
				reportTimes(b, part, parts[part])
			}
			if peer, hasRun := medians["skaffold"]; hasRun {
				b.ReportMetric(peer.Seconds()/2, "target-s")
			}
		})
	}
}

// BenchmarkIdleDev has the loop watch 20,000 files, of which none changes.
func BenchmarkIdleDev(b *testing.B) {
	p := newSerialProject(b)
	p.shop()
	for i := range 20_000 {
		p.write(fmt.Sprintf("many/%d/%d", i/20, i), "")
	}
	p.write("skaffold.yaml", shopForBoth+`
  - {name: watcher, watch: [many], host: {command: ["true"]}}`)
	l := p.dev()
	l.until("round 1: 2 passed")
	defer func() { l.press("q"); l.exits(0) }()

	coolDown(10)
	before := l.cpuTicks()
	time.Sleep(30 * time.Second)
	b.ReportMetric(float64(l.cpuTicks()-before)*10, "idle-cpu-ms/30s")
}

// cpuTicks is the process's time on a CPU, in Linux's hundredths of a second.
func (r *process) cpuTicks() int {
	var user, system int
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", r.cmd.Process.Pid)))))
	must(fmt.Sscan(fields[13]+" "+fields[14], &user, &system))
	return user + system
}
