package config

import (
	"fmt"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// checkKind finds the mistakes in the keys of an http, assert or refused test. It is called again once their templates have
// been filled in, since an empty variable must not widen what a test accepts.
func (t Test) checkKind() error {
	var problems textfile.Problems
	problems.Add(t.checkNoneIsBlank())
	if t.HTTP != nil {
		problems.Add(t.checkHTTP())
	}
	if t.Assert != nil && len(t.Assert) == 0 {
		problems.Add(t.Errorf("assert", "assert needs at least one assertion"))
	}
	for i, assertion := range t.Assert {
		key := fmt.Sprint("assert.", i)
		hasSelector := !t.node.Get("assert", fmt.Sprint(i), "selector").Absent()
		if mistake := assertion.mistake(hasSelector); mistake != "" {
			problems.Add(t.Errorf(key, "%s", mistake))
		}
	}
	if refusal := t.Refused; refusal != nil {
		if count(refusal.File != "", refusal.Inline != nil) != 1 {
			problems.Add(t.Errorf("refused", "refused needs either file or inline"))
		}
		if refusal.Message == "" {
			problems.Add(t.Errorf("refused.message", "refused needs a message, or a refusal for any other reason would pass"))
		}
	}
	return problems.Err()
}

func (t Test) checkHTTP() error {
	check := t.HTTP
	switch {
	case count(check.Service != "", check.URL != "") != 1:
		return t.Errorf("http", "http needs either service or url")
	case check.URL != "" && check.Port+check.Namespace != "":
		return t.Errorf("http.url", "port and namespace go with service, and not with url")
	case strings.ContainsAny(check.Service, "/:"):
		return t.Errorf("http.service", "service takes only a Service's name; its port goes under port, and an address under url")
	case check.Path != "" && !strings.HasPrefix(check.Path, "/") && !strings.HasPrefix(check.Path, "{{"):
		return t.Errorf("http.path", "the path must begin with /")
	}
	return nil
}

// mistake is empty for an assertion that makes sense. hasSelector says that the key was written.
func (a Assertion) mistake(hasSelector bool) string {
	kind, name, isNamed := strings.Cut(a.Resource, "/")
	switch {
	case count(a.Absent, a.Count != nil, a.Any) > 1:
		return "an assertion takes at most one of absent, count and any"
	case a.Count != nil && *a.Count < 0:
		return "count cannot be negative"
	case a.File != "" && (a.given() || a.Match != nil):
		return "a file takes the place of resource, selector and match"
	case a.File != "":
		return ""
	case hasSelector && strings.TrimSpace(a.Selector) == "":
		return "the selector is empty; leave it out to pick every object of the kind"
	case !a.given():
		return "an assertion needs a resource, a selector or a file"
	case isNamed && (kind == "" || name == ""):
		return fmt.Sprintf("%q is not of the form KIND/NAME", a.Resource)
	case isNamed && a.Selector != "":
		return "a selector goes with a kind alone, and not with KIND/NAME"
	}
	return ""
}

// checkNoneIsBlank refuses an expectation whose value is missing, as after a slip in the indentation. It would be no expectation at all.
func (t Test) checkNoneIsBlank() error {
	var problems textfile.Problems
	holders := append([]*yamldoc.Node{t.node.Get("http", "expect")}, t.node.Get("assert").Elements()...)
	for _, holder := range holders {
		for _, field := range holder.Entries() {
			// A null that is spelt out removes a default.
			if field.Value.Is(yamldoc.Null) && field.Value.Text == "" {
				problems.Add(field.Pos.Errorf("%s has no value", field.Key))
			}
		}
	}
	return problems.Err()
}
