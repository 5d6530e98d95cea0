package config

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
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

// Use is what becomes of a key.
type Use string

// The uses.
const (
	Honoured Use = "honoured"
	// Ignored keys are irrelevant here.
	Ignored Use = "ignored"
	// Refused keys stop the command that would need them.
	Refused Use = "refused"
)

// Key is a key of the grammar.
type Key struct {
	// Path reads like verify.container, without list indexes.
	Path string
	Use  Use
	Doc  string
	// Whole says that the keys under this one are not listed, and share its Use.
	Whole bool
}

// Keys lists the grammar. The sections that a profile can hold are listed only once.
func Keys() []Key { return keysOf(reflect.TypeFor[document](), "", nil) }

func keysOf(t reflect.Type, prefix string, within []reflect.Type) []Key {
	var keys []Key
	for _, field := range yamldoc.Keys(t) {
		if t == reflect.TypeFor[profile]() && field.Owner != t && field.Owner != reflect.TypeFor[profileHead]() {
			continue
		}
		key := Key{Path: prefix + field.Name, Use: Use(cmp.Or(field.Tag.Get("use"), string(Honoured))), Doc: field.Tag.Get("doc")}
		inner := yamldoc.Deref(field.Type)
		for inner.Kind() == reflect.Slice && !isOpaque(inner) {
			inner = yamldoc.Deref(inner.Elem())
		}
		key.Whole = key.Use != Honoured || inner.Kind() != reflect.Struct || strings.HasPrefix(inner.PkgPath(), "k8s.io/") ||
			key.Path == "defaults" || key.Path == "teardown" || strings.HasSuffix(key.Path, ".hooks") && key.Path != "deploy.kubectl.hooks" || slices.Contains(within, inner)
		if keys = append(keys, key); !key.Whole {
			keys = append(keys, keysOf(inner, key.Path+".", append(slices.Clip(within), inner))...)
		}
	}
	return keys
}
