package config

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// brief reads like "name:image" for each test.
func brief(p *Pipeline) string {
	var parts []string
	for _, test := range p.Tests {
		parts = append(parts, test.Name+":"+test.Container.Value.Image)
	}
	return strings.Join(parts, " ")
}

func TestVersions(t *testing.T) {
	for version, want := range map[string]string{
		"skaffold/v0": "unknown apiVersion", "verify/v2": "unknown apiVersion", "''": "no apiVersion",
		"v1\nkind: Pod": "this is a Pod, not a config",
	} {
		_, err := files{"verify.yaml": "apiVersion: " + version}.load(t, Options{})
		wantError(t, err, "verify.yaml:1:1: ", want)
	}
	newer := files{"skaffold.yaml": "apiVersion: skaffold/v4beta99\nverify: [{name: a, container: {image: i}, novelty: 1}]"}.mustLoad(t, Options{})
	if got := strings.Join(newer.Warnings, "\n"); brief(newer) != "a:i" || !strings.Contains(got, "is newer than") || !strings.Contains(got, `2:43: unknown key "novelty"`) {
		t.Errorf("got %s, and warnings %s", brief(newer), got)
	}
}

func TestLegacyConfigsArePatchedInTheirOwnShape(t *testing.T) {
	m := files{"skaffold.yaml": `
		apiVersion: skaffold/v2beta29
		deploy:
		  kubectl: {manifests: [a.yaml]}
		  kustomize: {paths: [k], defaultNamespace: ns}
		profiles: [{name: p, patches: [{op: add, path: /deploy/kubectl/manifests/-, value: b.yaml}]}]
	`}.mustLoad(t, Options{Profiles: []string{"p"}}).Modules[0]
	equal(t, "stages", fmt.Sprint(m.Manifests.RawYAML, m.Manifests.Kustomize.Paths, m.Deploy.Kubectl.DefaultNamespace), "[a.yaml b.yaml] [k]ns")
}

func TestProfiles(t *testing.T) {
	project := files{"skaffold.yaml": `
		apiVersion: skaffold/v4beta13
		verify: [{name: a, container: {image: base}}]
		profiles:
		  - {name: whole, verify: [{name: b, container: {image: whole}}]}
		  - {name: patch, patches: [{path: /verify/0/container/image, value: patched}]}
		  - {name: more, patches: [{op: copy, from: /verify/0, path: /verify/-}, {path: /verify/1/name, value: c}, {op: remove, path: /verify/name=a}]}
		  - {name: ci, activation: [{env: CI=true|1, command: verify}], patches: [{path: /verify/0/container/image, value: ci}]}
		  - {name: remote, activation: [{kubeContext: "!^kind-"}, {env: HOME=}], requiresAllActivations: true, patches: [{path: /verify/0/name, value: r}]}
		  - {name: broken, patches: [{path: /verify/0/contaner/image, value: x}]}
		  - {name: typo, patches: [{op: add, path: /verify/0/timout, value: 3}]}
		  - {name: away, activation: [{kubeContext: home}], deploy: {kubeContext: elsewhere}}
	`}
	ci := map[string]string{"CI": "1", "HOME": "/"}
	for want, options := range map[string]Options{
		"a:base":    {Env: ci, Command: "exec"},
		"b:patched": {Env: ci, Profiles: []string{"whole", "patch"}},
		"b:whole":   {Env: ci, Profiles: []string{"patch", "whole"}},
		"c:base":    {Env: ci, Command: "verify", Profiles: []string{"-ci", "more"}},
		"a:ci":      {Env: ci, Command: "verify"},
		"a:patched": {KubeContext: "kind-x", Profiles: []string{"patch"}},
		"r:base":    {CurrentContext: func() string { return "prod" }},
		"c:patched": {Env: ci, Command: "verify", NoAutoActivation: true, Profiles: []string{"more", "patch"}},
	} {
		equal(t, "tests", brief(project.mustLoad(t, options)), want)
	}
	_, err := project.load(t, Options{Env: ci, Profiles: []string{"broken", "typo", "patche"}, CurrentContext: func() string { return "home" }})
	wantError(t, err, `9:31: profile "broken" cannot be applied: /verify/0/contaner/image: there is no key "contaner"; did you mean "container"?`,
		`10:69: unknown key "timout"`, `no profile "patche"; did you mean "patch"?`, `because the context is "home", but deploy.kubeContext changes it`)
}

