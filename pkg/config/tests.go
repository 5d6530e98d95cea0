package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/verify/verify/internal/graph"
	"github.com/verify/verify/internal/suggest"
	"github.com/verify/verify/internal/yamldoc"
)

func (l *loader) addTest(own, defaults *yamldoc.Node) {
	if !own.Is(yamldoc.Map) {
		return // already reported
	}
	if defaults.Get("name") != nil {
		l.Problems.Add(defaults.PosOf("name").Errorf("defaults cannot have a name: each test needs its own"))
	}
	node := l.checkOverrides(overlay(l.normalizeMode(defaults.Without("name")), l.normalizeMode(own)))
	test := yamldoc.Decode[Test](&l.Checker, node, "the test")
	test.Source = Source{node}
	if own.Get("needs") == nil {
		test.Needs = slices.DeleteFunc(test.Needs, func(need string) bool { return need == test.Name })
	}
	l.checkName(test.Source, "test", test.Name)
	l.checkPlacement(test.Source, test.Placement)
	if !test.hasManifest() && test.Container == nil {
		l.Problems.Add(test.Errorf("container", "test %q has nothing to run: give it a container or a jobManifestPath", test.Name))
	}
	l.pipeline.Tests = append(l.pipeline.Tests, test)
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
	byName := make(map[string]Test, len(l.pipeline.Tests))
	var names []string
	for _, test := range l.pipeline.Tests {
		if first, taken := byName[test.Name]; taken && test.Name != "" {
			l.Problems.Add(test.Errorf("name", "a test named %q is already defined at %s", test.Name, first.node.PosOf("name")))
			continue
		}
		byName[test.Name], names = test, append(names, test.Name)
	}
	for _, test := range l.pipeline.Tests {
		for i, need := range test.Needs {
			if _, known := byName[need]; !known {
				l.Problems.Add(test.Errorf(fmt.Sprint("needs.", i), "there is no test %q%s", need, suggest.Hint(need, names)))
			}
		}
	}
	if cycle := graph.Cycle(names, func(name string) []string { return byName[name].Needs }); cycle != nil {
		l.Problems.Add(byName[cycle[0]].Errorf("needs", "tests need each other: %s", strings.Join(cycle, " -> ")))
	}
}
