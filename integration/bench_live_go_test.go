//go:build integration

package integration

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

const liveShopConfig = `
apiVersion: verify/v1
build: {artifacts: [{image: shop, ko: {fromImage: scratch}}]}
manifests: {rawYaml: [k8s/*.yaml]}
verify:
  - {name: script, in: cluster, files: {/run.sh: run.sh}, container: {image: "busybox:1.35", command: [sh, -e, /run.sh]}}
`

const liveShopScript = `wget -qO- http://shop/price/tea | grep -x 3.50
echo "editions: app $(wget -qO- http://shop/edition | cut -d' ' -f1), tests %d."
`

// shopEdition is one more file of the shop. It names the namespace, so no cache has seen its program.
func shopEdition(edition int) string {
	return fmt.Sprintf(`package main

import "net/http"

func init() {
	http.HandleFunc("GET /edition", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("%d in $NAMESPACE")) })
}
`, edition)
}

func numberedShop(b *testing.B) *project {
	p := newSerialProject(b).withBuildTools()
	p.env = append(p.env, "GOFLAGS=-buildvcs=false")
	p.check(os.CopyFS(p.dir, os.DirFS("../examples/shop")))
	p.write("verify.yaml", liveShopConfig)
	p.write("edition.go", shopEdition(0))
	p.write("run.sh", fmt.Sprintf(liveShopScript, 0))
	return p
}

// timeCompile builds that edition of the shop, and nothing else.
func (p *project) timeCompile(edition int) time.Duration {
	p.write("edition.go", shopEdition(edition))
	took := timed(func() { p.shell(p.dir, "go build -trimpath -o shop .", append(p.env, "CGO_ENABLED=0")...) })
	if !strings.Contains(p.read("shop"), fmt.Sprint(edition, " in ", p.namespace)) {
		p.Fatalf("the program lacks edition %d", edition)
	}
	coolDownBriefly()
	return took
}

// BenchmarkLiveGo times the loop from save to verdict on the shop, which ko builds on scratch.
func BenchmarkLiveGo(b *testing.B) {
	compiler := numberedShop(b)
	compiler.timeCompile(0)
	loops := []*liveLoop{liveDev(numberedShop(b), "dev")}
	if !isLeftOut("rebuild") {
		loops = append(loops, liveDev(numberedShop(b), "rebuild", "--sync=false"))
	}
	for _, loop := range loops {
		loop.pause()
	}

	var times liveTimes
	for edition := 1; edition <= *benchEdits; edition++ {
		times.add("source", "compile", compiler.timeCompile(edition))
		for _, loop := range loops {
			loop.editions.app = edition
			times.add("source", loop.name, loop.timePass("edition.go", shopEdition(edition)))
		}
		dev := loops[0]
		dev.editions.tests = edition
		times.add("script", dev.name, dev.timePass("run.sh", fmt.Sprintf(liveShopScript, edition)))
	}
	times.report(b)
	times.reportTarget(b, "source/dev", "source/compile", 500*time.Millisecond)
}