func module(name, rest string) string {
	return fmt.Sprintf("apiVersion: skaffold/v3\nmetadata: {name: %s}\nverify: [{name: %[1]s, container: {image: plain}}]\n"+
		"profiles: [{name: p, patches: [{path: /verify/0/container/image, value: p}]}]\n%s\n", name, rest)
}

func TestRequires(t *testing.T) {
	project := files{
		"skaffold.yaml": module("top", "requires: [{path: lib, configs: [x]}, {configs: [side]}]") + "---\n" + module("side", "requires: [{path: lib/skaffold.yaml, configs: [x]}]") +
			"---\n" + module("alone", "requires: [{path: lib, configs: [y], activeProfiles: [{name: p, activatedBy: [p]}]}]"),
		"lib/skaffold.yaml": module("x", "") + "---\n" + module("y", "") + "---\n" + module("unused", ""),
	}
	for want, options := range map[string]Options{
		"x:plain side:plain top:plain y:plain alone:plain": {},
		"x:plain side:plain": {Modules: []string{"side"}},
		"x:p side:p top:p":   {Modules: []string{"top"}, Profiles: []string{"p"}},
		"y:p alone:p":        {Modules: []string{"alone"}, Profiles: []string{"p"}},
	} {
		equal(t, "tests", brief(project.mustLoad(t, options)), want)
	}
	_, err := project.load(t, Options{Modules: []string{"sid"}})
	wantError(t, err, `no config named "sid"; did you mean "side"?`)

	project["skaffold.yaml"] = module("top", "requires: [{path: lib, configs: [x]}, {path: lib, configs: [y], activeProfiles: [{name: p, activatedBy: [p]}]}]")
	equal(t, "tests", brief(project.mustLoad(t, Options{Profiles: []string{"p"}, NoPropagation: true})), "x:plain y:p top:p")
}

func TestBadRequires(t *testing.T) {
	deep := files{"skaffold.yaml": module("top", "requires: [{path: 0.yaml}]")}
	for i := range 40 {
		deep[fmt.Sprint(i, ".yaml")] = module(fmt.Sprint("m", i), fmt.Sprintf("requires: [{path: %d.yaml}]", i+1))
	}
	for want, project := range map[string]files{
		"b.yaml:5:13: configs require each other: a -> b -> a": {"skaffold.yaml": module("a", "requires: [{path: b.yaml}]"), "b.yaml": module("b", "requires: [{path: .}]")},
		"skaffold.yaml:5:13: cannot read absent.yaml":          {"skaffold.yaml": module("a", "requires: [{path: absent.yaml}]")},
		`b.yaml has no config named "c"`:                       {"skaffold.yaml": module("a", "requires: [{path: b.yaml, configs: [c]}]"), "b.yaml": module("b", "")},
		`a config named "a" is already defined`:                {"skaffold.yaml": module("a", "") + "---\n" + module("a", "")},
		"Google Cloud":                                         {"skaffold.yaml": module("a", "requires: [{googleCloudStorage: {source: x}}]")},
		"deeper than the limit of 32":                          deep,
		`b is loaded with profiles ["p"] here`: {
			"skaffold.yaml": module("a", "requires: [{path: b.yaml}, {path: b.yaml, activeProfiles: [{name: p}]}]"), "b.yaml": module("b", ""),
		},
		// Only a verify/v1 config overlays.
		`a test named "a" is already defined at b.yaml`: {
			"skaffold.yaml": module("a", "requires: [{path: b.yaml}]"), "b.yaml": "apiVersion: skaffold/v3\nverify: [{name: a, container: {image: i}}]",
		},
	} {
		_, err := project.load(t, Options{})
		wantError(t, err, want)
	}
}

