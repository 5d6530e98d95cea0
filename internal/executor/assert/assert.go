// Package assert runs the tests that look at objects in the cluster.
package assert

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the tests that have the key assert.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.OnHost }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.Assert != nil }

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	files := check.NewFiles(test)
	claims, err := readClaims(context.Background(), test, files)
	requires := executor.Requirements{Cluster: true, Inputs: files.Inputs}
	for _, c := range claims {
		requires.Rights = append(requires.Rights, c.needs(test.Settings.Namespace)...)
	}
	return requires, err
}

func (c *claim) needs(namespace string) []rights.Need {
	need := rights.OnResource(c.Resource, c.Namespace)
	if c.partial != nil {
		need = rights.OnObject(c.partial)
	}
	need = need.OrIn(namespace)
	return slices.Concat([]rights.Need{need.To("get", "list", "watch")}, rights.ToExplain(need))
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	return check.Run(ctx, test, attempt.Sink, func(ctx context.Context, clock *check.Clock) (result.Verdict, error) {
		claims, err := readClaims(ctx, test, check.NewFiles(test))
		if err != nil {
			return check.Invalid(err), nil
		}
		attempt.Objects = attempt.Objects.For(attempt.Sink)
		for _, c := range claims {
			if err := c.locate(ctx, attempt); err != nil {
				return result.Verdict{}, err
			}
			if err := c.conform(attempt.Sink); err != nil {
				return check.Invalid(err), nil
			}
		}
		return await(ctx, claims, attempt, clock)
	})
}
