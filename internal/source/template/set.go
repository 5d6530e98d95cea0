package template

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Expander fills in the template that a text may hold.
type Expander = func(text string) (string, error)

// With is the Expander for variables that all exist by now.
func With(vars map[string]string) Expander {
	return func(text string) (string, error) { return Expand(text, vars) }
}

// Set holds the templates of one piece of work, such as a test or a step. Each is parsed once, and evaluated once: while
// planning if its variables exist by then, and otherwise during the run. Its zero value is empty.
//
// A template is known by its text and by how many equal texts came before it in the same pass, so two
// `{{uuidv4}}` get two values, and every attempt of a test gets the same two.
type Set struct {
	mu      sync.Mutex
	entries map[place]*entry
	uses    Uses
	// deferred counts the templates that planning has left for the run.
	deferred int
	// sources holds all that planning knows to go into the values.
	sources []string
}

type place struct {
	text       string
	occurrence int
}

type entry struct {
	template *Template
	// value holds once isEvaluated is set, for as long as the template's variables are those in from.
	value       *filled
	from        map[string]string
	isEvaluated bool
	// isFinal says that planning has evaluated it.
	isFinal bool
}

// Vars are the variables as they stand before a run.
type Vars struct {
	Known map[string]string
	// Late names those that get their values only during the run.
	Late []string
	// DefersCommands treats a template that calls cmd like one that reads a late variable.
	DefersCommands bool
	// Commands runs those of the templates that planning evaluates.
	Commands Commands
}

// Planning begins the first pass. A template that reads a late variable is checked, and then returned as it is written.
func (s *Set) Planning(vars Vars) Expander {
	known, late := vars.Known, vars.Late
	return s.pass(func(text string, e *entry) (string, error) {
		uses := e.template.Uses()
		s.uses = s.uses.With(uses)
		s.sources = append(s.sources, fmt.Sprintf("%q %q", text, uses.ValuesIn(known)))

		if slices.ContainsFunc(late, uses.Reads) || vars.DefersCommands && uses.Commands {
			s.deferred++
			unset := e.template.variables.firstUnset(func(name string) bool {
				_, isKnown := known[name]
				return isKnown || slices.Contains(late, name)
			})
			if unset != "" {
				return "", &UnsetError{unset}
			}
			return text, nil
		}

		value, err := e.evaluate(known, vars.Commands)
		e.isFinal = err == nil
		if uses.Commands {
			s.sources = append(s.sources, value)
		}
		return value, err
	})
}

// Running begins a later pass, with the variables that exist by now.
func (s *Set) Running(vars map[string]string, commands Commands) Expander {
	return s.pass(func(_ string, e *entry) (string, error) { return e.evaluate(vars, commands) })
}

// ForKubelet repeats the latest pass for the fields in which a kubelet replaces $(NAME) and $$: a container's env, command and args.
// It evaluates nothing, and escapes the values, but not what is written around them.
func (s *Set) ForKubelet() Expander {
	return s.pass(func(text string, e *entry) (string, error) {
		if !e.isEvaluated {
			return text, nil
		}
		return e.value.forKubelet(), nil
	})
}

func (s *Set) pass(expand func(text string, e *entry) (string, error)) Expander {
	seen := map[string]int{}
	return func(text string) (string, error) {
		if !In(text) {
			return text, nil
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		seen[text]++
		e, err := s.entryAt(place{text, seen[text]})
		if err != nil {
			return "", err
		}
		return expand(text, e)
	}
}

func (s *Set) entryAt(at place) (*entry, error) {
	if e := s.entries[at]; e != nil {
		return e, nil
	}
	parsed, err := Parse(at.text)
	if err != nil {
		return nil, err
	}
	if s.entries == nil {
		s.entries = map[place]*entry{}
	}
	s.entries[at] = &entry{template: parsed}
	return s.entries[at], nil
}

func (e *entry) evaluate(vars map[string]string, commands Commands) (string, error) {
	values := e.template.Uses().ValuesIn(vars)
	if e.isFinal || e.isEvaluated && maps.Equal(values, e.from) {
		return e.value.String(), nil
	}
	value, err := e.template.fill(vars, commands)
	e.value, e.from, e.isEvaluated = value, values, err == nil
	if err != nil {
		return "", err
	}
	return value.String(), nil
}

// Uses is what the templates that planning has met depend on.
func (s *Set) Uses() Uses {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.uses
}

// Deferred counts the templates that planning has left for the run so far.
func (s *Set) Deferred() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.deferred
}

// Sources lists the templates, the known values that they read, and what their commands printed. It is for a fingerprint.
func (s *Set) Sources() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sources)
}
