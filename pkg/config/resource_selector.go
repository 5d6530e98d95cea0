package config

import (
	"fmt"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// ResourceSelector says which fields of the application's objects get the built images.
type ResourceSelector struct {
	Allow []ResourceFilter `json:"allow" doc:"Kinds, and the fields in which they get images."`
	Deny  []ResourceFilter `json:"deny" doc:"Kinds, and the fields that stay as they are. With nothing but a groupKind, all do."`
}

// ResourceFilter names fields of a kind.
type ResourceFilter struct {
	GroupKind string   `json:"groupKind" doc:"The kind and its group, as in Deployment.apps or ConfigMap."`
	Image     []string `json:"image" doc:"Paths such as .spec.workers.image, without indexes. .* means the usual fields."`
	Labels    []string `json:"labels" use:"ignored" doc:"Where Skaffold puts its labels."`
	PodSpec   []string `json:"podSpec" use:"ignored" doc:"Where Skaffold adds affinities and tolerations."`
}

// ReadResourceSelector reads a YAML or JSON file that holds what the key resourceSelector would.
func ReadResourceSelector(path string) (ResourceSelector, error) {
	documents, err := yamldoc.ReadFile(path)
	if err != nil || len(documents) == 0 {
		return ResourceSelector{}, err
	}
	var checker yamldoc.Checker
	selector := decodeResourceSelector(&checker, documents[0])
	return selector, checker.Problems.Err()
}

// decodeResourceSelector refuses a rule that could match nothing, since an image would then silently stay as it is.
func decodeResourceSelector(checker *yamldoc.Checker, node *yamldoc.Node) ResourceSelector {
	if node.Absent() {
		return ResourceSelector{}
	}
	for _, list := range []string{"allow", "deny"} {
		for _, rule := range node.Get(list).Elements() {
			kind := rule.Get("groupKind").Str()
			if kind == "" || strings.Contains(kind, "/") {
				checker.Problems.Add(rule.PosOf("groupKind").Errorf("a rule needs a groupKind such as Deployment.apps"))
			}
			for i, path := range rule.Get("image").Elements() {
				if !strings.HasPrefix(path.Str(), ".") || strings.Contains(path.Str(), "[") {
					checker.Problems.Add(rule.PosOf("image", fmt.Sprint(i)).Errorf("a path must read like .spec.containers.image, or .*"))
				}
			}
		}
	}
	return yamldoc.Decode[ResourceSelector](checker, node, "resourceSelector")
}
