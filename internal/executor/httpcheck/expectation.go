package httpcheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/executor/subset"
	"github.com/verify/verify/internal/source/expression"
	"github.com/verify/verify/internal/source/pattern"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/diag"
)

const (
	// largestBody is counted after any decompression.
	largestBody = 8 << 20
	// shownBody is how much of a body goes into the evidence.
	shownBody = 600
)

var errTooLarge = fmt.Errorf("the reply's body is larger than %d MiB", largestBody>>20)

// expectation is what a reply has to be. A part that is nil is not asked for.
type expectation struct {
	// status reads like 200, 2xx or 200,404.
	status    string
	headers   map[string]*regexp.Regexp
	body      *regexp.Regexp
	json      subset.Value
	condition *expression.Expression
}

var statusForm = regexp.MustCompile(`^[1-5](\d\d|xx)(, *[1-5](\d\d|xx))*$`)

func readExpectation(test executor.Test) (*expectation, error) {
	written := test.HTTP.Expect
	e := &expectation{status: "2xx", headers: map[string]*regexp.Regexp{}}
	var problems textfile.Problems
	compile := func(key, text string) *regexp.Regexp {
		compiled, err := pattern.Compile(text)
		if err != nil && !test.IsUnfinished(text) {
			problems.Add(test.Errorf("http.expect."+key, "%v", err))
		}
		return compiled
	}
	if written.Status != nil {
		e.status = strings.ToLower(*written.Status)
	}
	if !statusForm.MatchString(e.status) && !test.IsUnfinished(e.status) {
		problems.Add(test.Errorf("http.expect.status", "%q is neither a status such as 404 nor a class such as 4xx", e.status))
	}
	for name, text := range written.Headers {
		e.headers[name] = compile("headers."+name, text)
	}
	if written.Body != nil {
		e.body = compile("body", *written.Body)
	}
	if written.JSON != nil {
		e.json, _ = subset.Parse(*written.JSON) // the loader has written it
	}
	if written.CEL != nil && !test.IsUnfinished(*written.CEL) {
		var err error
		if e.condition, err = expression.Compile(expression.OverReply, *written.CEL); err != nil {
			problems.Add(test.Errorf("http.expect.cel", "%v", err))
		}
	}
	return e, problems.Err()
}

// reply is a response that has been read.
type reply struct {
	status  int
	headers http.Header
	body    string
}

func (e *expectation) readsVariable(name string) bool {
	return e.condition != nil && slices.ContainsFunc(e.condition.Paths, func(path expression.Path) bool { return path[0] == name })
}

func (e *expectation) readsJSON() bool { return e.json != nil || e.readsVariable("json") }

// read leaves a body alone that nothing is asked of, since it may be a stream that never ends.
func (e *expectation) read(response *http.Response) (reply, error) {
	got := reply{status: response.StatusCode, headers: response.Header}
	if e.body != nil || e.readsJSON() || e.readsVariable("body") {
		body, err := io.ReadAll(io.LimitReader(response.Body, largestBody+1))
		if len(body) > largestBody {
			return got, errTooLarge
		}
		got.body = string(body)
		return got, err
	}
	if !e.acceptsStatus(got.status) {
		// Its start often says what is wrong.
		defer time.AfterFunc(time.Second, func() { _ = response.Body.Close() }).Stop()
		start, _ := io.ReadAll(io.LimitReader(response.Body, shownBody+1))
		got.body = string(start)
	}
	return got, nil
}

func (e *expectation) acceptsStatus(status int) bool {
	return slices.ContainsFunc(strings.Split(e.status, ","), func(wanted string) bool {
		return strings.HasPrefix(strconv.Itoa(status), strings.TrimSuffix(strings.TrimSpace(wanted), "xx"))
	})
}

// judge sends no request.
func (e *expectation) judge(ctx context.Context, got reply) check.Try {
	differences := e.compareHead(got)
	var trouble error
	// The body of another status is about something else.
	if e.acceptsStatus(got.status) {
		var ofBody []string
		ofBody, trouble = e.compareBody(ctx, got)
		differences = append(differences, ofBody...)
	}
	outcome := diag.CheckUnmet
	if len(differences) == 0 && trouble == nil {
		return check.Try{}
	} else if len(differences) == 0 {
		outcome, differences = diag.CheckInvalid, []string{fmt.Sprintf("`%s` cannot be evaluated: %v", e.condition.Text, trouble)}
	}
	found := check.Findings(outcome, differences)
	if got.body != "" {
		found.Evidence = append(found.Evidence, "body: "+lines.Shorten(strings.ToValidUTF8(got.body, "?"), shownBody))
	}
	return check.Try{Found: found, IsLast: errors.Is(trouble, expression.ErrTooCostly)}
}

func (e *expectation) compareHead(got reply) (differences []string) {
	if !e.acceptsStatus(got.status) {
		difference := fmt.Sprintf("status: wanted %s, got %d", e.status, got.status)
		if location := got.headers.Get("Location"); location != "" {
			difference += ", a redirect to " + location + ", which is not followed"
		}
		differences = append(differences, difference)
	}
	for _, name := range slices.Sorted(maps.Keys(e.headers)) {
		values, actual := got.headers.Values(name), subset.Nothing
		if len(values) > 0 {
			actual = subset.Show(strings.Join(values, ", "))
		}
		if !slices.ContainsFunc(values, e.headers[name].MatchString) {
			differences = append(differences, fmt.Sprintf("header %s: wanted a match of `%s`, got %s", name, e.headers[name], actual))
		}
	}
	return differences
}

// compareBody has trouble if the expression is neither true nor false.
func (e *expectation) compareBody(ctx context.Context, got reply) (differences []string, trouble error) {
	if e.body != nil && !e.body.MatchString(got.body) {
		differences = append(differences, fmt.Sprintf("body: wanted a match of `%s`, got %s", e.body, subset.Show(got.body)))
	}
	var value subset.Value
	if e.readsJSON() {
		var err error
		if value, err = subset.Parse([]byte(got.body)); err != nil {
			return append(differences, fmt.Sprintf("body: wanted JSON, got %s", subset.Show(got.body))), nil
		}
	}
	if e.json != nil {
		for _, difference := range (subset.Comparer{}).Compare(map[string]any{"json": e.json}, map[string]any{"json": value}) {
			differences = append(differences, difference.String())
		}
	}
	if e.condition == nil {
		return differences, nil
	}
	headers := map[string]any{}
	for name, values := range got.headers {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	variables := expression.Variables{"status": got.status, "headers": headers, "body": got.body, "json": value}
	holds, err := e.condition.Holds(ctx, variables)
	if holds || err != nil && !errors.Is(err, expression.ErrMissing) {
		return differences, err
	}
	return append(differences, e.condition.Explain(variables, func(_ expression.Path, value any) string { return subset.Show(value) })), nil
}
