package config

import (
	"encoding/json"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Expand fills in the test's templates: its env values, its images, and the strings under http, assert, refused and goTest.
func (t Test) Expand(vars map[string]string) (Test, error) { return t.ExpandWith(template.With(vars)) }

// ExpandWith is Expand for a caller that evaluates templates itself. expand gets each template, always in the same order.
func (t Test) ExpandWith(expand func(text string) (string, error)) (Test, error) {
	var problems textfile.Problems
	hasTemplate := false
	fill := func(value *yamldoc.Node) *yamldoc.Node {
		if !value.Is(yamldoc.String) || !template.In(value.Text) {
			return value
		}
		hasTemplate = true
		text, err := expand(value.Text)
		if err != nil {
			problems.Add(value.Pos.Errorf("%v", err))
		}
		return yamldoc.NewString(text, value.Pos)
	}
	if t.node == nil {
		return t, nil
	}
	node := eachEnvValue(t.node, func(value *yamldoc.Node) *yamldoc.Node {
		// A Skaffold config's values are literal.
		if !t.templates[value.Pos] {
			return value
		}
		return fill(value)
	})
	node = eachOtherTemplate(node, fill)
	if !hasTemplate || len(problems) > 0 {
		return t, problems.Err()
	}

	var expanded Test
	if err := json.Unmarshal(node.JSON(), &expanded); err != nil {
		return t, t.Errorf("", "%v", err)
	}
	t.Container, t.Host, t.Services = expanded.Container, expanded.Host, expanded.Services
	t.HTTP, t.Assert, t.Refused, t.GoTest = expanded.HTTP, expanded.Assert, expanded.Refused, expanded.GoTest
	return t, t.checkKind()
}

// eachOtherTemplate changes the strings that are templates in any config, since Skaffold gives braces no meaning there.
func eachOtherTemplate(test *yamldoc.Node, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	withImage := func(container *yamldoc.Node) *yamldoc.Node {
		if image := container.Get("image"); image != nil {
			return container.With("image", change(image))
		}
		return container
	}
	if container := test.Get("container"); container != nil {
		test = test.With("container", withImage(container))
	}
	for _, service := range test.Get("services").Entries() {
		test = test.WithPath([]string{"services", service.Key}, withEnvValues(withImage(service.Value), change))
	}
	for _, key := range []string{"http", "assert", "refused", "goTest"} {
		if value := test.Get(key); value != nil {
			test = test.With(key, value.MapStrings(change))
		}
	}
	return test
}
