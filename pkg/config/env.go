package config

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Var is an environment variable.
type Var struct {
	Name  string `json:"name" doc:"The variable's name."`
	Value string `json:"value" doc:"Its value. Under verify/v1 it is a template, as in {{.HOME}}."`
}

// Env is written as a list of names and values, like a container's, or as a map.
type Env []Var

// YAMLForms lists the two.
func (Env) YAMLForms() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[[]Var](), reflect.TypeFor[map[string]string]()}
}

// UnmarshalJSON reads either form.
func (e *Env) UnmarshalJSON(data []byte) error {
	var byName map[string]string
	if json.Unmarshal(data, &byName) != nil {
		return json.Unmarshal(data, (*[]Var)(e))
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*e = append(*e, Var{name, byName[name]})
	}
	return nil
}

// eachEnvValue changes the env values of a test or action.
func eachEnvValue(n *yamldoc.Node, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	inOwner := func(owner *yamldoc.Node) *yamldoc.Node {
		if env := owner.Get("env"); env.Is(yamldoc.Map) {
			return owner.With("env", env.MapStrings(change))
		}
		return eachItem(owner, []string{"env"}, func(variable *yamldoc.Node) *yamldoc.Node {
			if value := variable.Get("value"); value != nil {
				return variable.With("value", change(value))
			}
			return variable
		})
	}
	for _, key := range []string{"container", "host"} {
		if owner := n.Get(key); owner.Is(yamldoc.Map) {
			n = n.With(key, inOwner(owner))
		}
	}
	return eachItem(n, []string{"containers"}, inOwner)
}

// markTemplates goes by position, which survives every merge, so that a
// Skaffold config's values stay literal next to those of a verify.yaml.
func (l *loader) markTemplates(document *yamldoc.Node) {
	for _, n := range slices.Concat(document.Get("verify").Elements(), document.Get("customActions").Elements(), []*yamldoc.Node{document.Get("defaults")}) {
		eachEnvValue(n, func(value *yamldoc.Node) *yamldoc.Node {
			if strings.Contains(value.Str(), "{{") {
				l.templates[value.Pos] = true
			}
			return value
		})
	}
}

// expandEnv reports false, and returns no T, if there is no template.
func expandEnv[T any](s Source, expand template.Expander) (expanded T, changed bool, err error) {
	if len(s.templates) == 0 {
		return expanded, false, nil
	}
	var problems textfile.Problems
	node := eachEnvValue(s.node, func(value *yamldoc.Node) *yamldoc.Node {
		if !s.templates[value.Pos] {
			return value
		}
		text, err := expand(value.Text)
		if changed = true; err != nil {
			problems.Add(value.Pos.Errorf("%v", err))
		}
		return yamldoc.NewString(text, value.Pos)
	})
	if changed {
		problems.Add(json.Unmarshal(node.JSON(), &expanded))
	}
	return expanded, changed, problems.Err()
}

// Expand fills in the templates of the test's env values.
func (t Test) Expand(vars map[string]string) (Test, error) { return t.ExpandWith(template.With(vars)) }

// ExpandWith is Expand for a caller that evaluates templates itself. expand gets each template, always in the same order.
func (t Test) ExpandWith(expand func(text string) (string, error)) (Test, error) {
	expanded, changed, err := expandEnv[Test](t.Source, expand)
	if changed {
		t.Container, t.Host = expanded.Container, expanded.Host
	}
	return t, err
}

// Expand fills in the templates of the action's env values.
func (a Action) Expand(vars map[string]string) (Action, error) {
	return a.ExpandWith(template.With(vars))
}

// ExpandWith is Expand for a caller that evaluates templates itself. expand gets each template, always in the same order.
func (a Action) ExpandWith(expand func(text string) (string, error)) (Action, error) {
	expanded, changed, err := expandEnv[Action](a.Source, expand)
	if changed {
		a.Containers = expanded.Containers
	}
	return a, err
}
