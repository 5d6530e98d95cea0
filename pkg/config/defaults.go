package config

import (
	"slices"

	"github.com/verify/verify/internal/source/yamldoc"
)

// overlay lays a test's keys over those of the defaults, or of another test.
func overlay(base, over *yamldoc.Node) *yamldoc.Node {
	if base.Absent() {
		return over
	}
	return overlayKeys(inheritedBy(over, base), over)
}

// overlayDefaults lays a profile's defaults over the config's. They may hold keys for several kinds of test.
func overlayDefaults(base, over *yamldoc.Node) *yamldoc.Node {
	if base.Absent() {
		return over
	}
	// A test that has no kind of its own runs either on the host or in a container.
	if !over.Get("host").Absent() {
		base = base.Without(containerKeys()...)
	} else if !over.Get("container").Absent() {
		base = base.Without("host")
	}
	if mode := modeOf(over.Get("in")); mode != "" {
		base = base.With("executionMode", only(base.Get("executionMode"), mode))
	}
	return overlayKeys(base, over)
}

// overlayKeys merges maps and replaces lists, with the same exceptions as when a container is merged into a manifest's.
func overlayKeys(base, over *yamldoc.Node) *yamldoc.Node {
	if modes := over.Get("executionMode").Entries(); len(modes) == 1 {
		base = base.Without("in").With("executionMode", only(base.Get("executionMode"), modes[0].Key))
	}
	if cluster := base.Get("executionMode", "kubernetesCluster"); cluster != nil {
		// Patches of different kinds cannot be merged.
		own := over.Get("executionMode", "kubernetesCluster")
		if kind := own.Get("overrideType"); kind != nil && own.Get("overrides") != nil && kind.Str() != cluster.Get("overrideType").Str() {
			base = base.WithPath([]string{"executionMode", "kubernetesCluster"}, cluster.Without("overrides"))
		}
	}
	if container := base.Get("container"); container != nil && over.Get("container") != nil {
		return yamldoc.Merge(base, over).With("container", overlayContainer(container, over.Get("container")))
	}
	return yamldoc.Merge(base, over)
}

func only(n *yamldoc.Node, key string) *yamldoc.Node {
	kept := &yamldoc.Node{Kind: yamldoc.Map}
	if value := n.Get(key); value != nil {
		return kept.With(key, value)
	}
	return kept
}

func overlayContainer(base, over *yamldoc.Node) *yamldoc.Node {
	if len(over.Get("command").Elements()) > 0 {
		base = base.Without("args")
	}
	merged := yamldoc.Merge(base, over)
	own := over.Get("env")
	if len(own.Elements()) == 0 {
		return merged
	}
	env := slices.Clone(base.Get("env").Elements())
	for _, variable := range own.Items {
		at := slices.IndexFunc(env, func(other *yamldoc.Node) bool { return other.Get("name").Str() == variable.Get("name").Str() })
		if at < 0 {
			env = append(env, variable)
		} else {
			env[at] = variable
		}
	}
	return merged.With("env", yamldoc.NewList(env, own.Pos))
}