func TestAWrapperOfASkaffoldConfig(t *testing.T) {
	p := files{
		"skaffold.yaml": `
			apiVersion: skaffold/v4beta13
			metadata: {name: app}
			verify:
			  - {name: a, timeout: 5, container: {name: a, image: i, env: [{name: OLD, value: "{{.X}}"}]}}
			  - {name: b, container: {name: b, image: i}}`,
		"verify.yaml": `
			apiVersion: verify/v1
			requires: [{path: skaffold.yaml}]
			defaults: {timeout: 1m, executionMode: {kubernetesCluster: {}}, container: {env: [{name: ALL, value: "{{.X}}"}]}}
			verify:
			  - {name: b, needs: [a], container: {image: newer}}
			  - {name: own, host: {command: [x], env: {Y: "{{.UNSET}}"}}}`,
	}
	loaded := p.mustLoad(t, Options{Modules: []string{"app"}})
	a, b := loaded.Tests[0], loaded.Tests[1]
	equal(t, "tests", fmt.Sprint(brief(loaded), " ", a.Timeout/1e9, b.Timeout/1e9, b.Needs, a.ExecutionMode.KubernetesCluster != nil), "a:i b:newer 5 60 [a] true")
	a, err := a.Expand(map[string]string{"X": "filled"})
	if want := `[{"name":"ALL","value":"filled"},{"name":"OLD","value":"{{.X}}"}]`; err != nil || !strings.Contains(string(a.Container.JSON), want) {
		t.Errorf("got %s, %v", a.Container.JSON, err)
	}
	_, err = p.mustLoad(t, Options{}).Tests[2].Expand(nil)
	wantError(t, err, "verify.yaml:6:47: the variable UNSET is not set")
}

func TestRequiresByGit(t *testing.T) {
	repo, cache := t.TempDir(), t.TempDir()
	git := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", repo, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	commit := func(name string) string {
		if err := os.WriteFile(filepath.Join(repo, "lib.yaml"), []byte(module(name, "")), 0o644); err != nil {
			t.Fatal(err)
		}
		git("add", ".")
		git("commit", "-m", name)
		return git("rev-parse", "--short", "HEAD")
	}
	load := func(more string, sync Sync) string {
		p, err := files{"skaffold.yaml": "apiVersion: skaffold/v3\nrequires: [{git: {repo: 'file://" + repo + "', path: lib.yaml, " + more + "}}]"}.
			load(t, Options{CacheDir: cache, Sync: sync})
		if err != nil {
			return err.Error()
		}
		return brief(p)
	}
	want := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	git("init")
	first := commit("one")
	git("tag", "v1")
	want(load("", SyncNever), "not cached")
	want(load("", SyncMissing), "one:")
	commit("two")
	want(load("", SyncMissing), "one:")
	want(load("sync: false", SyncAlways), "one:")
	want(load("", SyncAlways), "two:")
	want(load("", SyncNever), "two:")
	want(load("ref: v1", SyncAlways), "one:")
	want(load("ref: '"+first+"'", SyncAlways), "one:")
	want(load("ref: absent", SyncAlways), "skaffold.yaml:2:12: git fetch: ")
	want(load("ref: --upload-pack=x", SyncAlways), "is not a git repository and ref")
}

func TestAConfigAtAURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, module("far", "")) }))
	defer server.Close()
	equal(t, "tests", brief(files{}.mustLoad(t, Options{File: server.URL + "/skaffold.yaml"})), "far:plain")
}

