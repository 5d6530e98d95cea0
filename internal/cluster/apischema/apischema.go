// Package apischema knows the fields of a cluster's kinds, from the OpenAPI documents that it publishes.
package apischema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Document describes the kinds of one group and version.
type Document struct {
	Components struct {
		Schemas map[string]*definition `json:"schemas"`
	} `json:"components"`
}

// definition has the little that we read of an OpenAPI schema. The document of Kubernetes' core group has megabytes.
type definition struct {
	Ref           string                    `json:"$ref"`
	AllOf         []*definition             `json:"allOf"`
	Type          string                    `json:"type"`
	Properties    map[string]*definition    `json:"properties"`
	Values        *valuesDefinition         `json:"additionalProperties"`
	Items         *definition               `json:"items"`
	IsOpen        bool                      `json:"x-kubernetes-preserve-unknown-fields"`
	IsIntOrString bool                      `json:"x-kubernetes-int-or-string"`
	ListType      string                    `json:"x-kubernetes-list-type"`
	ListKeys      []string                  `json:"x-kubernetes-list-map-keys"`
	MergeKey      string                    `json:"x-kubernetes-patch-merge-key"`
	Kinds         []metav1.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
}

// valuesDefinition may also be written as true, for values of any shape.
type valuesDefinition struct{ definition }

func (v *valuesDefinition) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, &v.definition)
}

// Kind is the shape of a whole object. It is not known if the document lacks the kind.
func (d *Document) Kind(kind schema.GroupVersionKind) Shape {
	for _, candidate := range d.Components.Schemas {
		if slices.Contains(candidate.Kinds, metav1.GroupVersionKind(kind)) {
			return d.shapeOf(candidate)
		}
	}
	return Shape{}
}

func (d *Document) shapeOf(written *definition) Shape {
	if written == nil {
		return Shape{}
	}
	// A reference that has a description is wrapped in allOf.
	reference := written.Ref
	if len(written.AllOf) == 1 && written.Type == "" {
		reference = written.AllOf[0].Ref
	}
	if reference == "" {
		return Shape{document: d, definition: written}
	}
	name := strings.TrimPrefix(reference, "#/components/schemas/")
	return Shape{document: d, definition: d.Components.Schemas[name], name: name}
}

// Shape describes a value. Its zero value knows nothing, and so allows anything.
type Shape struct {
	document   *Document
	definition *definition
	name       string
}

// IsKnown is false for a value of which the cluster says nothing.
func (s Shape) IsKnown() bool { return s.definition != nil }

// Type is object, array, string, integer, number or boolean. It is empty for a value that may be of several.
func (s Shape) Type() string {
	if !s.IsKnown() || s.IsQuantity() || s.IsIntOrString() {
		return ""
	}
	return s.definition.Type
}

// IsQuantity reports whether the value is one like 500m, which has many spellings.
func (s Shape) IsQuantity() bool { return strings.HasSuffix(s.name, ".resource.Quantity") }

// IsIntOrString reports whether the value is one like a port, which may be a number or a name.
func (s Shape) IsIntOrString() bool {
	return strings.HasSuffix(s.name, ".IntOrString") || s.IsKnown() && s.definition.IsIntOrString
}

// Field is the shape of a field. mayExist is false if no such value can have it.
func (s Shape) Field(name string) (field Shape, mayExist bool) {
	if s.Type() == "" {
		return Shape{}, true
	}
	own := s.definition
	switch {
	case own.Type != "object":
		return Shape{}, false
	case own.Properties[name] != nil:
		return s.document.shapeOf(own.Properties[name]), true
	case own.Values != nil:
		return s.document.shapeOf(&own.Values.definition), true
	}
	return Shape{}, own.IsOpen || len(own.Properties) == 0
}

// FieldNames lists the fields that are declared.
func (s Shape) FieldNames() []string {
	if !s.IsKnown() {
		return nil
	}
	return slices.Sorted(maps.Keys(s.definition.Properties))
}

// Item is the shape of a list's items, or of a map's values.
func (s Shape) Item() Shape {
	switch {
	case !s.IsKnown():
		return Shape{}
	case s.definition.Values != nil:
		return s.document.shapeOf(&s.definition.Values.definition)
	}
	return s.document.shapeOf(s.definition.Items)
}

// ListKeys are the fields that tell a list's items apart, the main one first. Most lists have none.
func (s Shape) ListKeys() []string {
	switch {
	case !s.IsKnown():
		return nil
	case s.definition.MergeKey != "":
		return []string{s.definition.MergeKey}
	}
	return s.definition.ListKeys
}

// IsSet reports whether the value is a list whose order means nothing.
func (s Shape) IsSet() bool { return s.IsKnown() && s.definition.ListType == "set" }
