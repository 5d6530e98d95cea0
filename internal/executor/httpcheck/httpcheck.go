// Package httpcheck runs the tests that make an HTTP request.
package httpcheck

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// firstTryLimit ends a request that hangs, if it may be repeated. It doubles, for servers that are only slow.
const firstTryLimit = 10 * time.Second

// Executor runs the tests that have the key http.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.OnHost }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.HTTP != nil }

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	_, requestErr := readRequest(test)
	_, expectationErr := readExpectation(test)
	requires := executor.Requirements{PortForwards: test.HTTP.URL != "", Cluster: test.HTTP.Service != ""}
	if requires.Cluster {
		service := rights.OnResource("services", test.HTTP.Namespace).OrIn(test.Settings.Namespace)
		requires.Rights = append(rights.ToForward(service), rights.ToExplain(service)...)
	}
	if tls := test.HTTP.TLS; tls != nil && tls.CAFile != "" {
		requires.Inputs = watch.Paths(test.Beside("http.tls.caFile", tls.CAFile))
	}
	return requires, textfile.Join(requestErr, expectationErr)
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	return check.Run(ctx, test, attempt.Sink, func(ctx context.Context, clock *check.Clock) (result.Verdict, error) {
		request, requestErr := readRequest(test)
		expected, expectationErr := readExpectation(test)
		if err := textfile.Join(requestErr, expectationErr); err != nil {
			return check.Invalid(err), nil
		}
		c := &caller{request: request, expected: expected, limit: firstTryLimit}
		// A second POST would find what the first one has done, and could pass for that.
		c.mayRepeat = request.isSafe() || test.Within > 0
		if test.HTTP.Service == "" {
			return clock.Poll(ctx, func(ctx context.Context) (check.Try, error) { return c.try(ctx, request.direct()), nil })
		}
		return callService(ctx, test, attempt, clock, c)
	})
}

// caller makes the tries of one attempt.
type caller struct {
	request   *request
	expected  *expectation
	mayRepeat bool
	limit     time.Duration
}

// try follows no redirect: one to a login page would pass for a 200. It uses the transport up.
func (c *caller) try(ctx context.Context, transport *http.Transport) check.Try {
	defer transport.CloseIdleConnections()
	if c.mayRepeat {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.limit)
		defer cancel()
	}
	var isSent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { isSent.Store(true) }})

	response, err := transport.RoundTrip(c.request.build(ctx))
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		var tried check.Try
		if tried, err = c.judge(ctx, response); err == nil {
			return tried
		}
	}
	if ctx.Err() != nil {
		c.limit *= 2
		err = errors.New("it took too long")
	}
	hasArrived := isSent.Load() && !strings.Contains(err.Error(), "connection refused")
	found := &diag.Check{Trouble: diag.CheckNotMade, Finding: fmt.Sprintf("%s got no whole reply: %v", c.request, withoutAddress(err))}
	return check.Try{Found: found, IsLast: hasArrived && !c.mayRepeat}
}

func (c *caller) judge(ctx context.Context, response *http.Response) (check.Try, error) {
	got, err := c.expected.read(response)
	if errors.Is(err, errTooLarge) {
		return check.Try{Found: &diag.Check{Trouble: diag.CheckNotMade, Finding: fmt.Sprintf("%s: %v", c.request, err)}, IsLast: true}, nil
	}
	if err != nil {
		return check.Try{}, err
	}
	tried := c.expected.judge(ctx, got)
	if tried.Found != nil {
		tried.Found.Finding = fmt.Sprintf("%s: %s", c.request, tried.Found.Finding)
		tried.IsLast = tried.IsLast || !c.mayRepeat
	}
	return tried, nil
}

// withoutAddress drops the URL, which the message has already, and which may hold a password.
func withoutAddress(err error) error {
	if wrapped, hasAddress := errors.AsType[*url.Error](err); hasAddress {
		return wrapped.Err
	}
	return err
}