func FuzzLoad(f *testing.F) {
	f.Add(module("a", "---\n"+module("b", "requires: [{configs: [a], activeProfiles: [{name: p}]}]")))
	f.Add("apiVersion: verify/v1\ndefaults: &d {timeout: 1m, container: {env: [{name: A, value: 1}]}}\nverify:\n- {<<: *d, name: a, host: {command: [x], env: {A: b}}}")
	f.Add(`{"apiVersion": "verify/v1", "verify": [{"name": "a", "container": {}, "executionMode": {"kubernetesCluster": {"overrides": "{\"spec\": {}}"}}}]}`)
	f.Add("apiVersion: verify/v1\ncustomActions: [{name: a, containers: [{name: c}], executionMode: {local: {mounts: ['a:/b', {source: c}]}}}]")
	f.Add("apiVersion: skaffold/v2beta9\ndeploy: {kustomize: {}, helm: {releases: [{values: {a: b}, imageStrategy: {helm: {}}}]}}\n" +
		"profiles: [{name: p, activation: [{command: ''}], build: {local: {}}, patches: [{op: move, from: /deploy/helm, path: /a/0/-}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		// Nothing outside the text is to be read.
		if strings.Contains(text, "requires") && strings.Contains(text, "path") && !strings.Contains(text, "requires: [{configs") ||
			strings.Contains(text, "jobManifestPath") || strings.Contains(text, "http") {
			t.Skip()
		}
		_, err := Load(t.Context(), Options{File: "-", Stdin: strings.NewReader(text), Sync: SyncNever})
		if err != nil && !strings.HasPrefix(err.Error(), "<stdin>:") {
			t.Errorf("an error without a position: %v", err)
		}
	})
}

func TestAnUnpickedConfigChangesNothing(t *testing.T) {
	overlay := func(name string) string {
		return "---\napiVersion: verify/v1\nmetadata: {name: " + name + "}\nrequires: [{path: base.yaml}]\nverify: [{name: base, container: {image: " + name + "}}]\n"
	}
	project := files{"verify.yaml": overlay("dev") + overlay("prod"), "base.yaml": module("base", "")}
	for pick, want := range map[string]string{"prod": "base:prod", "dev": "base:dev", "base": "base:plain"} {
		equal(t, pick, brief(project.mustLoad(t, Options{Modules: []string{pick}})), want)
	}
	_, err := project.load(t, Options{})
	wantError(t, err, `"base" is also overlaid by dev`)

	project = files{"base.yaml": module("base", ""), "skaffold.yaml": module("one", "requires: [{path: base.yaml}]") + "---\n" +
		module("two", "requires: [{path: base.yaml, activeProfiles: [{name: p}]}]")}
	equal(t, "tests", brief(project.mustLoad(t, Options{Modules: []string{"two"}})), "base:p two:plain")
}

func TestAFoldersWrapperIsRequiredToo(t *testing.T) {
	project := files{
		"verify.yaml": "apiVersion: verify/v1\nrequires: [{path: svc}]", "svc/skaffold.yaml": module("theirs", ".anchors: &a {}"),
		"svc/verify.yaml": "apiVersion: verify/v1\nrequires: [{path: .}]\nverify: [{name: ours, container: {image: i}}]",
	}
	equal(t, "tests", brief(project.mustLoad(t, Options{})), "theirs:plain ours:i")
}

func TestMistakesThatWouldLeaveAProfileOff(t *testing.T) {
	const requires = "requires: [{path: base.yaml, activeProfiles: [{name: q, activatedBy: [nope]}]}]"
	_, err := files{"base.yaml": module("base", ""), "verify.yaml": "apiVersion: verify/v1\n" + requires}.load(t, Options{})
	wantError(t, err, `no profile "q"`, `no profile "nope"`)
	p := files{"base.yaml": module("base", ""), "skaffold.yaml": "apiVersion: skaffold/v3\n" + requires +
		"\nprofiles: [{name: a, activation: [{env: CI=(}, {command: verify}, {kubeContext: far}], deploy: {kubeContext: far}}]"}.mustLoad(t, Options{Command: "verify"})
	equal(t, "warnings", len(p.Warnings), 3)
}
