//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BenchmarkAnAssertionsVerdict is timed from before the write that makes it true until verify has exited.
func BenchmarkAnAssertionsVerdict(b *testing.B) {
	p := newSerialProject(b)
	p.config("verify: [{name: check, assert: [{resource: configmap/lamp, match: {data: {lamp: lit}}}]}]")
	lit := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "lamp"}, Data: map[string]string{"lamp": "lit"}}
	var times []time.Duration
	for range 7 * *benchRounds {
		p.kubectl("delete", "configmap/lamp", "--ignore-not-found")
		p.apply(configMap("lamp", "out"))
		run := p.start().awaits("waiting: ")
		// The write may come at any moment between two reads.
		coolDown(0)
		times = append(times, timed(func() {
			must(p.client.CoreV1().ConfigMaps(p.namespace).Update(p.Context(), lit, metav1.UpdateOptions{}))
			run.exits(0)
		}))
	}
	reportTimes(b, "verdict", times)
}

// BenchmarkChecks times the whole command, on an application that is ready.
func BenchmarkChecks(b *testing.B) {
	p := newSerialProject(b)
	p.write("app.yaml", web("hello", ""))
	p.configures(rawApp)
	p.run(0, "deploy")
	var config strings.Builder
	config.WriteString("verify:\n")
	for i := range 50 {
		fmt.Fprintf(&config, "- {name: http-%d, http: {service: web, expect: {body: hello}}}\n", i)
		fmt.Fprintf(&config, "- {name: assert-%d, assert: [{resource: deployment/web, cel: object.status.readyReplicas > 0}]}\n", i)
	}
	p.config(config.String())
	var times []time.Duration
	for range 3 * *benchRounds {
		coolDown(0)
		times = append(times, timed(func() { p.start().exits(0).says("100 passed") }))
	}
	reportTimes(b, "checks", times)
}
