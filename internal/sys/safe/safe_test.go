package safe_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/verify/verify/internal/sys/safe"
)

func explode() { panic("boom") }

func TestCallTurnsAPanicIntoAnErrorWithItsStack(t *testing.T) {
	err := safe.Call(func() error { explode(); return nil })
	p := safe.As(fmt.Errorf("wrapped: %w", err))
	if p == nil || p.Error() != "internal error: boom" || !strings.Contains(p.Stack, "safe_test.explode") {
		t.Fatalf("got %#v", err)
	}
	if err := safe.Call(func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("an error became %v", err)
	}
	if err := safe.Call(func() error { return nil }); err != nil {
		t.Errorf("a success became %v", err)
	}
}

func TestGoReportsToTheNearestHandlerEvenOfAnEndedContext(t *testing.T) {
	heard := make(chan string, 2)
	outer := safe.WithHandler(t.Context(), func(*safe.Panic) { heard <- "the outer handler" })
	inner, cancel := context.WithCancel(safe.WithHandler(outer, func(p *safe.Panic) { heard <- p.Value }))
	cancel()
	safe.Go(inner, explode)
	if got := <-heard; got != "boom" {
		t.Errorf("heard %q", got)
	}
}

func TestAPanicWithoutAHandlerIsNotSwallowed(t *testing.T) {
	p := safe.Catch(safe.Func(t.Context(), explode))
	if p == nil || !strings.Contains(p.Value, "safe_test.explode") {
		t.Errorf("got %v, want the panic again with its first stack", p)
	}
}

func TestFirstKeepsTheFirstPanic(t *testing.T) {
	var first safe.First
	for _, p := range []*safe.Panic{nil, {Value: "one"}, nil, {Value: "two"}} {
		first.Keep(p)
	}
	if got := first.Panic().Value; got != "one" {
		t.Errorf("kept %q", got)
	}
}
