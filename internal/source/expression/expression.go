// Package expression compiles and evaluates the CEL expressions of a config.
package expression

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"
)

// costLimit is five times what Kubernetes allows one validation rule, and takes about a second to reach.
const costLimit = 5_000_000

var (
	// ErrMissing says that an expression has read a field or an item that is not there, which may be yet to come.
	ErrMissing = errors.New("it reads something that is not there")
	// ErrTooCostly says that an expression was stopped.
	ErrTooCostly = fmt.Errorf("it was stopped at CEL's cost of %d", costLimit)
)

// Variables are the values that an expression reads. They are JSON, and so have no Go type of their own.
type Variables = map[string]any

// Scope declares the variables of one kind of expression.
type Scope func() (*cel.Env, error)

var (
	// OverObject has the variable object.
	OverObject = newScope(cel.Variable("object", cel.MapType(cel.StringType, cel.DynType)))
	// OverReply has status, headers, body and json.
	OverReply = newScope(
		cel.Variable("status", cel.IntType),
		cel.Variable("headers", cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable("body", cel.StringType),
		cel.Variable("json", cel.DynType),
	)
)

// newScope leaves the work until an expression needs it, since most commands have none.
func newScope(variables ...cel.EnvOption) Scope {
	return sync.OnceValues(func() (*cel.Env, error) {
		return cel.NewEnv(append(variables,
			cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(), ext.Sets(),
			cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		)...)
	})
}

// Expression is true or false. It is safe for concurrent use.
type Expression struct {
	Text string
	// Paths lead to all that it reads.
	Paths []Path

	program cel.Program
}

// Compile refuses an expression that could never be true or false.
func Compile(scope Scope, text string) (*Expression, error) {
	env, err := scope()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the expression is empty")
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.TrimSuffix(first.Message, " (in container '')")
		return nil, fmt.Errorf("invalid expression, at its line %d, column %d: %s", first.Location.Line(), first.Location.Column()+1, message)
	}
	if gives := checked.OutputType(); !gives.IsExactType(cel.BoolType) && !gives.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression must be true or false, and gives a value of type %s", gives)
	}
	program, err := env.Program(checked, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(100))
	if err != nil {
		return nil, fmt.Errorf("invalid expression: %w", err)
	}
	return &Expression{Text: strings.Join(strings.Fields(text), " "), Paths: pathsIn(checked.NativeRep().Expr()), program: program}, nil
}

// Holds evaluates the expression. With an error, it is neither true nor false.
func (e *Expression) Holds(ctx context.Context, variables Variables) (bool, error) {
	value, _, err := e.program.ContextEval(ctx, variables)
	if err != nil {
		return false, classify(err)
	}
	holds, isBool := value.Value().(bool)
	if !isBool {
		return false, fmt.Errorf("it gives a value of type %s, and not true or false", value.Type().TypeName())
	}
	return holds, nil
}

// classify goes by CEL's words, since it has no type for a missing field.
func classify(err error) error {
	stop, isStopped := errors.AsType[interpreter.EvalCancelledError](err)
	switch text := err.Error(); {
	case isStopped && stop.Cause == interpreter.CostLimitExceeded:
		return ErrTooCostly
	case strings.HasPrefix(text, "no such key"), strings.HasPrefix(text, "index out of"):
		return fmt.Errorf("%w (%s)", ErrMissing, text)
	}
	return err
}

// Explain shows an expression that is not true beside the values that it reads. show writes one of them.
func (e *Expression) Explain(variables Variables, show func(Path, any) string) string {
	if len(e.Paths) == 0 {
		return fmt.Sprintf("`%s` is false", e.Text)
	}
	var actual []string
	for _, path := range e.Paths {
		actual = append(actual, path.describe(variables, func(value any) string { return show(path, value) }))
	}
	return fmt.Sprintf("wanted `%s`, but %s", e.Text, strings.Join(actual, "; "))
}
