//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// capped runs the binary with 3 GB of address space and 30 s of processor time. Passing either ends it with another code or text.
func (p *project) capped(args ...string) *process {
	run := p.command(args...)
	run.cmd.Path = "/bin/sh"
	run.cmd.Args = append([]string{"sh", "-c", `ulimit -v 3000000 && ulimit -t 30 && exec "$@"`, "sh"}, run.cmd.Args...)
	return run.launch()
}

func (p *project) refuses(limit string, args ...string) {
	p.Helper()
	p.capped(args...).exits(2).says(limit).never("fatal error")
}

func (p *project) link(name, target string) {
	p.check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	p.check(os.Symlink(target, filepath.Join(p.dir, name)))
}

func (p *project) config(text string) { p.write("verify.yaml", "apiVersion: verify/v1\n"+text) }

const (
	configMapStart = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	anyTest        = "\nverify: [{name: check, host: {command: ['true']}}]"
)

func TestManifestsPastTheLimitsAreRefused(t *testing.T) {
	p := helmProject(t)
	deep := configMapStart + "x: " + strings.Repeat("{a: ", 5000) + "1" + strings.Repeat("}", 5000)
	manyValues := configMapStart + "v0: &v0 [a, a]"
	for level := range 40 {
		manyValues += fmt.Sprintf("\nv%d: &v%[1]d [*v%d, *v%[2]d]", level+1, level)
	}
	p.write("kustomization.yaml", "resources: [app.yaml]")
	for limit, text := range map[string]string{
		"limit of 100 levels":     deep,
		"limit of 1000000 values": manyValues,
		"limit of .* 64 MiB":      configMapStart + "x:\n- &a " + strings.Repeat("x", 1<<20) + strings.Repeat("\n- *a", 4000),
		"limit of 16 MiB":         configMapStart + "x: " + strings.Repeat("x", 17<<20),
	} {
		p.write("app.yaml", text)
		for _, config := range []string{
			rawApp + anyTest,
			"manifests: {kustomize: {}}" + anyTest,
			"setup: [{apply: {file: app.yaml}}]" + anyTest,
			"verify: [{name: check, container: {image: a}, executionMode: {kubernetesCluster: {jobManifestPath: app.yaml}}}]",
		} {
			p.config(config)
			p.refuses(limit, "run")
		}
		p.refuses(limit, "job", "app.yaml")
	}

	p.config("deploy: {helm: {releases: [{name: web, chartPath: chart}]}}")
	p.write("chart/templates/all.yaml", deep)
	p.refuses("limit of 100 levels", "render")
	p.write("chart/templates/all.yaml", configMapStart+`x: {{repeat 17000000 "x"}}`)
	p.refuses("limit of 16 MiB", "render")
}

func TestInputThatMultipliesIsRefused(t *testing.T) {
	p := newProject(t)
	const levels = 40
	variables := "V0=x"
	p.write("overlay-0/kustomization.yaml", "resources: [app.yaml]")
	p.write("overlay-0/app.yaml", configMapStart)
	p.check(os.Mkdir(p.dir+"/folder-0", 0o755))
	for level := 1; level <= levels; level++ {
		variables += fmt.Sprintf("\nV%d=${V%d}${V%[2]d}", level, level-1)
		p.write(fmt.Sprintf("overlay-%d/kustomization.yaml", level), "resources: [a, b]")
		for _, side := range []string{"a", "b"} {
			p.link(fmt.Sprintf("folder-%d/%s", level, side), fmt.Sprint("../folder-", level-1))
			p.write(fmt.Sprintf("overlay-%d/%s/kustomization.yaml", level, side),
				fmt.Sprintf("{namePrefix: %s, resources: [../../overlay-%d]}", side, level-1))
		}
	}
	p.link("loop/a", ".")
	p.link("loop/b", ".")

	p.config("manifests: {kustomize: {paths: [overlay-40]}}")
	p.refuses("limit of 500 times", "render")
	for folder, limit := range map[string]string{"folder-30": "limit of 100 paths", "loop": "link to a folder that holds it"} {
		p.config("manifests: {rawYaml: ['" + folder + "/**/*.yaml']}")
		p.refuses(limit, "render")
		p.script("true", "files: {/data: "+folder+"}")
		p.refuses(limit)
	}

	// Watching cannot refuse, so it follows no more than the limit.
	p.config("verify: [{name: check, watch: [folder-30, loop], host: {command: [/bin/true]}}]")
	p.capped("dev", "--poll").awaits("round 1: 1 passed").signal(interrupt).exits(130)

	p.script("true")
	p.write("doubling.env", variables)
	p.refuses("doubling.env:27:1: the value of V26 .* 64 MiB", "--env-file", "doubling.env")
	p.write("skaffold.env", strings.Repeat("A=1\n", 1_000_001))
	p.refuses("limit of 1000000 values")
}
