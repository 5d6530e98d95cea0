package template

import (
	"maps"
	"os"
	"slices"
	"text/template"
	"text/template/parse"
)

// Uses is what the value of some templates depends on. Its zero value is nothing.
type Uses struct {
	// Names are the variables that they name, in order.
	Names []string
	// Any says that they can read variables that they do not name, as `{{toJson .}}` does.
	Any bool
	// Commands says that they call cmd, whose output can differ from one call to the next.
	Commands bool
}

// Reads reports whether a change of that variable could change the value.
func (u Uses) Reads(name string) bool { return u.Any || slices.Contains(u.Names, name) }

// With is what either u or other depends on.
func (u Uses) With(other Uses) Uses {
	names := slices.Concat(u.Names, other.Names)
	slices.Sort(names)
	return Uses{Names: slices.Compact(names), Any: u.Any || other.Any, Commands: u.Commands || other.Commands}
}

// ValuesIn picks the variables that can be read.
func (u Uses) ValuesIn(vars map[string]string) map[string]string {
	if u.Any {
		return maps.Clone(vars)
	}
	values := map[string]string{}
	for _, name := range u.Names {
		if value, isSet := vars[name]; isSet {
			values[name] = value
		}
	}
	return values
}

// variables is what the syntax tree of a template says about its variables.
type variables struct {
	Uses
	// optional ones stand where an empty value is expected, such as after default.
	optional []string
	// unconditional ones are read whichever branches are taken.
	unconditional []string
}

// position describes where in a template a node stands.
type position struct {
	emptyIsExpected bool
	inBranch        bool
	// dotIsRebound holds inside with and range, where the dot no longer stands for the variables.
	dotIsRebound bool
}

func findVariables(parsed *template.Template) variables {
	var found variables
	for _, defined := range parsed.Templates() {
		found.visit(defined.Root, position{inBranch: defined != parsed})
	}
	slices.Sort(found.Names)
	found.Names = slices.Compact(found.Names)
	return found
}

// firstUnset names a variable that the template is certain to miss, or is empty.
func (v *variables) firstUnset(isSet func(name string) bool) string {
	for _, name := range v.unconditional {
		if !isSet(name) && !slices.Contains(v.optional, name) {
			return name
		}
	}
	return ""
}

func (v *variables) visit(node parse.Node, at position) {
	switch node := node.(type) {
	case *parse.ListNode:
		v.visitList(node, at)
	case *parse.ActionNode:
		v.visitPipe(node.Pipe, at)
	case *parse.TemplateNode:
		v.visitPipe(node.Pipe, at)
	case *parse.PipeNode:
		v.visitPipe(node, at)
	case *parse.ChainNode:
		v.visit(node.Node, at)
	case *parse.IfNode:
		v.visitBranch(node.BranchNode, at)
	case *parse.WithNode:
		v.visitBranch(node.BranchNode, at)
	case *parse.RangeNode:
		v.visitBranch(node.BranchNode, at)
	case *parse.FieldNode:
		if !at.dotIsRebound {
			v.add(node.Ident[0], at)
		}
	case *parse.DotNode:
		v.Any = v.Any || !at.dotIsRebound
	case *parse.VariableNode:
		// $ stands for the variables everywhere.
		if node.Ident[0] == "$" && len(node.Ident) > 1 {
			v.add(node.Ident[1], at)
		} else if node.Ident[0] == "$" {
			v.Any = true
		}
	case *parse.IdentifierNode:
		v.Commands = v.Commands || node.Ident == "cmd"
		// A call with a literal argument does not get here.
		v.Any = v.Any || node.Ident == "env" || node.Ident == "expandenv"
	}
}

func (v *variables) add(name string, at position) {
	v.Names = append(v.Names, name)
	if at.emptyIsExpected {
		v.optional = append(v.optional, name)
	}
	if !at.inBranch {
		v.unconditional = append(v.unconditional, name)
	}
}

func (v *variables) visitList(list *parse.ListNode, at position) {
	if list == nil {
		return
	}
	for _, child := range list.Nodes {
		v.visit(child, at)
	}
}

func (v *variables) visitBranch(branch parse.BranchNode, at position) {
	condition := at
	condition.emptyIsExpected = branch.NodeType != parse.NodeRange
	v.visitPipe(branch.Pipe, condition)

	at.inBranch = true
	v.visitList(branch.ElseList, at)
	at.dotIsRebound = at.dotIsRebound || branch.NodeType != parse.NodeIf
	v.visitList(branch.List, at)
}

func (v *variables) visitPipe(pipe *parse.PipeNode, at position) {
	if pipe == nil {
		return
	}
	for _, command := range pipe.Cmds {
		switch command.Args[0].String() {
		case "default", "coalesce", "empty", "or":
			at.emptyIsExpected = true
		case "and":
			// It stops at its first empty argument.
			at.inBranch = true
		}
	}
	for _, command := range pipe.Cmds {
		names, isLookUp := namesLookedUp(command, at)
		v.Names = append(v.Names, names...)
		if isLookUp {
			continue
		}
		for _, argument := range command.Args {
			v.visit(argument, at)
		}
	}
}

// namesLookedUp knows the calls that name variables in a string: env "A", expandenv "$A" and index . "A".
func namesLookedUp(command *parse.CommandNode, at position) (names []string, isLookUp bool) {
	args := command.Args
	literal, isLiteral := args[len(args)-1].(*parse.StringNode)
	if !isLiteral {
		return nil, false
	}
	switch function := args[0].String(); {
	case function == "env" && len(args) == 2:
		return []string{literal.Text}, true
	case function == "index" && len(args) == 3 && args[1].Type() == parse.NodeDot && !at.dotIsRebound:
		return []string{literal.Text}, true
	case function == "expandenv" && len(args) == 2:
		os.Expand(literal.Text, func(name string) string {
			names = append(names, name)
			return ""
		})
		return names, true
	}
	return nil, false
}
