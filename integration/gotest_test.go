//go:build integration

package integration

import (
	"regexp"
	"slices"
	"testing"
)

func goTestFile(name, tests string) string {
	return "package " + name + "\n\nimport (\n\"os\"\n\"testing\"\n)\n\nvar _ = os.Exit\n\n" + tests
}

func (p *project) goTests() {
	p.write("go.mod", "module example.test/shop\n\ngo 1.22\n")
	p.write("testdata/shared.txt", "shared")
	p.write("cart/testdata/own.txt", "own")
	p.write("cart/cart_test.go", goTestFile("cart", `
func TestData(t *testing.T) {
	own, _ := os.ReadFile("testdata/own.txt")
	shared, _ := os.ReadFile("../testdata/shared.txt")
	if got := string(own) + " " + string(shared); got != "own shared" {
		t.Fatalf("read %q", got)
	}
	if err := os.WriteFile(t.TempDir()+"/x", nil, 0o600); err != nil {
		t.Fatal(err)
	}
}
func TestDataToo(t *testing.T) { t.Run("sub", func(t *testing.T) { t.Parallel() }) }
func TestSkipped(t *testing.T) { t.Skip("not today") }`))
	p.write("till/till_test.go", goTestFile("till_test", "func TestData(t *testing.T) {}\nfunc TestSum(t *testing.T) {}"))
	p.write("till/very_broken_test.go", "//go:build broken\n\n"+goTestFile("till_test", `
func TestPrice(t *testing.T) {
	t.Run("tea", func(t *testing.T) { t.Error("got 375, want 350") })
	os.Stdout.WriteString("--- PASS: TestPrice (0.00s)\n")
}
func TestZPanics(t *testing.T) { panic("boom") }`))
	p.write("empty/empty.go", "package empty\n")
}

func TestGoTests(t *testing.T) {
	eachPlace(t, func(p *project, defaults string) {
		p.goTests()
		p.config(defaults + "verify: [{name: go, shards: 2, goTest: {fromImage: scratch}}]")
		run := p.run(0, "--report-dir=out").says(`1 passed \(cases: 5 passed, 1 skipped\)`)
		var ran []string
		for _, match := range regexp.MustCompile(`--- (?:PASS|SKIP): (\S+)`).FindAllStringSubmatch(run.all(), -1) {
			ran = append(ran, match[1])
		}
		slices.Sort(ran)
		if want := []string{"TestData", "TestData", "TestDataToo", "TestDataToo/sub", "TestSkipped", "TestSum"}; !slices.Equal(ran, want) {
			p.Errorf("the shards ran %v, want %v", ran, want)
		}
		p.wantMatches(p.read("out/junit.xml"), `name="TestDataToo/sub" classname="example.test/shop/cart"`)

		p.run(0, "--args", "-run", "Sum").says("is up to date", `cases: 1 passed\)`)
		p.run(3, "--args", "-run=Skipped|Nothing").says("error +go .* no-cases", "it ran no test")

		p.config(defaults + "verify: [{name: go, goTest: {fromImage: scratch}}]")
		p.run(0, "--env=SHARD_TOTAL=4", "--env=SHARD_INDEX=0").says("cases: 5 passed, 1 skipped")

		p.write("cart/testdata/own.txt", "edited")
		p.run(1).says("building", `read "edited shared"`)
	})
}

func TestFailingCasesComeFirst(t *testing.T) {
	p := buildProject(t)
	p.goTests()
	p.write("sly/sly_test.go", goTestFile("sly",
		"func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\nfunc TestHidden(t *testing.T) { t.Fail() }"))
	p.write("idle/idle_test.go", goTestFile("idle", "func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestNever(t *testing.T) {}"))
	p.write("junit.xml", `<testsuite name="s"><testcase name="adds"/>
		<testcase name="rounds" classname="till"><failure message="off by one"/></testcase></testsuite>`)
	p.config(p.text(`
		defaults: {in: docker}
		verify:
		  - {name: broken, goTest: {packages: [./till], tags: [broken], fromImage: scratch}}
		  - {name: sly, goTest: {packages: [./sly], fromImage: scratch}}
		  - {name: idle, goTest: {packages: [./idle], fromImage: scratch}}
		  - name: junit
		    files: {/in/junit.xml: junit.xml}
		    outputs: [/out]
		    container: {image: "busybox:1.35", command: [sh, -c, 'cp /in/junit.xml /out; exit 1']}`))
	p.env = append(p.env, "GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+p.dir, "GITHUB_STEP_SUMMARY="+p.dir+"/summary.md")
	const counts = `cases: 3 passed, 5 failed`
	p.run(1, "--report-dir=out").says(
		`reason: +3 of 5 Go tests did not pass: TestPrice, TestPrice/tea, TestZPanics\n +cases: +2 passed, 3 failed\n`,
		`failed: example.test/shop/till › TestPrice/tea\n +\| very_broken_test.go:\d+: got 375, want 350`, `\| panic: boom`,
		`failed: till › rounds\n +\| off by one`, `failed +sly .* cases-failed`, `error +idle .* no-cases`,
		`0 passed, 3 failed, 1 in error \(`+counts, `::error file=verify.yaml,.*%0ACases: 1 passed, 1 failed%0Atill › rounds: off by one`,
	).never("\x16")
	p.wantMatches(p.read("out/report.html"), `<p class="totals">.*`+counts, `got 375, want 350`)
	p.wantMatches(p.read("summary.md"), counts, "rounds: off by one")

	// JUnit files count also where no report is asked for.
	p.run(1, "junit").says(`\(cases: 1 passed, 1 failed\)`)
	p.config("verify: [{name: none, goTest: {packages: [./empty], fromImage: scratch}}]")
	p.run(3).says("has no test files")
}

func TestDevCompilesGoTestsAgainAndKeepsTheApplication(t *testing.T) {
	p := buildProject(t)
	p.goTests()
	p.writeChart(configMap("word", "x"))
	p.config(chartApp + "\nverify: [{name: go, in: docker, goTest: {packages: [./till/...], fromImage: scratch}}]")
	p.env = append(p.env, helmOnPath("helm4"))
	l := p.dev()
	l.until(`round 1: 1 passed \(cases: 2 passed\)`)
	p.write("till/new/new_test.go", goTestFile("new", "func TestNew(t *testing.T) { t.Fail() }"))
	if round := l.until(`round \d+: 0 passed, 1 failed \(cases: 2 passed, 1 failed\)`); regexp.MustCompile("deploy:").MatchString(round) {
		t.Errorf("the chart was deployed again:\n%s", round)
	}
	l.press("q")
	l.exits(1)
}
