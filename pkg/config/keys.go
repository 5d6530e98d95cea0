package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/source/yamldoc"
)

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
	// Type reads like "list of string".
	Type string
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
		key.Type = typeName(field.Type)
		inner := yamldoc.Deref(field.Type)
		for inner.Kind() == reflect.Slice && !isOpaque(inner) {
			inner = yamldoc.Deref(inner.Elem())
		}
		isOwnStruct := inner.Kind() == reflect.Struct && !strings.HasPrefix(inner.PkgPath(), "k8s.io/")
		key.Whole = key.Use != Honoured || !isOwnStruct || isListedElsewhere(key.Path) || slices.Contains(within, inner)
		keys = append(keys, key)
		if !key.Whole {
			keys = append(keys, keysOf(inner, key.Path+".", append(slices.Clip(within), inner))...)
		}
	}
	return keys
}

func isListedElsewhere(path string) bool {
	return path == "defaults" || path == "teardown" || strings.HasSuffix(path, ".hooks") && path != "deploy.kubectl.hooks"
}

func typeName(t reflect.Type) string {
	t = yamldoc.Deref(t)
	switch value := reflect.Zero(t).Interface().(type) {
	case yamldoc.Enum:
		return strings.Join(value.YAMLValues(), " or ")
	case yamldoc.Union:
		var forms []string
		for _, form := range value.YAMLForms() {
			forms = append(forms, typeName(form))
		}
		return strings.Join(slices.Compact(forms), ", or ")
	case Duration:
		return "duration"
	case intstr.IntOrString:
		return "number or name"
	}
	switch kind := t.Kind(); {
	case isOpaque(t):
		return "any"
	case kind == reflect.Slice:
		return "list of " + typeName(t.Elem())
	case kind == reflect.Struct || kind == reflect.Map:
		return "map"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	}
	return "number"
}
