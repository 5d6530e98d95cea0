package config

import (
	"fmt"
	"slices"

	"github.com/verify/verify/internal/source/pattern"
	"github.com/verify/verify/internal/source/yamldoc"
)

// ApplicationTest is the name of the test that judges the ApplicationRules.
const ApplicationTest = "application"

// ApplicationRules hold for the application's pods while the tests run.
type ApplicationRules struct {
	MaxRestarts      *int     `json:"maxRestarts" doc:"How often its containers may crash or restart, in all. The default is no limit."`
	LogsMustNotMatch []string `json:"logsMustNotMatch" doc:"Regular expressions that no line of its output may match."`
}

// IsEmpty reports whether there is no rule.
func (r ApplicationRules) IsEmpty() bool { return r.MaxRestarts == nil && len(r.LogsMustNotMatch) == 0 }

// addApplicationRules keeps the rules of every config, so the lowest limit counts.
func (l *loader) addApplicationRules(v *visit) {
	node := v.node.Get("application")
	if node.Absent() {
		return
	}
	own, source := yamldoc.Decode[ApplicationRules](&l.Checker, node, "application"), l.source(node, v)
	all := &l.pipeline.Application
	if limit := own.MaxRestarts; limit != nil && *limit < 0 {
		l.Problems.Add(source.Errorf("maxRestarts", "maxRestarts cannot be negative"))
	} else if limit != nil && (all.MaxRestarts == nil || *limit < *all.MaxRestarts) {
		all.MaxRestarts = limit
	}
	for i, text := range own.LogsMustNotMatch {
		key := fmt.Sprint("logsMustNotMatch.", i)
		if _, err := pattern.Compile(text); err != nil {
			l.Problems.Add(source.Errorf(key, "%v", err))
		}
		all.LogsMustNotMatch = append(all.LogsMustNotMatch, text)
	}
	taken := slices.IndexFunc(l.pipeline.Tests, func(test Test) bool { return test.Name == ApplicationTest })
	if taken >= 0 && !own.IsEmpty() {
		const mistake = "the name " + ApplicationTest + " is needed for the verdict on the application's rules"
		l.Problems.Add(l.pipeline.Tests[taken].Errorf("name", mistake))
	}
}
