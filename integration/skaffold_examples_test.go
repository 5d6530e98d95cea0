//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// excusedExamples are those of Skaffold's that cannot be linted and rendered here, with the reason.
var excusedExamples = map[string]string{
	"docker-deploy":                     "it uses the Docker deployer",
	"react-reload-docker":               "it uses the Docker deployer",
	"helm-remote-repo":                  "it needs the network",
	"remote-multi-config-microservices": "it needs the network",
	"getting-started-kustomize":         isCutShort,
	"grpc-e2e-tests":                    isCutShort,
	"microservices":                     isCutShort,
	"multi-config-microservices":        isCutShort,
	"multiple-renderers":                isCutShort,
	"profile-patches":                   isCutShort,
	"profiles":                          isCutShort,
	"simple-artifact-dependency":        isCutShort,
}

const isCutShort = "some of its folders are Go modules of their own, and so are not in the download"

// The examples are read where Go has downloaded Skaffold's module.
func TestSkaffoldsExamplesLintAndRender(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = append(p.env, "PATH="+filepath.Join(os.Getenv("VERIFY_TEST_TOOLS"), "helm4", "bin"))
	locate := exec.CommandContext(t.Context(), "go", "-C", "skaffold", "list", "-m", "-f", "{{.Dir}}", "github.com/GoogleContainerTools/skaffold/v2")
	module := strings.TrimSpace(string(must(locate.Output())))

	tried := 0
	for _, config := range must(filepath.Glob(filepath.Join(module, "examples", "*", "skaffold.yaml"))) {
		name := filepath.Base(filepath.Dir(config))
		if reason, isExcused := excusedExamples[name]; isExcused {
			t.Logf("%s is left out: %s", name, reason)
			continue
		}
		p.dir = t.TempDir()
		p.check(os.CopyFS(p.dir, os.DirFS(filepath.Dir(config))))
		linted := p.start("lint").exits(0)
		if strings.Contains(linted.all(), "cannot do") {
			t.Errorf("%s needs what is refused:\n%s", name, linted.all())
		}
		rendered := p.start("render").exits(0)
		if !strings.Contains(rendered.stdout.String(), "\nkind: ") {
			t.Errorf("%s renders to nothing", name)
		}
		tried++
	}
	if tried < 15 {
		t.Errorf("only %d examples were tried", tried)
	}
}
