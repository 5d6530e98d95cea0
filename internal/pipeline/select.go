package pipeline

import (
	"fmt"
	"slices"

	"github.com/verify/verify/internal/suggest"
	"github.com/verify/verify/pkg/config"
)

// selectTests keeps the config's order. An empty selection is an error, since it would otherwise pass.
func selectTests(pipeline *config.Pipeline, names []string) ([]config.Test, error) {
	if len(pipeline.Tests) == 0 {
		return nil, fmt.Errorf("%s has no tests: add some under `verify:`", pipeline.File)
	}
	if len(names) == 0 {
		return pipeline.Tests, nil
	}
	byName := make(map[string]config.Test, len(pipeline.Tests))
	known := make([]string, len(pipeline.Tests))
	for i, test := range pipeline.Tests {
		byName[test.Name], known[i] = test, test.Name
	}
	selected := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		test, exists := byName[queue[0]]
		if !exists {
			return nil, fmt.Errorf("%s has no test %q%s", pipeline.File, queue[0], suggest.Hint(queue[0], known))
		}
		if !selected[test.Name] {
			selected[test.Name], queue = true, append(queue, test.Needs...)
		}
	}
	return slices.DeleteFunc(slices.Clone(pipeline.Tests), func(test config.Test) bool { return !selected[test.Name] }), nil
}

func selectAction(pipeline *config.Pipeline, name string) (config.Action, error) {
	var known []string
	for _, action := range pipeline.Actions {
		if action.Name == name {
			return action, nil
		}
		known = append(known, action.Name)
	}
	return config.Action{}, fmt.Errorf("%s has no action %q%s", pipeline.File, name, suggest.Hint(name, known))
}
