//go:build integration

package integration

import (
	"strings"
	"testing"
)

func TestAChartsChangedJobIsReplacedOnlyIfItIsOurs(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		runs := func(fields string) {
			p.write("chart/templates/all.yaml", jobThatRuns("migrate", "", "image: 'busybox:1.35', command: [echo, ran]"+fields))
		}
		p.configures(chartApp)
		runs(", args: [first]")
		p.run(0, "deploy")
		runs("")
		p.run(0, "deploy").says("replacing job/migrate, whose spec has changed")
		p.wantMatches(p.kubectl("logs", "job/migrate"), `^ran\s*$`)
		p.run(0, "deploy").never("replacing")
		p.run(0, "delete")

		p.helmByHand("install r chart")
		uid := p.field("job/migrate", ".metadata.uid")
		runs(", args: [second]")
		p.run(3, "deploy").says("job/migrate has to run again, as its spec has changed, but release r was not installed by")
		p.wantField("job/migrate", ".metadata.uid", uid)
	})
}

func TestAFailedHooksOutputIsShown(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		const container = "image: 'busybox:1.35', command: [sh, -c, 'echo no column $((6*7)); exit 1']"
		hook := func(event string) string {
			return "annotations: {helm.sh/hook: " + event + ", helm.sh/hook-delete-policy: 'hook-succeeded,hook-failed'}"
		}
		p.configures(chartApp)
		for _, template := range []string{
			jobThatRuns("migrate", hook("pre-install"), container),
			"---\n{apiVersion: v1, kind: Pod, metadata: {name: seed, " + hook("post-install") + "}, " +
				"spec: {restartPolicy: Never, containers: [{name: c, " + container + "}]}}",
			jobThatRuns("farewell", hook("pre-delete"), container),
		} {
			p.write("chart/templates/all.yaml", template)
			p.run(3, "run").says("no column 42")
		}
	})
}

func TestTheDeadlineHoldsWhileHelmWaits(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		const probe = "readinessProbe: {exec: {command: [ls, /data/open]}, periodSeconds: 1}"
		p.write("chart/templates/all.yaml", web("hello", probe))
		within := func(seconds string) {
			p.configures(strings.Replace("deploy: {statusCheckDeadlineSeconds: N, helm: {releases: [{name: r, chartPath: chart, wait: true}]}}",
				"N", seconds, 1))
		}
		within("170")
		// With no patience at all, the run would end as soon as it says this.
		run := p.start("run", "--patience=1ns").awaits("waiting: .*probe")
		p.kubectl("exec", "deployment/web", "--", "touch", "/data/open")
		run.finishes(0)

		within("1")
		p.run(3, "run").says("after 1s").wantApplication()
	})
}
