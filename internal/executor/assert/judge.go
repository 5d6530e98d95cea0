package assert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/executor/subset"
	"github.com/verify/verify/internal/source/expression"
	"github.com/verify/verify/internal/source/manifest"
)

// finding says why a claim does not hold.
type finding struct {
	claim *claim
	lines []string
	// culprit is the first object that is not as wanted, if there is one.
	culprit manifest.Object
	// trouble is set if an expression could not be evaluated.
	trouble error
}

// standing is how one object compares with a claim's match and condition.
type standing struct {
	object      manifest.Object
	differences []string
	// doubt says why the object counts neither for the claim nor against it.
	doubt   string
	trouble error
}

func (s standing) isAsWanted() bool { return len(s.differences) == 0 && s.doubt == "" }

// judge returns nil if the claim holds of the objects that it picks. It sends no request.
func (c *claim) judge(ctx context.Context, picked []manifest.Object) *finding {
	var asWanted, doubtful, others []standing
	for _, object := range picked {
		switch s := c.compare(ctx, object); {
		case s.isAsWanted():
			asWanted = append(asWanted, s)
		case s.doubt != "":
			doubtful = append(doubtful, s)
		default:
			others = append(others, s)
		}
	}
	switch {
	case c.Absent:
		return c.judgeCount(0, asWanted, doubtful, nil)
	case c.Count != nil:
		return c.judgeCount(*c.Count, asWanted, doubtful, others)
	case len(picked) == 0 && c.ref.Name != "":
		return &finding{claim: c, lines: []string{c.ref.String() + " does not exist"}}
	case len(picked) == 0:
		return &finding{claim: c, lines: []string{"there is no " + c.subject()}}
	case c.Any && len(asWanted) > 0, len(asWanted) == len(picked):
		return nil
	}
	f := c.findingOf(slices.Concat(others, doubtful))
	if len(picked) > 1 {
		f.lines = append(f.lines, fmt.Sprintf("%s: %d of %d are as wanted", c.subject(), len(asWanted), len(picked)))
	}
	return f
}

// subject reads like "pod with app=shop".
func (c *claim) subject() string { return strings.TrimPrefix(c.ref.String(), "any ") }

func (c *claim) judgeCount(wanted int, asWanted, doubtful, others []standing) *finding {
	if len(asWanted) == wanted && len(doubtful) == 0 {
		return nil
	}
	if len(asWanted) == wanted {
		return c.findingOf(doubtful)
	}
	var names []string
	for _, s := range asWanted {
		names = append(names, s.object.GetName())
	}
	headline := fmt.Sprintf("%s: wanted %d, got %d", c.subject(), wanted, len(asWanted))
	if c.ref.Name != "" && wanted == 0 {
		headline = c.subject() + ": wanted it absent, but it exists"
	} else if len(names) > 0 {
		headline += ": " + subset.Show(names)
	}
	f := &finding{claim: c}
	if len(asWanted) < wanted {
		f = c.findingOf(slices.Concat(others, doubtful))
	}
	f.lines = slices.Insert(f.lines, 0, headline)
	return f
}

func (c *claim) findingOf(standings []standing) *finding {
	f := &finding{claim: c}
	for _, s := range standings {
		if f.culprit == nil {
			f.culprit = s.object
		}
		f.trouble = errors.Join(f.trouble, s.trouble)
		reasons := s.differences
		if s.doubt != "" {
			reasons = []string{s.doubt}
		}
		for _, reason := range reasons {
			f.lines = append(f.lines, c.ref.One(s.object).String()+": "+reason)
		}
	}
	return f
}

func (c *claim) compare(ctx context.Context, object manifest.Object) standing {
	s := standing{object: object}
	if c.reads("status") {
		s.doubt = objects.StatusLag(object, c.readsCondition(object))
	}
	if s.doubt != "" {
		return s
	}
	if c.match != nil {
		differences := subset.Comparer{Shape: c.shape, OmitsEmpty: true}.Compare(c.match, object.Object)
		s.differences = c.describe(differences)
		isSurelyOther := slices.ContainsFunc(differences, func(d subset.Difference) bool { return !d.MayBeMeant })
		if c.wantsNone() && len(differences) > 0 && !isSurelyOther {
			s.doubt = "it may be one that must be absent, so say with cel which you mean: " + s.differences[0]
			return s
		}
	}
	if c.condition != nil && len(s.differences) == 0 {
		s.differences, s.trouble = c.evaluate(ctx, object)
	}
	isAboutDeletion := c.reads("metadata", "deletionTimestamp") || c.reads("metadata", "finalizers")
	switch {
	case s.trouble != nil:
		s.doubt = fmt.Sprintf("`%s` cannot be evaluated: %s", c.condition.Text, c.describeTrouble(s.trouble))
	case len(s.differences) == 0 && object.GetDeletionTimestamp() != nil && !isAboutDeletion:
		s.doubt = "it is being deleted"
	}
	return s
}

func (c *claim) describeTrouble(trouble error) string {
	text := trouble.Error()
	if c.ref.Is("", "Secret") && !errors.Is(trouble, expression.ErrTooCostly) {
		text = "the reason is left out, since it may quote the Secret's data, which is in base64"
	}
	if errors.Is(trouble, expression.ErrMissing) {
		text += "; say with has() or .? what a missing field means"
	}
	return text
}

func (c *claim) describe(differences []subset.Difference) []string {
	var lines []string
	for _, difference := range differences {
		line := difference.String()
		switch {
		case c.isSecretAt(difference.Path):
			line = difference.Path + " is not as wanted"
		case difference.MayBeMeant && difference.Actual == subset.Nothing:
			line += " (Kubernetes leaves many such fields out; null stands for one that is not there)"
		}
		lines = append(lines, line)
	}
	return lines
}

// isSecretAt counts the annotations too, since kubectl keeps a copy of the data there.
func (c *claim) isSecretAt(path string) bool {
	isHarmless := path == "type" || strings.HasPrefix(path, "metadata.labels")
	return c.ref.Is("", "Secret") && !isHarmless
}

// evaluate takes a field that is not there for a plain difference, since it may be yet to come.
// Where no object may be as wanted, that would let one escape for lacking the field, and so it is trouble.
func (c *claim) evaluate(ctx context.Context, object manifest.Object) (differences []string, trouble error) {
	variables := expression.Variables{"object": object.Object}
	holds, err := c.condition.Holds(ctx, variables)
	isOnlyMissing := errors.Is(err, expression.ErrMissing) && !c.wantsNone()
	if holds || err != nil && !isOnlyMissing {
		return nil, err
	}
	show := func(path expression.Path, value any) string {
		if c.isSecretAt(path[1:].String()) {
			return "secret"
		}
		return subset.Show(value)
	}
	return []string{c.condition.Explain(variables, show)}, nil
}
