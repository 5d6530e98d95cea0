// Package template expands Go templates as Skaffold's are written, with Sprig's
// functions and cmd, except that an unset variable is an error.
package template

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// UnsetError names a variable that a template needs.
type UnsetError struct{ Name string }

func (e *UnsetError) Error() string {
	return fmt.Sprintf("the variable %s is not set; set it, or write {{default \"value\" .%[1]s}}", e.Name)
}

// Template is a text that has been parsed.
type Template struct {
	parsed    *template.Template
	variables variables
}

// In reports whether a text holds a template.
func In(text string) bool { return strings.Contains(text, "{{") }

var functions = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	all["cmd"] = CommandsUnder(context.Background())
	return all
})

// Parse reads a template without evaluating any of it.
func Parse(text string) (*Template, error) {
	parsed, err := template.New("").Funcs(functions()).Option("missingkey=error").Parse(text)
	if err != nil {
		return nil, fmt.Errorf("invalid template: %s", strings.TrimPrefix(err.Error(), "template: :"))
	}
	return &Template{parsed: parsed, variables: findVariables(parsed)}, nil
}

// Uses says what the template's value depends on.
func (t *Template) Uses() Uses { return t.variables.Uses }

var missingKey = regexp.MustCompile(`map has no entry for key "([^"]*)"`)

// Execute fills the template in from vars. A variable may be unset only where the template
// tests for that, with if, with, default or the like. It is not for concurrent use.
func (t *Template) Execute(vars map[string]string, commands Commands) (string, error) {
	out, err := t.fill(vars, commands)
	if err != nil {
		return "", err
	}
	return out.String(), nil
}

func (t *Template) fill(vars map[string]string, commands Commands) (*filled, error) {
	if commands == nil {
		commands = CommandsUnder(context.Background())
	}
	lookUp := func(name string) string { return vars[name] }
	t.parsed.Funcs(template.FuncMap{
		"cmd":       commands,
		"env":       lookUp,
		"expandenv": func(text string) string { return os.Expand(text, lookUp) },
	})
	data := map[string]string{}
	for _, name := range t.variables.optional {
		data[name] = ""
	}
	maps.Copy(data, vars)

	out := newFilled(t.parsed)
	err := t.parsed.Execute(out, data)
	if err == nil {
		return out, nil
	}
	if match := missingKey.FindStringSubmatch(err.Error()); match != nil {
		return nil, &UnsetError{match[1]}
	}
	return nil, err
}

// Expand parses and executes a text whose variables all exist by now.
func Expand(text string, vars map[string]string) (string, error) {
	return ExpandUnder(context.Background(), text, vars)
}

// ExpandUnder is Expand with commands that end with ctx.
func ExpandUnder(ctx context.Context, text string, vars map[string]string) (string, error) {
	if !In(text) {
		return text, nil
	}
	parsed, err := Parse(text)
	if err != nil {
		return "", err
	}
	return parsed.Execute(vars, CommandsUnder(ctx))
}
