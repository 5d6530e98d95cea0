package expression

import (
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// AnyItem is the step of a Path that goes into each item of a list, or each value of a map.
const AnyItem = "*"

// Path begins with a variable, and goes on with the names of fields.
type Path []string

func (p Path) String() string {
	return strings.ReplaceAll(strings.Join(p, "."), "."+AnyItem, "["+AnyItem+"]")
}

// describe says what is at the path, as in `json.tags[*].id is 1, 2`. show writes one value.
func (p Path) describe(variables Variables, show func(any) string) string {
	values := []any{variables}
	for i, step := range p {
		if step != AnyItem && slices.ContainsFunc(values, isList) {
			return p[:i].describe(variables, show)
		}
		var next []any
		for _, value := range values {
			next = append(next, valuesAt(value, step)...)
		}
		values = next
	}
	if len(values) == 0 {
		return p.String() + " is not there"
	}
	const mostValues = 10
	var shown []string
	for _, value := range values[:min(len(values), mostValues)] {
		shown = append(shown, show(value))
	}
	if len(values) > mostValues {
		shown = append(shown, "…")
	}
	return p.String() + " is " + strings.Join(shown, ", ")
}

func isList(value any) bool {
	_, is := value.([]any)
	return is
}

func valuesAt(value any, step string) []any {
	if items, hasItems := value.([]any); hasItems {
		return items
	}
	fields, _ := value.(map[string]any) // anything else has no fields
	var found []any
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key == step || step == AnyItem {
			found = append(found, fields[key])
		}
	}
	return found
}

// bindings give what each variable of the macros around an expression stands for. That is nil where it is not known.
type bindings map[string]Path

// pathsIn leaves out a path that another goes on from.
func pathsIn(root ast.Expr) []Path {
	var all []Path
	collect(root, bindings{}, &all)
	var longest []Path
	for i, path := range all {
		isExtended := slices.ContainsFunc(all, func(other Path) bool { return len(other) > len(path) && slices.Equal(other[:len(path)], path) })
		isRepeated := slices.ContainsFunc(all[:i], func(other Path) bool { return slices.Equal(other, path) })
		if !isExtended && !isRepeated {
			longest = append(longest, path)
		}
	}
	return longest
}

func collect(e ast.Expr, bound bindings, paths *[]Path) {
	if path := pathOf(e, bound); path != nil {
		*paths = append(*paths, path)
	}
	if e.Kind() != ast.ComprehensionKind {
		for _, part := range partsOf(e) {
			collect(part, bound, paths)
		}
		return
	}
	loop := e.AsComprehension()
	collect(loop.IterRange(), bound, paths)
	inner := maps.Clone(bound)
	inner[loop.AccuVar()], inner[loop.IterVar()] = nil, extended(pathOf(loop.IterRange(), bound), AnyItem)
	collect(loop.LoopStep(), inner, paths)
}

func partsOf(e ast.Expr) []ast.Expr {
	switch e.Kind() {
	case ast.SelectKind:
		return []ast.Expr{e.AsSelect().Operand()}
	case ast.ListKind:
		return e.AsList().Elements()
	case ast.MapKind:
		var parts []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
		return parts
	case ast.CallKind:
		if call := e.AsCall(); call.IsMemberFunction() {
			return append([]ast.Expr{call.Target()}, call.Args()...)
		}
		return e.AsCall().Args()
	default:
		return nil
	}
}

// pathOf is nil for an expression whose value is not simply found at a path.
func pathOf(e ast.Expr, bound bindings) Path {
	switch e.Kind() {
	case ast.IdentKind:
		if path, isBound := bound[e.AsIdent()]; isBound {
			return path
		}
		return Path{e.AsIdent()}
	case ast.SelectKind:
		return extended(pathOf(e.AsSelect().Operand(), bound), e.AsSelect().FieldName())
	case ast.CallKind:
		return pathOfCall(e.AsCall(), bound)
	case ast.ComprehensionKind:
		if loop := e.AsComprehension(); isFilter(loop) {
			return pathOf(loop.IterRange(), bound)
		}
		return nil
	default:
		return nil
	}
}

func pathOfCall(call ast.CallExpr, bound bindings) Path {
	args := call.Args()
	switch call.FunctionName() {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return extended(pathOf(args[0], bound), stepOf(args[1]))
	case operators.In:
		// Of a map this asks for a field. Where the value turns out to be a list, the path's last step means nothing.
		if key := stepOf(args[0]); key != AnyItem {
			return extended(pathOf(args[1], bound), key)
		}
	case operators.Add:
		// Lists that are joined have items of one shape.
		return pathOf(args[0], bound)
	case "orValue", "value":
		if call.IsMemberFunction() {
			return pathOf(call.Target(), bound)
		}
	}
	return nil
}

func stepOf(index ast.Expr) string {
	if index.Kind() == ast.LiteralKind {
		if key, isText := index.AsLiteral().Value().(string); isText {
			return key
		}
	}
	return AnyItem
}

// isFilter knows what the macro filter becomes: `condition ? result + [item] : result`.
func isFilter(loop ast.ComprehensionExpr) bool {
	step := loop.LoopStep().AsCall()
	if step.FunctionName() != operators.Conditional {
		return false
	}
	sum := step.Args()[1].AsCall()
	if sum.FunctionName() != operators.Add {
		return false
	}
	added := sum.Args()[1].AsList().Elements()
	return len(added) == 1 && added[0].AsIdent() == loop.IterVar()
}

func extended(path Path, step string) Path {
	if path == nil {
		return nil
	}
	return append(slices.Clone(path), step)
}
