package skaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	theirconfig "github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/config"
	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/parser"
	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/schema/latest"
	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/schema/validation"
	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/pkg/config"
)

// digest is what both parsers must agree on, a line for each thing.
type digest struct{ Stages, Tests, Actions []string }

func add(lines *[]string, parts ...any) {
	*lines = append(*lines, fmt.Sprintf("%q", strings.Fields(fmt.Sprintln(parts...))))
}

// brokenArtifactGraph finds what we refuse on loading and Skaffold only in its validation. The
// rest of that validation needs defaults, which the comparison leaves out.
func brokenArtifactGraph(set parser.SkaffoldConfigSet) error {
	for _, found := range validation.ProcessToErrorWithLocation(set, validation.Options{}) {
		if text := found.Error.Error(); strings.Contains(text, "cycle detected") || strings.Contains(text, "unknown build dependency") {
			return found.Error
		}
	}
	return nil
}

func theirDigest(t *testing.T, file string, profiles []string) (digest, error) {
	set, err := parser.GetConfigSet(t.Context(), theirconfig.SkaffoldOptions{
		ConfigurationFile: file, Command: "verify", KubeContext: "none", Profiles: profiles, ProfileAutoActivation: true, PropagateProfiles: true,
		MakePathsAbsolute: new(false), SkipConfigDefaults: true,
	})
	if err == nil {
		err = brokenArtifactGraph(set)
	}
	var d digest
	container := func(c latest.VerifyContainer) string {
		var env []string
		for _, variable := range c.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		return fmt.Sprint(c.Name, " ", c.Image, c.Command, c.Args, env)
	}
	mode := func(m latest.VerifyExecutionModeType) string {
		if cluster := m.KubernetesClusterExecutionMode; cluster != nil {
			return "cluster " + cluster.JobManifestPath + " " + squeeze(cluster.Overrides)
		}
		return fmt.Sprint("local ", m.LocalExecutionMode != nil && m.LocalExecutionMode.UseLocalImages)
	}
	for _, c := range set {
		add(&d.Stages, "config", c.Metadata.Name, c.Deploy.KubeContext, ptr.Deref(ptr.Deref(c.Deploy.KubectlDeploy, latest.KubectlDeploy{}).DefaultNamespace, ""))
		for _, a := range c.Build.Artifacts {
			add(&d.Stages, "artifact", a.ImageName, a.Workspace, a.DockerArtifact != nil, a.KoArtifact != nil, a.CustomArtifact != nil,
				a.BazelArtifact != nil, a.JibArtifact != nil, a.KanikoArtifact != nil, a.BuildpackArtifact != nil)
		}
		add(&d.Stages, "manifests", c.Render.RawK8s, ptr.Deref(c.Render.Kustomize, latest.Kustomize{}).Paths)
		for _, releases := range [][]latest.HelmRelease{ptr.Deref(c.Render.Helm, latest.Helm{}).Releases, ptr.Deref(c.Deploy.LegacyHelmDeploy, latest.LegacyHelmDeploy{}).Releases} {
			for _, r := range releases {
				if line := fmt.Sprint("release ", r.Name, " ", r.Namespace, " ", r.ChartPath, " ", r.RemoteChart); !slices.Contains(d.Stages, line) {
					d.Stages = append(d.Stages, line)
				}
			}
		}
		for _, test := range c.Verify {
			add(&d.Tests, test.Name, ptr.Deref(test.Config.Timeout, 0), mode(test.ExecutionMode.VerifyExecutionModeType), container(test.Container))
		}
		for _, action := range c.CustomActions {
			add(&d.Actions, action.Name, ptr.Deref(action.Config.Timeout, 0), ptr.Deref(action.Config.IsFailFast, true), mode(action.ExecutionModeConfig.VerifyExecutionModeType))
			for _, each := range action.Containers {
				add(&d.Actions, container(each))
			}
		}
	}
	return d, err
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func ourDigest(p *config.Pipeline) digest {
	var d digest
	container := func(c corev1.Container) string {
		var env []string
		for _, variable := range c.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		return fmt.Sprint(c.Name, " ", c.Image, c.Command, c.Args, env)
	}
	mode := func(m config.ExecutionMode) string {
		if cluster := m.KubernetesCluster; cluster != nil {
			return "cluster " + cluster.JobManifestPath + " " + squeeze(string(cluster.Overrides))
		}
		return fmt.Sprint("local ", m.Local != nil && m.Local.UseLocalImages)
	}
	seconds := func(d config.Duration) int { return int(time.Duration(d).Seconds()) }
	for _, m := range p.Modules {
		add(&d.Stages, "config", m.Name, m.Deploy.KubeContext, ptr.Deref(m.Deploy.Kubectl, config.Kubectl{}).DefaultNamespace)
		for _, a := range m.Build.Artifacts {
			add(&d.Stages, "artifact", a.Image, a.Context, a.Docker != nil, a.Ko != nil, a.Custom != nil, a.Bazel != nil, a.Jib != nil, a.Kaniko != nil, a.Buildpacks != nil)
		}
		add(&d.Stages, "manifests", m.Manifests.RawYAML, ptr.Deref(m.Manifests.Kustomize, config.Kustomize{}).Paths)
		for _, helm := range []*config.Helm{m.Manifests.Helm, m.Deploy.Helm} {
			for _, r := range cmp.Or(helm, &config.Helm{}).Releases {
				if line := fmt.Sprint("release ", r.Name, " ", r.Namespace, " ", r.ChartPath, " ", r.RemoteChart); !slices.Contains(d.Stages, line) {
					d.Stages = append(d.Stages, line)
				}
			}
		}
	}
	for _, test := range p.Tests {
		add(&d.Tests, test.Name, seconds(test.Timeout), mode(test.ExecutionMode), container(test.Container.Value))
	}
	for _, action := range p.Actions {
		add(&d.Actions, action.Name, seconds(action.Timeout), ptr.Deref(action.FailFast, true), mode(action.ExecutionMode))
		for _, each := range action.Containers {
			add(&d.Actions, container(each.Value))
		}
	}
	return d
}

func skaffoldSource(t *testing.T) string {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/GoogleContainerTools/skaffold/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// remote matches configs that require others from the network, which no test may reach.
var remote = regexp.MustCompile(`(?m)^[\s-]*(git|googleCloudStorage|googleCloudBuildRepoV2):`)

// The files are read where Go has downloaded them. Those under examples/ hold no tests or
// actions, so the ones under integration/ are compared as well.
func TestBothParsersAgree(t *testing.T) {
	source := skaffoldSource(t)
	var compared, tests, actions int
	for _, folder := range []string{"examples", "integration"} {
		err := filepath.WalkDir(filepath.Join(source, folder), func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Name() != "skaffold.yaml" {
				return err
			}
			t.Run(strings.TrimPrefix(filepath.Dir(file), source+"/"), func(t *testing.T) {
				if text, err := os.ReadFile(file); err == nil && remote.Match(text) {
					if _, err := config.Load(t.Context(), config.Options{File: file, Sync: config.SyncNever, CacheDir: t.TempDir()}); err == nil ||
						!regexp.MustCompile(`not cached|Google Cloud`).MatchString(err.Error()) {
						t.Errorf("got %v, want only its requirement to be missing", err)
					}
					return
				}
				for _, d := range compareUnderEachProfile(t, file, folder == "examples") {
					compared, tests, actions = compared+1, tests+len(d.Tests), actions+len(d.Actions)
				}
			})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if t.Logf("%d loads agree, with %d tests and %d lines of actions", compared, tests, actions); compared < 150 || tests < 20 || actions < 20 {
		t.Error("too little was compared")
	}
}

func compareUnderEachProfile(t *testing.T, file string, mustLoad bool) (agreed []digest) {
	for choices := [][]string{nil}; len(choices) > 0; choices = choices[1:] {
		want, theirErr := theirDigest(t, file, choices[0])
		loaded, err := config.Load(t.Context(), config.Options{File: file, Command: "verify", KubeContext: "none", Profiles: choices[0]})
		switch {
		case theirErr != nil && err != nil && strings.Contains(theirErr.Error(), "could not find") && strings.Contains(err.Error(), "no such file"):
			t.Log("what it requires is a Go module of its own, and so is not in the download")
		case theirErr != nil && !mustLoad:
			t.Logf("profiles %v: Skaffold refuses it: %v", choices[0], theirErr)
		case theirErr != nil || err != nil:
			t.Errorf("profiles %v: Skaffold says %v, and we say %v", choices[0], theirErr, err)
		default:
			if diff := gocmp.Diff(want, ourDigest(loaded)); diff != "" {
				t.Errorf("profiles %v (-Skaffold +we):\n%s", choices[0], diff)
			}
			agreed = append(agreed, want)
		}
		if choices[0] == nil && err == nil {
			for _, name := range loaded.Profiles {
				choices = append(choices, []string{name})
			}
		}
	}
	return agreed
}

func TestOurExampleIsASkaffoldConfig(t *testing.T) {
	if agreed := compareUnderEachProfile(t, "../../examples/job-manifest/skaffold.yaml", true); len(agreed) != 1 {
		t.Errorf("%d loads agree", len(agreed))
	}
}
