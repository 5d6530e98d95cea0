package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pos is a place in a file. Lines and columns count from 1, columns in characters.
type Pos struct {
	File         *File
	Line, Column int
}

func (p Pos) String() string {
	if p.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// Advance is the position after text, which starts at p.
func (p Pos) Advance(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Column, text = p.Line+strings.Count(text, "\n"), 1, text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// Errorf makes a problem at p.
func (p Pos) Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Problem{Pos: p, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Problem is an error at a place in a file.
type Problem struct {
	Pos     Pos
	Message string
	cause   error
}

func (p *Problem) Unwrap() error { return p.cause }

// IsPlaced reports whether err says where in a file it is.
func IsPlaced(err error) bool {
	_, placed := errors.AsType[*Problem](err)
	return placed
}

// FilesOf names the files in which err has problems.
func FilesOf(err error) (names []string) {
	problems, several := errors.AsType[Problems](err)
	if !several {
		problems = Problems{err}
	}
	for _, problem := range problems {
		if name := asProblem(problem).Pos.File.Name; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Error gives the place, the message, and the offending line with a caret under it.
func (p *Problem) Error() string {
	if p.Pos.File == nil {
		return p.Message
	}
	return fmt.Sprintf("%s: %s%s", p.Pos, p.Message, p.Pos.excerpt())
}

func (p Pos) excerpt() string {
	const reach = 70
	line := []rune(strings.Map(visible, p.File.Line(p.Line)))
	if strings.TrimSpace(string(line)) == "" {
		return ""
	}
	caret := min(max(p.Column-1, 0), len(line))
	from, to := max(caret-reach, 0), min(caret+reach, len(line))
	// The marks let a secret be masked that is cut in two.
	shown, indent := string(line[from:to]), caret-from
	if from > 0 {
		shown, indent = "…"+shown, indent+1
	}
	if to < len(line) {
		shown += "…"
	}
	return fmt.Sprintf("\n%5d | %s\n      | %s^", p.Line, shown, strings.Repeat(" ", indent))
}

func visible(r rune) rune {
	switch {
	case r == '\t':
		return '→'
	case unicode.IsControl(r):
		return utf8.RuneError
	}
	return r
}

// Problems collects errors, so that all can be shown at once.
type Problems []error

// Add notes err, which may be nil or itself come from Err.
func (p *Problems) Add(err error) {
	if nested, ok := err.(Problems); ok { //nolint:errorlint // one that is wrapped stays in its wrapping
		*p = append(*p, nested...)
	} else if err != nil {
		*p = append(*p, err)
	}
}

// Join reports all the problems among errs at once.
func Join(errs ...error) error {
	var problems Problems
	for _, err := range errs {
		problems.Add(err)
	}
	return problems.Err()
}

// Err is nil if nothing was added. Otherwise it holds each problem once, in file order.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	sorted := slices.Clone(p)
	slices.SortStableFunc(sorted, compareProblems)
	return slices.CompactFunc(sorted, func(a, b error) bool { return compareProblems(a, b) == 0 })
}

func compareProblems(first, second error) int {
	a, b := asProblem(first), asProblem(second)
	return cmp.Or(cmp.Compare(a.Pos.File.Name, b.Pos.File.Name), cmp.Compare(a.Pos.Line, b.Pos.Line),
		cmp.Compare(a.Pos.Column, b.Pos.Column), cmp.Compare(a.Message, b.Message))
}

func asProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok && problem.Pos.File != nil {
		return problem
	}
	return &Problem{Pos: Pos{File: &File{}}, Message: err.Error()}
}

func (p Problems) Error() string {
	const most = 50
	var lines []string
	for _, err := range p[:min(len(p), most)] {
		lines = append(lines, err.Error())
	}
	if len(p) > most {
		lines = append(lines, fmt.Sprintf("and %d more problems", len(p)-most))
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.Is and errors.As reach each problem.
func (p Problems) Unwrap() []error { return p }
