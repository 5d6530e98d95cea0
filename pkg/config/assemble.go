package config

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/yamldoc"
)

// entry is a test or action on its way through the documents that may add to it.
type entry struct {
	node *yamldoc.Node
	from *visit
	// last is the latest document to have written to it.
	last *visit
	// ownNeeds and ownContainer say that these keys do not come from defaults alone.
	ownNeeds, ownContainer bool
}

// assemble fills the pipeline from the documents that -m picks.
func (l *loader) assemble() {
	for _, v := range l.order {
		if v.own {
			l.markTemplates(v.node)
		}
	}
	for _, e := range l.layer("verify") {
		if e.from.picked {
			l.addTest(e)
		}
	}
	for _, e := range l.layer("customActions") {
		if e.from.picked {
			l.addAction(e)
		}
	}
	l.addModules(slices.DeleteFunc(slices.Clone(l.order), func(v *visit) bool { return !v.picked }))
	l.checkArtifacts()
	l.checkNeeds()
	l.locate()
}

func (l *loader) addModules(visits []*visit) {
	skaffolds := slices.DeleteFunc(slices.Clone(visits), func(v *visit) bool { return v.own })
	for _, v := range visits {
		stages := &yamldoc.Node{Kind: yamldoc.Map, Pos: v.node.Pos}
		for _, key := range yamldoc.Keys(reflect.TypeFor[Stages]()) {
			if value := v.node.Get(key.Name); value != nil {
				stages = stages.With(key.Name, value)
			}
		}
		stages = withValuesAsWritten(stages)
		m := Module{Source: l.source(v.node, v), Name: v.name, Stages: yamldoc.Decode[Stages](&l.Checker, stages, "the config")}
		m.ImpliesManifests = len(skaffolds) == 1 && !v.own && len(m.Manifests.RawYAML) == 0 && m.Manifests.Kustomize == nil && len(m.Releases()) == 0
		for _, required := range v.requires {
			m.Requires = append(m.Requires, slices.Index(visits, required))
		}
		l.pipeline.Modules = append(l.pipeline.Modules, m)
		l.pipeline.Unhonoured = append(l.pipeline.Unhonoured, unhonouredKeys(v)...)
		selector := decodeResourceSelector(&l.Checker, v.node.Get("resourceSelector"))
		l.pipeline.ResourceSelector.Allow = append(l.pipeline.ResourceSelector.Allow, selector.Allow...)
		l.pipeline.ResourceSelector.Deny = append(l.pipeline.ResourceSelector.Deny, selector.Deny...)
		l.addApplicationRules(v)
		l.pipeline.Setup = append(l.pipeline.Setup, l.readSteps(v, "setup")...)
		l.pipeline.Teardown = append(l.readSteps(v, "teardown"), l.pipeline.Teardown...)
	}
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
		// A wrapper has no name to be picked by, and still applies to what is picked in it.
		if !v.picked && (!v.own || v.name != "") {
			continue
		}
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
			delete(required, name)
			if e == nil {
				e = &entry{from: v}
				entries = append(entries, e)
			} else if !reached[e.last] {
				l.Problems.Add(node.PosOf("name").Errorf("%q is also overlaid by %s; pick one of the two with -m", name, e.last))
			}
			e.node, e.last = overlay(e.node, node), v
			e.ownNeeds, e.ownContainer = e.ownNeeds || node.Get("needs") != nil, e.ownContainer || node.Get("container") != nil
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
	var releases []ReleaseEntry
	var namespace, releaseNamespace func(context.Context) (string, error)
	expand := func(m Module, key, text string) func(context.Context) (string, error) {
		return func(ctx context.Context) (string, error) {
			expanded, err := template.ExpandUnder(ctx, text, l.Env)
			if err != nil {
				return "", m.Errorf(key, "the namespace cannot be worked out: %v", err)
			}
			return expanded, nil
		}
	}
	for _, m := range l.pipeline.Modules {
		flags := m.Deploy.Kubectl.applyFlags()
		l.pipeline.KubeContext = cmp.Or(flags.Context, m.Deploy.KubeContext, l.pipeline.KubeContext)
		if kubectl := m.Deploy.Kubectl; kubectl != nil && cmp.Or(flags.Namespace, kubectl.DefaultNamespace) != "" {
			namespace = expand(m, "deploy.kubectl.defaultNamespace", cmp.Or(flags.Namespace, kubectl.DefaultNamespace))
		}
		for _, release := range m.Releases() {
			l.pipeline.KubeContext = cmp.Or(release.helmFlag("--kube-context"), l.pipeline.KubeContext)
			releases, releaseNamespace = append(releases, release), expand(m, release.Key+".namespace", release.Namespace)
		}
	}
	l.pipeline.namespace = namespace
	if namespace == nil && len(releases) == 1 {
		l.pipeline.namespace = releaseNamespace
	}
	if own := l.pipeline.KubeContext; l.contextProfile != nil && l.KubeContext == "" && own != "" && own != l.kubeContext() {
		l.Problems.Add(l.contextProfile.PosOf("activation").Errorf(
			"this profile is active because the context is %q, but deploy.kubeContext changes it to %q", l.kubeContext(), own))
	}
}
