//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInitWritesAConfigThatPasses(t *testing.T) {
	t.Parallel()
	t.Run("a chart with tests, and its database", func(t *testing.T) {
		p := newProject(t).example("orders")
		p.check(os.Remove(filepath.Join(p.dir, "verify.yaml")))
		p.run(0, "init").says(`(?s)builds   orders from \..*deploys  the chart in charts/db.*deploys  the chart in charts/orders`)
		// The test cluster has no route to the default base image.
		p.replaceIn("verify.yaml", "ko: {main: .}", "ko: {fromImage: scratch}")
		p.run(0, "run", "--exclude", "go-test").says(`passed +orders/`, `passed +orders-answers`)
	})
	t.Run("only a Dockerfile", func(t *testing.T) {
		p := buildProject(t)
		p.write("Dockerfile", "FROM busybox:1.35\nCMD [\"httpd\", \"-f\", \"-p\", \"8080\"]")
		p.run(0, "init").says("starts .* on port 8080")
		p.run(0, "run").says(`passed +\S+-answers`)
	})
	t.Run("a worker", func(t *testing.T) {
		p := buildProject(t)
		p.write("Dockerfile", "FROM busybox:1.35\nCMD [\"sleep\", \"600\"]")
		p.write("worker.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {selector: {matchLabels: {app: w}}, `+
			`template: {metadata: {labels: {app: w}}, spec: {containers: [{name: w, image: "acme/mailer:1"}]}}}}`)
		p.run(0, "init").says("it is a guess that acme/mailer is built from Dockerfile")
		p.run(0, "run").says(`passed +worker-stays-up`)
	})
}
