//go:build integration

package integration

import (
	"os"
	"strings"
	"testing"
)

func helmOnPath(version string) string {
	return "PATH=" + os.Getenv("VERIFY_TEST_TOOLS") + "/" + version + "/bin:" + os.Getenv("PATH")
}

func testHook(kind, name, weight, rest string) string {
	return "---\n{apiVersion: v1, kind: " + kind + ", metadata: {name: " + name +
		", annotations: {helm.sh/hook: test, helm.sh/hook-weight: '" + weight + "'}}, " + rest + "}\n"
}

func testPod(name, weight, container string) string {
	return testHook("Pod", name, weight, "spec: {containers: [{name: c, "+container+"}]}")
}

const testedChart = "deploy: {helm: {releases: [{name: r, chartPath: chart, test: true}]}}"

func TestAChartsOwnTests(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		helm := p.env[0]
		p.withBuildTools()
		p.env = append(p.env, helm+":"+os.Getenv("PATH"))
		p.write("Dockerfile", "FROM busybox:1.35\nENV BUILT=built")
		const says = `image: "busybox:1.35", command: [sh, -c, 'echo "${word:-no companion}"; exit ${CODE:-0}'], ` +
			"envFrom: [{configMapRef: {name: word, optional: true}}]"
		p.write("chart/templates/app.yaml", configMap("app", "x"))
		p.write("chart/templates/tests/all.yaml", testPod("r-early", "-1", says)+testHook("ConfigMap", "word", "0", "data: {word: hello}")+
			testPod("r-late", "1", says))
		p.write("chart/templates/tests/random.yaml",
			testPod("r-{{ randAlpha 5 | lower }}", "1", "image: 'shop:1.0', command: [sh, -c, 'echo $BUILT']"))
		p.config(testedChart + "\nbuild: {artifacts: [{image: shop}]}")

		p.run(0, "run", "--junit=junit.xml").
			prints("r/early", "no companion").prints("r/late", "hello").prints("r/random", "built").never("warning")
		p.wantMatches(p.read("junit.xml"), `name="r/early"`, `name="r/late"`, `name="r/random"`)
		p.wantApplication()
		p.run(1, "run", "--env=CODE=3").outcomes(map[string]string{"r/early": "failed exit-code", "r/late": "skipped need-unmet"})
		p.wantApplication()

		// Like `helm test`, a plain run takes the hooks of the release that is there.
		p.run(3).says("release: not found")
		p.run(0, "deploy").never("has tests")
		p.run(0, "r/late").says("2 passed")

		// What `helm test` has left is used only if it is the same.
		p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: word}, data: {word: hello}}")
		p.run(0, "r/late").says("using configmap/word, which existed before")
		p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: word}, data: {word: hello, dropped: since}}")
		p.run(3, "r/late").says("configmap/word exists with other content")
		p.kubectl("delete", "configmap/word")

		p.write("chart/templates/tests/random.yaml", "")
		p.run(3, "r").says("release r has the test r-")
		p.run(0, "delete")
		p.wantApplication()
	})
}

func TestARunSaysThatItLeavesAChartsTestsOut(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.write("chart/templates/all.yaml", configMap("app", "x")+testPod("check", "0", "image: busybox"))
		p.configures(chartApp)
		p.run(0, "run").says("warning: the chart of release r has tests, which this run does not run")
		p.configures(strings.Replace(testedChart, "true", "false", 1))
		p.run(0, "run").never("warning")

		p.write("chart/templates/all.yaml", configMap("app", "x"))
		p.configures(testedChart)
		p.run(2, "run").says(`verify.yaml:3:\d+: release r has no Job or Pod with the annotation`)
	})
}
