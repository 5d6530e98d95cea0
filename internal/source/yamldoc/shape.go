package yamldoc

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Key is a key that a struct type takes.
type Key struct {
	Name string
	reflect.StructField
	// Owner is the struct that declares the field, which may be an embedded one.
	Owner reflect.Type
}

// Keys lists the keys of a struct by their json tags, those of embedded structs included.
//
// A blank field with the tag shapeOf:"KEY" gives an earlier key its own type. That lets a field of raw JSON, whose Go type
// is public and so cannot change, be checked like any other.
func Keys(t reflect.Type) []Key {
	known, isKnown := keysByType.Load(t)
	if !isKnown {
		known, _ = keysByType.LoadOrStore(t, readKeys(t))
	}
	keys, _ := known.([]Key) // nothing else is stored
	return slices.Clone(keys)
}

// keysByType spares reading the tags again for each of a config's tests.
var keysByType sync.Map

func readKeys(t reflect.Type) []Key {
	var keys []Key
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		shaped := slices.IndexFunc(keys, func(key Key) bool { return key.Name == field.Tag.Get("shapeOf") })
		switch {
		case shaped >= 0:
			keys[shaped].Type = field.Type
		case name == "" && field.Anonymous:
			keys = append(keys, Keys(Deref(field.Type))...)
		case name != "" && name != "-":
			keys = append(keys, Key{Name: name, StructField: field, Owner: t})
		}
	}
	return keys
}

// Shaped is a type that is written like another type.
type Shaped interface {
	YAMLShape() reflect.Type
}

// Enum is a string type with a fixed set of values.
type Enum interface {
	YAMLValues() []string
}

// Union is a type that can be written in several forms, each of another kind. It reads its own JSON.
type Union interface {
	YAMLForms() []reflect.Type
}

// Deref strips pointers and follows Shaped, to give the type that says how a value is written.
func Deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if shaped, ok := reflect.Zero(t).Interface().(Shaped); ok {
		return shaped.YAMLShape()
	}
	return t
}

// SelfDecoding reports whether the type reads its own JSON.
func SelfDecoding(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}
