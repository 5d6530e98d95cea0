package config_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/pkg/config"
)

func ExampleProblemsOf() {
	_, err := config.Load(context.Background(), config.Options{File: "-", Stdin: strings.NewReader(`apiVersion: verify/v1
verify:
  - {name: smoke, container: {image: busybox}, retrys: 1}
  - {name: load, container: {image: busybox}, shard: 2}
`)})
	for _, problem := range config.ProblemsOf(err) {
		fmt.Printf("%s, line %d, column %d: %s\n", problem.File, problem.Line, problem.Column, problem.Message)
	}
	// Output:
	// <stdin>, line 3, column 48: unknown key "retrys" in an item of verify; did you mean "retries"?
	// <stdin>, line 4, column 47: unknown key "shard" in an item of verify; did you mean "shards"?
}

func TestProblemsOfEveryShapeOfError(t *testing.T) {
	errorOf := func(text string, profiles ...string) error {
		_, err := config.Load(t.Context(), config.Options{File: "-", Stdin: strings.NewReader(text), Profiles: profiles})
		return err
	}
	empty := config.Problem{File: "<stdin>", Line: 1, Column: 1, Message: "the config is empty"}
	notFound := config.Problem{Message: config.ErrNotFound.Error()}
	for _, c := range []struct {
		name string
		err  error
		want []config.Problem
	}{
		{"none", errorOf("apiVersion: verify/v1"), nil},
		{"one that ends the load", errorOf(""), []config.Problem{empty}},
		{"one without a place", errorOf("apiVersion: verify/v1", "ci"), []config.Problem{{Message: `there is no profile "ci"`}}},
		{"wrapped", fmt.Errorf("loading: %w", errorOf("")), []config.Problem{empty}},
		{"joined", errors.Join(config.ErrNotFound, errorOf("")), []config.Problem{notFound, empty}},
	} {
		if got := config.ProblemsOf(c.err); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
