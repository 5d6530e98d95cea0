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
	t.Run("an image without pytest, whose user has no home", func(t *testing.T) {
		p := buildProject(t)
		p.write("repack.py", movesPytestToAWheel)
		p.write("Dockerfile", `FROM python:3.13-slim
COPY repack.py /
RUN python3 /repack.py
ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels
USER 1000
EXPOSE 8000
CMD ["python3", "-m", "http.server", "8000"]`)
		p.write("tests/test_sum.py", "def test_sum():\n    assert 1 + 1 == 2")
		written := p.run(0, "init")
		p.run(0, "run").says(`passed +pytest`).never("not writable")
		written.says("does not seem to have pytest")
	})
}

// movesPytestToAWheel gives pip a pytest to install, since the test cluster has no route to an index.
const movesPytestToAWheel = `import importlib.metadata, os, subprocess, zipfile
installed = importlib.metadata.distribution("pytest")
os.mkdir("/wheels")
with zipfile.ZipFile(f"/wheels/pytest-{installed.version}-py3-none-any.whl", "w") as wheel:
    for file in installed.files:
        if ".." not in file.parts and file.suffix != ".pyc":
            wheel.write(file.locate(), file)
subprocess.run(["python3", "-m", "pip", "uninstall", "-y", "pytest"], check=True)`
