package plan

import (
	"fmt"
	"strings"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/pkg/config"
)

// Pick is the part of a plan's tests that a dev loop keeps to. Its zero value leaves out none.
type Pick struct {
	// Text is what the user has typed.
	Text string
	// Named are the tests that Text matches.
	Named []graph.ID
	// Others are those that are neither named, nor needed by one that is.
	Others map[graph.ID]bool
}

// Pick takes a test's name, a glob, or else a part of a name. An empty text gives the zero Pick.
func (p *Plan) Pick(text string) (Pick, error) {
	if text == "" {
		return Pick{}, nil
	}
	pick := Pick{Text: text, Others: map[graph.ID]bool{}}
	planned, needs := &config.Pipeline{}, map[string][]string{}
	for _, t := range p.tests {
		planned.Tests = append(planned.Tests, t.spec.Test)
		needs[t.spec.Name] = t.spec.Needs
		pick.Others[testID(t.spec.Name)] = true
	}
	names := matching(planned, text)
	if len(names) == 0 {
		names = containing(planned, text)
	}
	if len(names) == 0 {
		return Pick{}, fmt.Errorf("no test matches %q%s", text, suggest.Hint(text, matching(planned, "*")))
	}
	for _, name := range names {
		pick.Named = append(pick.Named, testID(name))
	}
	for queue := names; len(queue) > 0; queue = queue[1:] {
		if id := testID(queue[0]); pick.Others[id] {
			delete(pick.Others, id)
			queue = append(queue, needs[id.Name]...)
		}
	}
	return pick, nil
}

func containing(pipeline *config.Pipeline, text string) (names []string) {
	for _, test := range pipeline.Tests {
		if strings.Contains(test.Name, text) {
			names = append(names, test.Name)
		}
	}
	return names
}
