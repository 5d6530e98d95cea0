// Package template expands Go templates as Skaffold's are written, with Sprig's
// functions and cmd, except that an unset variable is an error.
package template

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
)

// UnsetError names a variable that a template needs.
type UnsetError struct{ Name string }

func (e *UnsetError) Error() string {
	return fmt.Sprintf("the variable %s is not set; set it, or write {{default \"value\" .%[1]s}}", e.Name)
}

var missingKey = regexp.MustCompile(`map has no entry for key "([^"]*)"`)

// Expand fills text in from vars. A variable may be unset only where the template
// tests for that, with if, with, default or the like.
func Expand(text string, vars map[string]string) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	functions := sprig.TxtFuncMap()
	functions["cmd"] = output
	functions["env"] = func(name string) string { return vars[name] }
	functions["expandenv"] = func(text string) string { return os.Expand(text, func(name string) string { return vars[name] }) }
	parsed, err := template.New("").Funcs(functions).Option("missingkey=error").Parse(text)
	if err != nil {
		return "", fmt.Errorf("invalid template: %s", strings.TrimPrefix(err.Error(), "template: :"))
	}
	known := map[string]string{}
	allowUnset(parsed.Root, false, known)
	maps.Copy(known, vars)
	var out strings.Builder
	if err := parsed.Execute(&out, known); err != nil {
		if m := missingKey.FindStringSubmatch(err.Error()); m != nil {
			return "", &UnsetError{m[1]}
		}
		return "", err
	}
	return out.String(), nil
}

// allowUnset gives an empty value to each variable that stands where emptiness is expected.
func allowUnset(node parse.Node, expected bool, vars map[string]string) {
	branch := func(b parse.BranchNode) {
		allowUnset(b.Pipe, true, vars)
		allowUnset(b.List, false, vars)
		allowUnset(b.ElseList, false, vars)
	}
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			for _, child := range node.Nodes {
				allowUnset(child, false, vars)
			}
		}
	case *parse.ActionNode:
		allowUnset(node.Pipe, false, vars)
	case *parse.IfNode:
		branch(node.BranchNode)
	case *parse.WithNode:
		branch(node.BranchNode)
	case *parse.PipeNode:
		expected = expected || slices.ContainsFunc(node.Cmds, func(c *parse.CommandNode) bool {
			return slices.Contains([]string{"default", "coalesce", "empty", "or"}, c.Args[0].String())
		})
		for _, command := range node.Cmds {
			for _, argument := range command.Args {
				allowUnset(argument, expected, vars)
			}
		}
	case *parse.FieldNode:
		if expected {
			vars[node.Ident[0]] = ""
		}
	}
}

func output(name string, args ...string) (string, error) {
	out, err := exec.Command(name, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(failure.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}
