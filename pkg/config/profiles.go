package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/pattern"
	"github.com/verify/verify/internal/source/yamldoc"
)

// applyProfiles returns the document as its active profiles make it, and their
// names. named are those asked for; a leading - turns one off.
func (l *loader) applyProfiles(document *yamldoc.Node, named []string) (*yamldoc.Node, []string) {
	byName := map[string]*yamldoc.Node{}
	var active, byContext []string
	for _, node := range document.Get("profiles").Elements() {
		// Mistakes in it are reported when the whole document is checked.
		head := yamldoc.Decode[profileHead](&yamldoc.Checker{}, node, "the profile")
		l.checkName(Source{node: node}, "profile", head.Name)
		if byName[head.Name] != nil {
			l.Problems.Add(node.PosOf("name").Errorf("a profile named %q is already defined at %s", head.Name, byName[head.Name].PosOf("name")))
		}
		byName[head.Name] = node
		holding := l.holding(head, node)
		if len(holding) == 0 || head.RequiresAll && len(holding) < len(head.Activation) || l.NoAutoActivation {
			continue
		}
		active = append(active, head.Name)
		if slices.ContainsFunc(holding, func(a activation) bool { return a.KubeContext != "" }) {
			byContext = append(byContext, head.Name)
		}
	}
	for _, name := range named {
		if off, negated := strings.CutPrefix(name, "-"); negated {
			active = slices.DeleteFunc(active, func(other string) bool { return other == off })
		} else if byName[name] != nil && !slices.Contains(active, name) {
			active = append(active, name)
		}
	}
	var patchedValues []*yamldoc.Node
	for _, name := range active {
		if slices.Contains(byContext, name) {
			l.contextProfile = byName[name]
		}
		document = overlaySection("", document, byName[name].Without("name", "activation", "requiresAllActivations", "patches"))
		for _, operation := range byName[name].Get("patches").Elements() {
			patched, err := patchWithDottedNames(document, operation)
			if err != nil {
				l.Problems.Add(operation.PosOf("path").Errorf("profile %q cannot be applied: %v", name, err))
				continue
			}
			document = patched
			patchedValues = append(patchedValues, operation.Get("value"))
		}
	}
	if len(patchedValues) > 0 {
		document = withPatchedValuesLast(document, patchedValues)
	}
	return document, active
}

// holding lists the profile's conditions that hold.
func (l *loader) holding(head profileHead, node *yamldoc.Node) (holding []activation) {
	for i, condition := range head.Activation {
		name, wanted, valid := strings.Cut(condition.Env, "=")
		if condition.Env != "" && !valid {
			l.Problems.Add(node.Get("activation").Items[i].PosOf("env").Errorf("env must read NAME=PATTERN, not %q", condition.Env))
		}
		for _, text := range []string{wanted, condition.Command, condition.KubeContext} {
			if _, err := regexp.Compile(strings.TrimPrefix(text, "!")); err != nil {
				l.warn(fmt.Sprintf("%s: %q is not a regular expression, and matches only itself", node.Get("activation").Items[i].Pos, text))
			}
		}
		if (condition.Command == "" || pattern.Match(condition.Command, l.Command)) &&
			(condition.Env == "" || wanted == l.Env[name] || wanted != "" && pattern.Match(wanted, l.Env[name])) &&
			(condition.KubeContext == "" || pattern.Match(condition.KubeContext, l.kubeContext())) {
			holding = append(holding, condition)
		}
	}
	return holding
}

// overlaySection follows Skaffold: a few sections merge key by key, and any other value
// that the profile does not leave empty replaces the document's.
func overlaySection(path string, base, over *yamldoc.Node) *yamldoc.Node {
	if path == "/defaults" {
		return overlayDefaults(base, over)
	}
	if !slices.Contains([]string{"", "/build", "/build/hooks", "/manifests", "/manifests/hooks", "/deploy"}, path) || over.Kind != yamldoc.Map {
		return over
	}
	for _, field := range over.Fields {
		value := field.Value
		if value.Absent() || value.Kind == yamldoc.List && len(value.Items) == 0 || value.Kind == yamldoc.String && value.Text == "" {
			continue
		}
		if builders := []string{"local", "cluster", "googleCloudBuild"}; path == "/build" && slices.Contains(builders, field.Key) {
			base = base.Without(builders...)
		}
		field.Value = overlaySection(path+"/"+field.Key, base.Get(field.Key), value)
		base = base.WithField(field)
	}
	return cmp.Or(base, over)
}
