//go:build integration

package integration

import (
	"os"
	"os/exec"
	"testing"
)

// helmByHand runs the Helm that eachHelm has chosen.
func (p *project) helmByHand(args string) string {
	command := exec.Command("/bin/sh", "-c", "helm -n "+p.namespace+" "+args)
	command.Dir, command.Env = p.dir, append(os.Environ(), p.env...)
	out, err := command.Output()
	p.check(err)
	return string(out)
}

func TestAnUpgradeForgetsOldValuesAndSecretKeys(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		hasKeys := func(keys string) {
			p.write("chart/templates/all.yaml", configMap("word", "'{{ .Values.word }}'")+
				"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {"+keys+"}}")
		}
		deployed := func() string {
			return p.kubectl("get", "configmap/word", "secret/s", "-o", "jsonpath={.items[*].data}")
		}
		p.configures(chartApp)
		p.write("chart/values.yaml", "word: new")
		hasKeys("a: x, b: x, c: x")
		p.helmByHand("install r chart --set word=old")
		p.kubectl("patch", "secret/s", "-p", `{"stringData": {"other": "x"}}`)

		hasKeys("b: x, c: x")
		p.run(0, "run")
		p.wantMatches(deployed(), `^{"word":"new"} {"b":"eA==","c":"eA==","other":"eA=="}$`)
		hasKeys("c: x")
		p.run(0, "run")
		p.wantMatches(deployed(), `{"c":"eA==","other":"eA=="}$`)
	})
}

func TestAChangedInstallHookRunsOrIsNamed(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		hookSays := func(word string) {
			p.write("chart/templates/all.yaml", configMap("plain", "a")+
				"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}, data: {word: "+word+"}}")
		}
		p.configures(chartApp)
		hookSays("old")
		p.run(0, "run", "--keep=always")
		hookSays("new")
		p.run(0, "deploy").says("adopted release r")
		p.wantMatches(p.kubectl("get", "configmap/hook", "-o", "jsonpath={.data.word}"), "^new$")

		p.run(0, "run").never("warning")
		hookSays("newer")
		for range 2 {
			p.run(0, "run").says("warning: release r has hooks that run only on install and have changed since: configmap/hook")
		}
	})
}

func TestAReleasesHistoryIsLeftAlone(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.configures(chartApp)
		p.write("chart/templates/all.yaml", configMap("plain", "a"))
		p.run(0, "run", "--keep=always")
		p.helmByHand("upgrade r chart")
		p.run(0, "clean").says("removed Helm release").never("Secret")

		p.helmByHand("install r chart")
		p.helmByHand("uninstall r --keep-history")
		p.run(0, "run", "--keep=always").says("installing release r")
		p.run(0, "run").says("adopted release r")
		p.run(0, "clean").says("nothing to clean")
		p.wantMatches(p.helmByHand("history r"), `(?m)^1\s`, `(?m)^3\s.*uninstalled`)
		p.wantMatches(p.kubectl("get", "configmap/plain", "--ignore-not-found"), "^$")
	})
}

func TestDevInstallsAgainForAChangedInstallHook(t *testing.T) {
	p := helmProject(t)
	hookSays := func(word string) {
		p.write("chart/templates/all.yaml", configMap("plain", "a")+
			"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}, data: {word: "+word+"}}")
	}
	p.configures(chartApp)
	hookSays("old")
	l := p.dev()
	l.ends("1 passed")
	hookSays("new")
	p.wantMatches(l.ends("1 passed"), "hooks that run only on install have changed: configmap/hook")
	p.wantMatches(p.kubectl("get", "configmap/hook", "-o", "jsonpath={.data.word}"), "^new$")
	l.press("q")
	l.finishes(0)
	p.wantApplication()
}
