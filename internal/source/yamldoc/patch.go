package yamldoc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/textfile"
)

// Patch applies one RFC 6902 operation. Unlike a JSON library it keeps positions. As in Skaffold,
// op defaults to replace, and a step of the form key=value picks the list item that has that field.
func Patch(document, operation *Node) (*Node, error) {
	op, path, value := cmp.Or(operation.Get("op").Str(), "replace"), operation.Get("path").Str(), operation.Get("value")
	if op == "move" || op == "copy" {
		removed, err := edit(document, operation.Get("from").Str(), false, func(old *Node) *Node { value = old; return nil })
		if err != nil {
			return nil, err
		}
		if op == "move" {
			document = removed
		}
		op = "add"
	}
	if value == nil && op != "remove" {
		return nil, fmt.Errorf("%s needs a value", op)
	}
	equal := true
	patched, err := edit(document, path, op == "add", func(old *Node) *Node {
		switch op {
		case "remove":
			return nil
		case "test":
			equal = bytes.Equal(old.JSON(), value.JSON())
			return old
		}
		return value
	})
	switch {
	case err != nil:
		return nil, err
	case !equal:
		return nil, fmt.Errorf("%s is not %s", path, value.JSON())
	case !patched.fits(new(textfile.MaxValues), MaxDepth):
		return nil, errors.New("the result exceeds the limits on size and nesting")
	}
	return patched, nil
}

// At is the value that a patch's path leads to, or nil.
func At(document *Node, pointer string) *Node {
	var found *Node
	// A path that leads nowhere leaves it nil.
	_, _ = edit(document, pointer, false, func(old *Node) *Node {
		found = old
		return old
	})
	return found
}

func edit(document *Node, pointer string, insert bool, change func(old *Node) *Node) (*Node, error) {
	if !strings.HasPrefix(pointer, "/") {
		return nil, fmt.Errorf("the path %q does not start with /", pointer)
	}
	steps := strings.Split(pointer[1:], "/")
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	edited, err := editAt(document, steps, insert, change)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pointer, err)
	}
	return edited, nil
}

// editAt replaces the value at the end of steps by what change returns, or removes it for nil.
// With insert, the place need not exist yet, and in a list it is a new one.
func editAt(n *Node, steps []string, insert bool, change func(old *Node) *Node) (*Node, error) {
	if len(steps) == 0 {
		return change(n), nil
	}
	step, last := steps[0], len(steps) == 1
	if n.Is(List) || insert && n.Absent() && (step == "-" || step == "0") {
		items := slices.Clone(n.Elements())
		at, found := itemIndex(items, step)
		if insert && last && at >= 0 && at <= len(items) {
			added := change(nil)
			return NewList(slices.Insert(items, at, added), cmp.Or(n, added).Pos), nil
		} else if !found {
			return nil, fmt.Errorf("the list has no item %s", step)
		}
		item, err := editAt(items[at], steps[1:], insert, change)
		items[at] = item
		if item == nil {
			items = slices.Delete(items, at, at+1)
		}
		return NewList(items, n.Pos), err
	}
	if n.index(step) < 0 && (!insert || !n.Absent() && !n.Is(Map)) {
		var keys []string
		for _, field := range n.Entries() {
			keys = append(keys, field.Key)
		}
		return nil, fmt.Errorf("there is no key %q%s", step, suggest.Hint(step, keys))
	}
	value, err := editAt(n.Get(step), steps[1:], insert, change)
	if value == nil {
		return n.Without(step), err
	}
	return n.With(step, value), err
}

func itemIndex(items []*Node, step string) (at int, found bool) {
	if step == "-" {
		return len(items), false
	}
	if key, value, isFilter := strings.Cut(step, "="); isFilter {
		at = slices.IndexFunc(items, func(item *Node) bool { return item.Get(key).Str() == value })
		return at, at >= 0
	}
	at, err := strconv.Atoi(step)
	if err != nil {
		return -1, false
	}
	return at, at >= 0 && at < len(items)
}

// fits keeps repeated copies from blowing a tree up.
func (n *Node) fits(budget *int, depth int) bool {
	*budget -= 1 + len(n.Text)/32
	if *budget < 0 || depth < 0 {
		return false
	}
	return !slices.ContainsFunc(n.Items, func(item *Node) bool { return !item.fits(budget, depth-1) }) &&
		!slices.ContainsFunc(n.Fields, func(field Field) bool { return !field.Value.fits(budget, depth-1) })
}
