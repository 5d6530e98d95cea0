package plan

import (
	"fmt"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// newSelector holds the rules of all modules, as in Skaffold. Those of the caller's file replace them, kind by kind.
func newSelector(pipeline *config.Pipeline, fromFile config.ResourceSelector) manifest.Selector {
	var selector manifest.Selector
	for _, written := range []config.ResourceSelector{pipeline.ResourceSelector, fromFile} {
		var allow, deny []manifest.Rule
		for _, filter := range written.Allow {
			allow = append(allow, manifest.Rule{GroupKind: filter.GroupKind, Paths: filter.Image})
		}
		for _, filter := range written.Deny {
			rule := manifest.Rule{GroupKind: filter.GroupKind, Paths: filter.Image}
			if len(filter.Image)+len(filter.Labels)+len(filter.PodSpec) == 0 {
				rule.Paths = []string{manifest.EveryImage}
			}
			deny = append(deny, rule)
		}
		selector = selector.With(allow, deny)
	}
	return selector
}

// unreplacedWarnings are of the fields that name one of the run's images, and yet do not get it.
func (v *values) unreplacedWarnings(objects []manifest.Object) []string {
	var warnings []string
	for _, found := range v.selector.Unreplaced(objects) {
		_, isArtifact := v.artifact(found.Name)
		_, isSupplied := v.supplied[v.spelling(found.Name)]
		if isArtifact || isSupplied {
			warnings = append(warnings, fmt.Sprintf("%s names the image %s in %s, where it is not replaced, and so may run older code; "+
				"if that field takes a whole image, list it for %s under resourceSelector.allow",
				found.Object, found.Name, found.Path, found.GroupKind))
		}
	}
	return warnings
}

func (v *values) warnOfUnreplaced(objects []manifest.Object, sink result.Sink) {
	for _, warning := range v.unreplacedWarnings(objects) {
		sink.Warnf("%s", warning)
	}
}

// namesIn lists the images that the objects may run, replaced or not. The application's check has to know the builds of them all.
func (v *values) namesIn(objects []manifest.Object) []string {
	names := v.selector.Images(objects)
	for _, found := range v.selector.Unreplaced(objects) {
		names = append(names, found.Name)
	}
	return names
}
