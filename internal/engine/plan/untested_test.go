package plan

import (
	"strings"
	"testing"
)

func TestAConfigWithoutTests(t *testing.T) {
	const builds = "build: {artifacts: [{image: a}]}\n"
	loop := func(names ...string) Request {
		return Request{Builds: BuildPossible, Application: DeployForRun, Steps: true, Tests: Selected{names}, AllowsNoTests: true}
	}
	for name, c := range map[string]struct {
		request    Request
		selection  Selection
		config     string
		refusal    string
		isUntested bool
	}{
		"is refused for a run":         {request: wholePipeline, config: builds, refusal: "use `verify deploy`"},
		"makes an untested loop":       {request: loop(), config: builds, isUntested: true},
		"has no name to select":        {request: loop("smoke"), config: builds, refusal: "no tests to select from"},
		"has no tag to select":         {request: loop(), selection: Selection{Tags: []string{"a"}}, config: builds, refusal: "to select"},
		"needs something else to do":   {request: loop(), refusal: "nothing to build, deploy or forward"},
		"may still check its images":   {request: loop(), config: builds + "test: [{image: a, custom: [{command: 'true'}]}]"},
		"is not one with all excluded": {request: loop(), selection: Selection{Exclude: []string{"t"}}, config: hostTest, refusal: "matches this selection"},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := planOf(t, c.request, Settings{Selection: c.selection}, c.config)
			switch {
			case c.refusal != "":
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, want %q", err, c.refusal)
				}
			case err != nil:
				t.Fatal(err)
			case p.IsUntested() != c.isUntested:
				t.Errorf("IsUntested is %v", p.IsUntested())
			}
		})
	}
}
