// Package diag explains why a Job or pod is blocked or ended badly. It is one
// catalogue of pure rules over objects that the caller has fetched.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

// Rule describes one entry of the catalogue.
type Rule struct {
	Code  string
	State result.State
	// Meaning says when the rule applies.
	Meaning string
	// Fix is the advice, which a diagnosis may make more specific.
	Fix string
}

// Section is a group of rules for one stage of a test's life.
type Section struct {
	Title string
	Rules []Rule
}

// Catalogue lists every rule.
func Catalogue() []Section {
	return []Section{
		{"Reaching the API server", describe(connectionRules())},
		{"Admission", describe(admissionRules())},
		{"Jobs", describe(jobRules())},
		{"Scheduling", describe(schedulingRules())},
		{"Pulling images", describe(pullRules())},
		{"Starting containers", describe(startRules())},
		{"Running", describe(runningRules())},
		{"Disruption", describe(disruptionRules())},
		{"Exits", describe(exitRules())},
		{"Verdicts", describe(verdictRules())},
		{"Checks", describe(checkRules())},
		{"Rules, services and cases", describe(breachRules())},
		{"Applications", append(describe(applicationRules()), describe(crashRules())...)},
		{"The application under test", append(describe(staleRules()), describe(replacedRules())...)},
		{"The dev loop", describe(syncedRules())},
		{"Stages", describe(stageRules())},
		{"Docker", describe(engineRules())},
		{"Service meshes", describe(meshRules())},
	}
}

// rule is a Rule with its test, which returns nil where the rule does not apply.
type rule[T any] struct {
	Rule
	match func(T) *finding
}

// finding is what a rule saw in one case.
type finding struct {
	cause    string
	evidence []string
	// fix, if set, replaces the rule's.
	fix  string
	node string
}

func found(format string, args ...any) *finding {
	return &finding{cause: oneLine(fmt.Sprintf(format, args...))}
}

// when returns f if the condition holds. It and the methods below pass nil through.
func (f *finding) when(condition bool) *finding {
	if !condition {
		return nil
	}
	return f
}

func (f *finding) citing(evidence ...string) *finding {
	if f == nil {
		return nil
	}
	for _, line := range evidence {
		line = oneLine(line)
		if line != "" && !slices.Contains(f.evidence, line) {
			f.evidence = append(f.evidence, line)
		}
	}
	return f
}

func (f *finding) fixedBy(format string, args ...any) *finding {
	if f != nil {
		f.fix = fmt.Sprintf(format, args...)
	}
	return f
}

func (f *finding) blaming(node string) *finding {
	if f != nil {
		f.node = node
	}
	return f
}

// apply gives the diagnosis of the first rule that fits, or nil.
func apply[T any](rules []rule[T], subject T) *result.Diagnosis {
	for _, r := range rules {
		if f := r.match(subject); f != nil {
			return &result.Diagnosis{
				Code: r.Code, State: r.State, Cause: f.cause, Evidence: f.evidence, Fix: cmp.Or(f.fix, r.Fix), Node: f.node,
			}
		}
	}
	return nil
}

func describe[T any](rules []rule[T]) []Rule {
	described := make([]Rule, len(rules))
	for i, r := range rules {
		described[i] = r.Rule
	}
	return described
}

// Worst returns the first of the diagnoses that leave the least hope. Nil ones are passed over.
func Worst(diagnoses ...*result.Diagnosis) *result.Diagnosis {
	for _, state := range []result.State{result.Hopeless, result.MayHeal, result.Progressing} {
		for _, d := range diagnoses {
			if d != nil && d.State == state {
				return d
			}
		}
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// between is the text after the first open and before the next end, or empty.
func between(text, open, end string) string {
	_, after, _ := strings.Cut(text, open)
	inner, _, _ := strings.Cut(after, end)
	return inner
}
