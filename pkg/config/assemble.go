package config

import (
	"cmp"
	"slices"

	"github.com/verify/verify/internal/template"
	"github.com/verify/verify/internal/yamldoc"
)

// entry is a test or action on its way through the documents that may add to it.
type entry struct {
	node *yamldoc.Node
	from *visit
	// ownNeeds says that needs does not come from defaults.
	ownNeeds bool
}

// assemble fills the pipeline from the documents that -m picks.
func (l *loader) assemble() {
	picked := map[*visit]bool{}
	for _, v := range l.order {
		if len(l.Modules) == 0 || slices.Contains(l.Modules, v.name) {
			v.reach(picked)
		}
		if v.own {
			l.markTemplates(v.node)
		}
	}
	for _, e := range l.layer("verify") {
		if picked[e.from] {
			l.addTest(e)
		}
	}
	for _, e := range l.layer("customActions") {
		if picked[e.from] {
			l.addAction(e)
		}
	}
	for _, v := range l.order {
		if picked[v] {
			stages := v.node.Without("apiVersion", "kind", "metadata", "requires", "profiles", "defaults", "verify", "customActions", "resourceSelector")
			l.pipeline.Modules = append(l.pipeline.Modules, Module{l.source(v.node, v), v.name, yamldoc.Decode[Stages](&l.Checker, stages, "the config")})
		}
	}
	l.checkNeeds()
	l.locate()
}

func (l *loader) source(node *yamldoc.Node, from *visit) Source {
	return Source{node: node, required: from.required, templates: l.templates}
}

// reach adds v and all that it requires.
func (v *visit) reach(reached map[*visit]bool) {
	if !reached[v] {
		reached[v] = true
		for _, required := range v.requires {
			required.reach(reached)
		}
	}
}

// layer lists the entries under a key. A document's defaults go under its own tests and
// those that it requires. In verify/v1, an entry named like a required one goes over that.
func (l *loader) layer(key string) []*entry {
	var entries []*entry
	for _, v := range l.order {
		reached := map[*visit]bool{}
		v.reach(reached)
		required := map[string]*entry{}
		for _, e := range entries {
			if reached[e.from] && v.own {
				required[e.node.Get("name").Str()] = e
			}
		}
		for _, node := range v.node.Get(key).Elements() {
			if !node.Is(yamldoc.Map) {
				continue // already reported
			}
			node = l.normalizeMode(node)
			name := node.Get("name").Str()
			e := required[name]
			if delete(required, name); e == nil {
				e = &entry{from: v}
				entries = append(entries, e)
			}
			e.node, e.ownNeeds = overlay(e.node, node), e.ownNeeds || node.Get("needs") != nil
		}
		if key == "verify" {
			l.applyDefaults(v.node.Get("defaults"), entries, reached)
		}
	}
	return entries
}

func (l *loader) applyDefaults(defaults *yamldoc.Node, entries []*entry, reached map[*visit]bool) {
	if defaults.Get("name") != nil {
		l.Problems.Add(defaults.PosOf("name").Errorf("defaults cannot have a name: each test needs its own"))
	}
	defaults = l.normalizeMode(defaults.Without("name"))
	for _, e := range entries {
		if reached[e.from] {
			e.node = overlay(defaults, e.node)
		}
	}
}

// locate takes the context and namespace from the last config that names them, which is the one that requires the others.
func (l *loader) locate() {
	var releases []Release
	var namespace, releaseNamespace func() (string, error)
	expand := func(m Module, key, text string) func() (string, error) {
		return func() (string, error) {
			expanded, err := template.Expand(text, l.Env)
			if err != nil {
				return "", m.Errorf(key, "the namespace cannot be worked out: %v", err)
			}
			return expanded, nil
		}
	}
	for _, m := range l.pipeline.Modules {
		l.pipeline.KubeContext = cmp.Or(m.Deploy.KubeContext, l.pipeline.KubeContext)
		if kubectl := m.Deploy.Kubectl; kubectl != nil && kubectl.DefaultNamespace != "" {
			namespace = expand(m, "deploy.kubectl.defaultNamespace", kubectl.DefaultNamespace)
		}
		for _, release := range m.Releases() {
			releases, releaseNamespace = append(releases, release), expand(m, "deploy.helm.releases.0.namespace", release.Namespace)
		}
	}
	if l.pipeline.namespace = namespace; namespace == nil && len(releases) == 1 {
		l.pipeline.namespace = releaseNamespace
	}
	if own := l.pipeline.KubeContext; l.contextProfile != nil && l.KubeContext == "" && own != "" && own != l.kubeContext() {
		l.Problems.Add(l.contextProfile.PosOf("activation").Errorf(
			"this profile is active because the context is %q, but deploy.kubeContext changes it to %q", l.kubeContext(), own))
	}
}
