package runner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

func ExampleRun() {
	database := runner.Task{Name: "database", Role: result.Support, Run: func(_ context.Context, scope *runner.Scope) result.Verdict {
		scope.Defer(result.Resource{Kind: "database", Name: "scratch"}, func(context.Context) error {
			fmt.Println("dropping the database")
			return nil
		})
		return result.Verdict{Outcome: result.Passed}
	}}
	query := runner.Task{Name: "query", Role: result.Test, Needs: []string{"database"}, Retries: 1}
	query.Run = func(_ context.Context, scope *runner.Scope) result.Verdict {
		if fmt.Println(scope.Try.Label()); scope.Try.Attempt == 1 {
			return result.Verdict{Outcome: result.Failed}
		}
		return result.Verdict{Outcome: result.Passed}
	}
	run, err := runner.Run(context.Background(), []runner.Task{database, query}, runner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Outcome(), "flaky:", run.Tasks[1].Flaky)
	// Output:
	// attempt 1
	// attempt 2
	// dropping the database
	// passed flaky: true
}
