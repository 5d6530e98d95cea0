package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/internal/sys/cycle"
)

func (l *loader) addTest(e *entry) {
	node := l.checkOverrides(e.node)
	test := yamldoc.Decode[Test](&l.Checker, node, "the test")
	test.Source = l.source(node, e.from)
	test.ContainerIsShared = !e.ownContainer && test.hasManifest() && node.Get("container", "name") == nil
	if !e.ownNeeds {
		test.Needs = slices.DeleteFunc(test.Needs, func(need string) bool { return need == test.Name })
	}
	l.checkName(test.Source, "test", test.Name)
	l.checkPlacement(test.Source, test.Placement)
	l.checkSuiteKeys(&test)
	l.checkKeysOfKind(test)
	l.checkServices(test)
	l.pipeline.Tests = append(l.pipeline.Tests, l.variantsOf(test)...)
}

func (l *loader) addAction(e *entry) {
	node := l.checkOverrides(e.node)
	action := yamldoc.Decode[Action](&l.Checker, node, "the action")
	action.Source = l.source(node, e.from)
	l.checkName(action.Source, "action", action.Name)
	l.checkPlacement(action.Source, action.Placement)
	if at := slices.IndexFunc(l.pipeline.Actions, func(other Action) bool { return other.Name == action.Name }); at >= 0 {
		l.Problems.Add(action.Errorf("name", "an action named %q is already defined at %s", action.Name, l.pipeline.Actions[at].node.PosOf("name")))
	}
	if len(action.Containers) == 0 {
		l.Problems.Add(action.Errorf("containers", "action %q has no containers", action.Name))
	}
	seen := map[string]bool{}
	for i, container := range action.Containers {
		if name := container.Value.Name; name == "" || seen[name] {
			l.Problems.Add(action.Errorf(fmt.Sprint("containers.", i, ".name"), "each container of an action needs a name of its own"))
		}
		seen[container.Value.Name] = true
	}
	l.pipeline.Actions = append(l.pipeline.Actions, action)
}

func (p Placement) hasManifest() bool {
	return p.ExecutionMode.KubernetesCluster != nil && p.ExecutionMode.KubernetesCluster.JobManifestPath != ""
}

func (l *loader) checkName(source Source, what, name string) {
	if strings.TrimSpace(name) == "" {
		l.Problems.Add(source.Errorf("name", "this %s has no name", what))
	} else if strings.ContainsFunc(name, unicode.IsControl) {
		l.Problems.Add(source.Errorf("name", "the name %q holds a control character", name))
	}
}

func (l *loader) checkPlacement(source Source, p Placement) {
	if p.ExecutionMode.Local != nil && p.ExecutionMode.KubernetesCluster != nil {
		l.Problems.Add(source.Errorf("executionMode", "executionMode takes local or kubernetesCluster, not both"))
	}
}

// checkNeeds checks that the tests form a graph that can run.
func (l *loader) checkNeeds() {
	var names []string
	position, isFamily := make(map[string]int, len(l.pipeline.Tests)), map[string]bool{}
	for i, test := range l.pipeline.Tests {
		if first, taken := position[test.Name]; taken && test.Name != "" {
			earlier := l.pipeline.Tests[first].node.PosOf("name")
			l.Problems.Add(test.Errorf("name", "a test named %q is already defined at %s", test.Name, earlier))
			continue
		}
		position[test.Name], names = i, append(names, test.Name)
		if test.Family != "" {
			isFamily[test.Family] = true
		}
	}
	for _, test := range l.pipeline.Tests {
		for i, need := range test.Needs {
			if _, known := position[need]; !known && !isFamily[need] {
				l.Problems.Add(test.Errorf(fmt.Sprint("needs.", i), "there is no test %q%s", need, suggest.Hint(need, names)))
			}
		}
	}
	l.spellOutNeeds()
	needsOf := func(name string) []string {
		if at, known := position[name]; known {
			return l.pipeline.Tests[at].Needs
		}
		return nil
	}
	if loop := cycle.Find(names, needsOf); loop != nil {
		l.Problems.Add(l.pipeline.Tests[position[loop[0]]].Errorf("needs", "tests need each other: %s", strings.Join(loop, " -> ")))
	}
}
