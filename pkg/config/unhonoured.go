package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// WrittenKey is a key of the grammar at one place in a config.
type WrittenKey struct {
	Key
	File string
	Line int
	// Profile is the profile that holds the key, if that is off.
	Profile string
}

func unhonouredKeys(v *visit) []WrittenKey {
	found := unhonouredUnder(v.node.Without("profiles"), reflect.TypeFor[document](), "")
	for _, node := range v.node.Get("profiles").Elements() {
		name := node.Get("name").Str()
		if slices.Contains(v.profiles, name) {
			continue // its keys are in the document now
		}
		for _, key := range unhonouredUnder(node, reflect.TypeFor[profile](), "") {
			key.Profile = name
			found = append(found, key)
		}
	}
	return found
}

// unhonouredUnder searches a value of type t. prefix is the path to it, with a final dot.
func unhonouredUnder(n *yamldoc.Node, t reflect.Type, prefix string) []WrittenKey {
	var found []WrittenKey
	t = yamldoc.Deref(t)
	if t.Kind() == reflect.Slice {
		for _, item := range n.Elements() {
			found = append(found, unhonouredUnder(item, t.Elem(), prefix)...)
		}
		return found
	}
	if t.Kind() != reflect.Struct || strings.HasPrefix(t.PkgPath(), "k8s.io/") {
		return nil
	}
	for _, key := range yamldoc.Keys(t) {
		value, use := n.Get(key.Name), Use(key.Tag.Get("use"))
		switch {
		case value.Absent(), value.Is(yamldoc.Bool) && value.Text == "false":
			// It asks for nothing.
		case use == "":
			found = append(found, unhonouredUnder(value, key.Type, prefix+key.Name+".")...)
		default:
			written := WrittenKey{Key: Key{Path: prefix + key.Name, Use: use, Doc: key.Tag.Get("doc"), Whole: true}}
			written.File, written.Line = Source{node: n}.Position(key.Name)
			found = append(found, written)
		}
	}
	return found
}
