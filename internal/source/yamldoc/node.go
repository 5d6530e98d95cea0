// Package yamldoc reads YAML and JSON into trees whose every node knows its
// position, and checks such trees against Go types.
package yamldoc

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/verify/verify/internal/source/textfile"
)

// Kind is the type of a node.
type Kind int

// The kinds, which are those of JSON.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "a string", "a number", "true or false", "a list", "a map"}[k]
}

// Node is a value with aliases and merge keys resolved. Nodes are shared between
// trees, so they are never changed: the methods that edit one return a copy.
// A nil node reads as an absent value.
type Node struct {
	Kind Kind
	Pos  textfile.Pos
	// Text is a scalar as it was written, so that 1.10 can still become the string "1.10".
	Text   string
	Items  []*Node
	Fields []Field

	// literal is the JSON form of a Number or Bool.
	literal string
}

// Field is an entry of a Map.
type Field struct {
	Key   string
	Pos   textfile.Pos
	Value *Node
}

// NewString makes a String that is reported at pos.
func NewString(text string, pos textfile.Pos) *Node { return &Node{Kind: String, Text: text, Pos: pos} }

// NewList makes a List that is reported at pos.
func NewList(items []*Node, pos textfile.Pos) *Node { return &Node{Kind: List, Items: items, Pos: pos} }

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Absent reports whether n is missing or null.
func (n *Node) Absent() bool { return n == nil || n.Kind == Null }

// Str is the text of a scalar, and otherwise empty.
func (n *Node) Str() string {
	if n.Absent() {
		return ""
	}
	return n.Text
}

// Elements are the items of a List, and otherwise none.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries are the fields of a Map, and otherwise none.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

func (n *Node) index(key string) int {
	return slices.IndexFunc(n.Entries(), func(f Field) bool { return f.Key == key })
}

// Get follows keys and list indexes, and returns nil where they lead nowhere.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		if i := n.index(key); i >= 0 {
			n = n.Fields[i].Value
		} else if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Elements()) {
			n = n.Items[i]
		} else {
			return nil
		}
	}
	return n
}

// PosOf is the position of the last key on path that exists, or else of n.
func (n *Node) PosOf(path ...string) textfile.Pos {
	if n == nil {
		return textfile.Pos{}
	}
	pos := n.Pos
	for _, key := range path {
		next := n.Get(key)
		if next == nil {
			break
		}
		pos = next.Pos
		if n.Kind == Map {
			pos = n.Fields[n.index(key)].Pos
		}
		n = next
	}
	return pos
}

// With returns a Map like n in which key has the value.
func (n *Node) With(key string, value *Node) *Node {
	field := Field{Key: key, Pos: value.Pos, Value: value}
	if i := n.index(key); i >= 0 {
		field.Pos = n.Fields[i].Pos
	}
	return n.WithField(field)
}

// WithField is With for a key that has a position of its own.
func (n *Node) WithField(field Field) *Node {
	edited := &Node{Kind: Map, Pos: cmp.Or(n, field.Value).Pos, Fields: slices.Clone(n.Entries())}
	if i := n.index(field.Key); i >= 0 {
		edited.Fields[i] = field
	} else {
		edited.Fields = append(edited.Fields, field)
	}
	return edited
}

// WithPath is With for a key inside nested Maps, which are made as needed.
func (n *Node) WithPath(path []string, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	return n.With(path[0], n.Get(path[0]).WithPath(path[1:], value))
}

// Without returns n less those keys.
func (n *Node) Without(keys ...string) *Node {
	if !n.Is(Map) {
		return n
	}
	fields := slices.DeleteFunc(slices.Clone(n.Fields), func(f Field) bool { return slices.Contains(keys, f.Key) })
	return &Node{Kind: Map, Pos: n.Pos, Fields: fields}
}

// MapStrings returns n with each String value changed.
func (n *Node) MapStrings(change func(*Node) *Node) *Node {
	if n.Kind == String {
		return change(n)
	}
	mapped := *n
	mapped.Items, mapped.Fields = slices.Clone(n.Items), slices.Clone(n.Fields)
	for i, item := range n.Items {
		mapped.Items[i] = item.MapStrings(change)
	}
	for i, field := range n.Fields {
		mapped.Fields[i].Value = field.Value.MapStrings(change)
	}
	return &mapped
}

// Merge lays over on top of base: Maps merge key by key, and anything else in over wins.
func Merge(base, over *Node) *Node {
	if over == nil {
		return base
	}
	if !base.Is(Map) || over.Kind != Map {
		return over
	}
	merged := &Node{Kind: Map, Pos: over.Pos}
	for _, field := range base.Fields {
		if over.index(field.Key) < 0 {
			merged.Fields = append(merged.Fields, field)
		}
	}
	for _, field := range over.Fields {
		field.Value = Merge(base.Get(field.Key), field.Value)
		merged.Fields = append(merged.Fields, field)
	}
	return merged
}

// JSON is the node's value as JSON.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

func (n *Node) appendJSON(out []byte) []byte {
	switch {
	case n.Absent():
		return append(out, "null"...)
	case n.Kind == String:
		return appendString(out, n.Text)
	case n.Kind == List:
		out = append(out, '[')
		for i, item := range n.Items {
			out = item.appendJSON(separate(out, i))
		}
		return append(out, ']')
	case n.Kind == Map:
		out = append(out, '{')
		for i, field := range n.Fields {
			out = field.Value.appendJSON(append(appendString(separate(out, i), field.Key), ':'))
		}
		return append(out, '}')
	default:
		return append(out, n.literal...)
	}
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(out, quoted...)
}
