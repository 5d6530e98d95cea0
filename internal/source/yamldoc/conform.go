package yamldoc

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/textfile"
)

// Checker checks trees against Go types, and collects every mismatch. Its zero value is ready.
type Checker struct {
	Problems textfile.Problems
	// Directives lets through the $-keys of a strategic merge patch.
	Directives bool
	// Unknown, if set, is told of unknown keys, which are then no problems.
	Unknown func(pos textfile.Pos, message string)

	keys map[reflect.Type][]Key
}

// Decode reads n into a T. What does not fit is noted in c and left out,
// so that later checks can still find the remaining problems.
func Decode[T any](c *Checker, n *Node, name string) T {
	var value T
	if err := json.Unmarshal(Conform[T](c, n, name).JSON(), &value); err != nil {
		c.Problems.Add(n.Pos.Errorf("%s: %v", name, err))
	}
	return value
}

// Conform returns n as a T needs it: a number becomes a string where one is
// wanted, for instance. Messages call the value name.
func Conform[T any](c *Checker, n *Node, name string) *Node {
	return c.conform(n, reflect.TypeFor[T](), name)
}

func (c *Checker) refuse(n *Node, format string, args ...any) *Node {
	c.Problems.Add(n.Pos.Errorf(format, args...))
	return &Node{Pos: n.Pos}
}

func (c *Checker) mismatch(n *Node, name, wanted string) *Node {
	if n.Kind == List || n.Kind == Map {
		return c.refuse(n, "%s must be %s, not %s", name, wanted, n.Kind)
	}
	return c.refuse(n, "%s must be %s, not %.60q", name, wanted, n.Text)
}

func (c *Checker) conform(n *Node, t reflect.Type, name string) *Node {
	if n.Absent() {
		return n
	}
	t = Deref(t)
	if union, ok := reflect.Zero(t).Interface().(Union); ok {
		n = c.conform(n, formOf(n, union), name)
		if n.Absent() {
			return n
		}
	}
	if SelfDecoding(t) {
		if err := json.Unmarshal(n.JSON(), reflect.New(t).Interface()); err != nil {
			return c.refuse(n, "invalid %s: %v", name, err)
		}
		return n
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return c.conformMap(n, t, name)
	case reflect.Slice:
		return c.conformList(n, t.Elem(), name)
	case reflect.String:
		return c.conformString(n, t, name)
	case reflect.Bool:
		return c.conformBool(n, name)
	case reflect.Int, reflect.Int32, reflect.Int64:
		return c.conformInt(n, t, name)
	default:
		return n
	}
}

// formOf is the form whose kind n has, or else the first.
func formOf(n *Node, union Union) reflect.Type {
	forms := union.YAMLForms()
	for _, form := range forms {
		isMap, isList := form.Kind() == reflect.Map || form.Kind() == reflect.Struct, form.Kind() == reflect.Slice
		if isMap == (n.Kind == Map) && isList == (n.Kind == List) {
			return form
		}
	}
	return forms[0]
}

func (c *Checker) conformMap(n *Node, t reflect.Type, name string) *Node {
	if n.Kind != Map {
		return c.mismatch(n, name, "a map")
	}
	out := &Node{Kind: Map, Pos: n.Pos, Fields: make([]Field, 0, len(n.Fields))}
	for _, field := range n.Fields {
		if !c.Directives || !strings.HasPrefix(field.Key, "$") {
			valueType := c.valueType(t, field, name)
			if valueType == nil {
				continue
			}
			field.Value = c.conform(field.Value, valueType, field.Key)
		}
		out.Fields = append(out.Fields, field)
	}
	return out
}

// valueType is the type that t wants under the field's key, or nil if it takes no such key.
func (c *Checker) valueType(t reflect.Type, field Field, name string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	keys, cached := c.keys[t]
	if !cached {
		if c.keys == nil {
			c.keys = map[reflect.Type][]Key{}
		}
		keys = Keys(t)
		c.keys[t] = keys
	}
	for i := range keys {
		if keys[i].Name == field.Key {
			return keys[i].Type
		}
	}
	names := make([]string, len(keys))
	for i := range keys {
		names[i] = keys[i].Name
	}
	hint := suggest.Hint(field.Key, names)
	if strings.ContainsRune(field.Key, '\u00a0') {
		hint = "; it holds a no-break space, where YAML needs a plain one"
	}
	if message := fmt.Sprintf("unknown key %.60q in %s%s", field.Key, name, hint); c.Unknown != nil {
		c.Unknown(field.Pos, message)
	} else {
		c.Problems.Add(field.Pos.Errorf("%s", message))
	}
	return nil
}

func (c *Checker) conformList(n *Node, element reflect.Type, name string) *Node {
	if n.Kind != List {
		return c.mismatch(n, name, "a list")
	}
	out := &Node{Kind: List, Pos: n.Pos, Items: make([]*Node, len(n.Items))}
	itemName := "an item of " + name
	for i, item := range n.Items {
		switch {
		case item.Kind == Null && item.Text != "" && element.Kind() == reflect.String:
			item = NewString(item.Text, item.Pos) // the ~ of `command: [ls, ~]`
		case item.Kind == Null:
			c.refuse(item, "%s is empty", itemName)
		}
		out.Items[i] = c.conform(item, element, itemName)
	}
	return out
}

func (c *Checker) conformString(n *Node, t reflect.Type, name string) *Node {
	if n.Kind == Map && len(n.Fields) == 1 && n.Fields[0].Pos == n.Pos {
		return c.refuse(n, "%s must be a string; text that holds \": \" needs quotes around it", name)
	}
	if n.Kind == List || n.Kind == Map {
		return c.mismatch(n, name, "a string")
	}
	if enum, ok := reflect.Zero(t).Interface().(Enum); ok && !slices.Contains(enum.YAMLValues(), n.Text) {
		return c.mismatch(n, name, "one of "+strings.Join(enum.YAMLValues(), ", "))
	}
	if n.Kind == String {
		return n
	}
	return NewString(n.Text, n.Pos)
}

// conformBool takes the spellings of YAML 1.1, as kubectl and Skaffold do.
func (c *Checker) conformBool(n *Node, name string) *Node {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "y", "on":
		return &Node{Kind: Bool, Pos: n.Pos, Text: "true", literal: "true"}
	case "false", "no", "n", "off":
		return &Node{Kind: Bool, Pos: n.Pos, Text: "false", literal: "false"}
	}
	return c.mismatch(n, name, "true or false")
}

func (c *Checker) conformInt(n *Node, t reflect.Type, name string) *Node {
	text := n.literal
	if n.Kind == String {
		text = n.Text
	}
	value, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, t.Bits())
	if err != nil {
		return c.mismatch(n, name, "a whole number")
	}
	return &Node{Kind: Number, Pos: n.Pos, Text: n.Text, literal: strconv.FormatInt(value, 10)}
}
