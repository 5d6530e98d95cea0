package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxVariants keeps a slip of the finger from flooding a cluster.
const maxVariants = 1000

// variantsOf gives a test for each combination of its matrix's values, the last variable changing fastest.
func (l *loader) variantsOf(test Test) []Test {
	if test.node.Get("matrix").Absent() {
		return []Test{test}
	}
	combinations := [][]Var{nil}
	for _, variable := range test.node.Get("matrix").Entries() {
		// null removes a variable of the defaults.
		if variable.Value.Absent() {
			continue
		}
		values := test.Matrix[variable.Key]
		if mistake := matrixMistake(variable.Key, values); mistake != "" {
			l.Problems.Add(variable.Pos.Errorf("%s", mistake))
			return []Test{test}
		}
		if len(combinations)*len(values) > maxVariants {
			l.Problems.Add(test.Errorf("matrix", "the matrix has more than %d combinations", maxVariants))
			return []Test{test}
		}
		combinations = combined(combinations, variable.Key, values)
	}
	if len(combinations[0]) == 0 {
		return []Test{test}
	}

	variants := make([]Test, len(combinations))
	for i, combination := range combinations {
		var values []string
		for _, variable := range combination {
			values = append(values, variable.Value)
		}
		variants[i] = test
		variants[i].Name = test.Name + "@" + strings.Join(values, "+")
		variants[i].Family, variants[i].Variant = test.Name, combination
	}
	return variants
}

func combined(earlier [][]Var, name string, values []string) [][]Var {
	var combinations [][]Var
	for _, combination := range earlier {
		for _, value := range values {
			combinations = append(combinations, append(slices.Clone(combination), Var{Name: name, Value: value}))
		}
	}
	return combinations
}

func matrixMistake(name string, values []string) string {
	if !variableName.MatchString(name) {
		return fmt.Sprintf("%q is not a variable's name", name)
	}
	if len(values) == 0 {
		return name + " has no values, so the test would never run"
	}
	for i, value := range values {
		if strings.ContainsFunc(value, unicode.IsControl) {
			return fmt.Sprintf("%q cannot be a part of a test's name, since it holds a control character", value)
		}
		if slices.Contains(values[:i], value) {
			return fmt.Sprintf("%s lists %q twice", name, value)
		}
	}
	return ""
}

// spellOutNeeds has a test that needs one with a matrix wait for all of its variants.
func (l *loader) spellOutNeeds() {
	variants := map[string][]string{}
	for _, test := range l.pipeline.Tests {
		if test.Family != "" {
			variants[test.Family] = append(variants[test.Family], test.Name)
		}
	}
	for i, test := range l.pipeline.Tests {
		if variants[test.Name] != nil {
			l.Problems.Add(test.Errorf("name", "another test named %q has a matrix", test.Name))
		}
		var needs []string
		for _, need := range test.Needs {
			if variants[need] == nil {
				needs = append(needs, need)
			}
			needs = append(needs, variants[need]...)
		}
		if len(needs) > 0 {
			l.pipeline.Tests[i].Needs = needs
		}
	}
}
