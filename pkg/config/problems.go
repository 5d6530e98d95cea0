package config

import (
	"errors"

	"github.com/verify/verify/internal/source/textfile"
)

// Problem is one thing that is wrong with a config.
type Problem struct {
	// File is the name of the file, or empty for a problem that has no place, such as an unknown profile.
	File string
	// Line and Column count from 1, columns in characters. They are 0 if File is empty.
	Line, Column int
	// Message has neither the place nor the quoted line that the error's text has.
	Message string
}

// ProblemsOf takes an error of this package apart, even one that has been wrapped or joined.
// It gives every problem in the error's order, and at least one unless err is nil.
func ProblemsOf(err error) []Problem {
	if err == nil {
		return nil
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		switch inner := inner.(type) { //nolint:errorlint // errors.As would go on into the first of several problems
		case *textfile.Problem:
			if pos := inner.Pos; pos.File != nil {
				return []Problem{{File: pos.File.Name, Line: pos.Line, Column: pos.Column, Message: inner.Message}}
			}
		case interface{ Unwrap() []error }:
			var problems []Problem
			for _, one := range inner.Unwrap() {
				problems = append(problems, ProblemsOf(one)...)
			}
			if len(problems) > 0 {
				return problems
			}
		}
	}
	return []Problem{{Message: err.Error()}}
}
