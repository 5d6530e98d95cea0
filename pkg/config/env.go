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

// withEnvValues changes the env values of a container or a host command.
func withEnvValues(owner *yamldoc.Node, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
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

// eachEnvValue changes the env values of a test or action.
func eachEnvValue(n *yamldoc.Node, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	inOwner := func(owner *yamldoc.Node) *yamldoc.Node { return withEnvValues(owner, change) }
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

// Expand fills in the templates of the action's env values.
func (a Action) Expand(vars map[string]string) (Action, error) {
	return a.ExpandWith(template.With(vars))
}

// ExpandWith is Expand for a caller that evaluates templates itself. expand gets each template, always in the same order.
func (a Action) ExpandWith(expand func(text string) (string, error)) (Action, error) {
	var problems textfile.Problems
	hasTemplate := false
	node := eachEnvValue(a.node, func(value *yamldoc.Node) *yamldoc.Node {
		if !a.templates[value.Pos] {
			return value
		}
		hasTemplate = true
		text, err := expand(value.Text)
		if err != nil {
			problems.Add(value.Pos.Errorf("%v", err))
		}
		return yamldoc.NewString(text, value.Pos)
	})
	if hasTemplate {
		var expanded Action
		problems.Add(json.Unmarshal(node.JSON(), &expanded))
		a.Containers = expanded.Containers
	}
	return a, problems.Err()
}
