package config

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// Schema is a JSON Schema of the config, for editors.
func Schema() ([]byte, error) {
	b := schemaBuilder{definitions: map[string]*schema{}}
	root := b.object(reflect.TypeFor[document]())
	root.Dialect, root.Title, root.Required, root.Definitions = "http://json-schema.org/draft-07/schema#", "verify config", []string{"apiVersion"}, b.definitions
	return json.MarshalIndent(root, "", "  ")
}

type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Others is false, or the schema of a map's values.
	Others      json.RawMessage    `json:"additionalProperties,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

type schemaBuilder struct{ definitions map[string]*schema }

// of allows null everywhere and numbers for strings, as the loader does.
func (b schemaBuilder) of(t reflect.Type) *schema {
	t = yamldoc.Deref(t)
	switch value := reflect.Zero(t).Interface().(type) {
	case yamldoc.Enum:
		return &schema{Enum: value.YAMLValues()}
	case yamldoc.Union:
		union := &schema{}
		for _, form := range value.YAMLForms() {
			union.AnyOf = append(union.AnyOf, b.of(form))
		}
		return union
	}
	switch {
	case isOpaque(t) || t == reflect.TypeFor[Values]() || t.Name() == "FieldsV1":
		return &schema{}
	case yamldoc.SelfDecoding(t):
		return &schema{Type: []string{"string", "number", "null"}}
	}
	switch t.Kind() {
	case reflect.Struct:
		if t.Name() == "" {
			return b.object(t)
		}
		name := strings.ReplaceAll(t.String(), "config.", "")
		if b.definitions[name] == nil {
			b.definitions[name] = &schema{} // a type may hold itself
			b.definitions[name] = b.object(t)
		}
		// Wrapped, because draft 7 ignores a description beside a reference.
		return &schema{AnyOf: []*schema{{Ref: "#/definitions/" + name}}}
	case reflect.Map:
		values, _ := json.Marshal(b.of(t.Elem())) // a schema always encodes
		return &schema{Type: []string{"object", "null"}, Others: values}
	case reflect.Slice:
		return &schema{Type: []string{"array", "null"}, Items: b.of(t.Elem())}
	case reflect.Bool:
		return &schema{Type: []string{"boolean", "null"}}
	case reflect.String:
		return &schema{Type: []string{"string", "number", "boolean", "null"}}
	default:
		return &schema{Type: []string{"integer", "null"}}
	}
}

func (b schemaBuilder) object(t reflect.Type) *schema {
	object := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Others: json.RawMessage("false")}
	for _, key := range yamldoc.Keys(t) {
		property := b.of(key.Type)
		property.Description = key.Tag.Get("doc")
		if documented, ok := reflect.Zero(key.Owner).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
			property.Description = documented.SwaggerDoc()[key.Name]
		}
		if use := key.Tag.Get("use"); use != "" {
			property.Description = "Skaffold's, " + use + " here. " + property.Description
		}
		object.Properties[key.Name] = property
	}
	return object
}
