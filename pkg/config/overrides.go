package config

import (
	"encoding/json"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/verify/verify/internal/source/yamldoc"
)

// normalizeMode reads a mode written without a value as chosen, and overrides
// written as a string as YAML, so that both can be merged with the defaults.
func (l *loader) normalizeMode(n *yamldoc.Node) *yamldoc.Node {
	for _, mode := range n.Get("executionMode").Entries() {
		if mode.Value.Absent() && len(n.Get("executionMode").Fields) == 1 {
			n = n.WithPath([]string{"executionMode", mode.Key}, &yamldoc.Node{Kind: yamldoc.Map, Pos: mode.Pos})
		}
	}
	n = l.spellOutPlace(n)
	overrides := n.Get(overridesPath()...)
	if !overrides.Is(yamldoc.String) {
		return n
	}
	parsed, err := yamldoc.ParseString(overrides)
	if err != nil {
		l.Problems.Add(overrides.Pos.Errorf("the overrides cannot be read: %v", err))
		parsed = &yamldoc.Node{Pos: overrides.Pos}
	}
	return n.WithPath(overridesPath(), parsed)
}

func overridesPath() []string { return []string{"executionMode", "kubernetesCluster", "overrides"} }

// patchOperation is a step of an RFC 6902 patch.
type patchOperation struct {
	Op    patchOp         `json:"op" doc:"What to do at path. The default is replace."`
	Path  string          `json:"path" doc:"A JSON pointer, such as /verify/0/timeout."`
	From  string          `json:"from" doc:"The source of a move or copy."`
	Value json.RawMessage `json:"value" doc:"The value to add, replace with or test for."`
}

type patchOp string

func (patchOp) YAMLValues() []string {
	return []string{"add", "remove", "replace", "move", "copy", "test"}
}

// checkOverrides checks the patch against the fields of a Job while its positions are still known.
func (l *loader) checkOverrides(n *yamldoc.Node) *yamldoc.Node {
	cluster := n.Get("executionMode", "kubernetesCluster")
	overrides, kind := cluster.Get("overrides"), cluster.Get("overrideType").Str()
	switch {
	case overrides == nil:
		return n
	case overrides.Absent():
		return n.WithPath(overridesPath()[:2], cluster.Without("overrides"))
	case kind == "json":
		overrides = yamldoc.Conform[[]patchOperation](&l.Checker, overrides, "overrides")
	case overrides.Kind == yamldoc.List:
		l.Problems.Add(overrides.Pos.Errorf("overrides must be a map; for a list of operations, set `overrideType: json`"))
	default:
		l.Directives = kind == "strategic"
		overrides = yamldoc.Conform[batchv1.Job](&l.Checker, overrides, "overrides")
		l.Directives = false
	}
	return n.WithPath(overridesPath(), overrides)
}
