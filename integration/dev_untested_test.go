//go:build integration

package integration

import (
	"strings"
	"testing"
)

func TestTheDevLoopWithoutTests(t *testing.T) {
	p := newProject(t)
	const config = rawApp + `
portForward: [{resourceType: service, resourceName: web, port: http}]
teardown: [{event: {resource: deployment/web, reason: TornDown, message: done}}]
`
	app := func(word string) string {
		return strings.Replace(web(word, ""), "{port: 80,", "{name: http, port: 80,", 1)
	}
	p.write("app.yaml", app("one"))
	p.config(config)
	p.run(2, "run").says("has no tests", "use `verify deploy`")
	selecting := p.dev("smoke")
	p.wantMatches(selecting.round("nothing can run"), "no tests to select from")
	selecting.press("q")
	selecting.exits(2)

	l := p.dev("--report-dir=out", "--event-log-file=events.json")
	l.round(`ready, nothing was tested, after the start`, "deploy:app", "setup:1:forward")
	address := l.awaits(`\[pod/web-\S+\] serving`).addressOf("service/web")
	p.wantMatches(fetch(address)+" "+p.report().Outcome, "^one untested$")
	p.wantMatches(p.read("out/junit.xml"), `<skipped message="nothing was tested`)

	p.write("app.yaml", app("two"))
	l.round(`ready, nothing was tested, after app.yaml`, "deploy:app")
	p.wantMatches(fetch(address), "^two$")
	l.press("")
	l.round(`up to date, nothing was tested, after Enter`)

	p.write("app.yaml", strings.Replace(app("two"), "busybox:1.35", "busybox:nope", 1))
	l.until(`round 4: deploy failed; nothing was tested`)
	p.wantMatches(p.report().Outcome, "^error$")
	p.write("app.yaml", app("two"))
	l.until(`round 5: ready`)

	l.press("q")
	l.exits(0).says(`(?m)^nothing was tested in `).never("passed")
	if events := p.read("events.json"); strings.Count(events, `"kind":"run-ended","outcome":"untested"`) != 4 {
		t.Errorf("the rounds did not end as untested:\n%s", events)
	}
	if len(p.events("TornDown")) == 0 {
		t.Error("the teardown was not taken")
	}
	p.wantApplication()
}
