package podlog

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
)

func TestAnEndedLogWhoseReadsFallShort(t *testing.T) {
	const (
		first    = "2026-01-02T03:04:05.000000001Z one\n"
		second   = "2026-01-02T03:04:05.000000002Z two\n"
		patience = time.Minute
	)
	for _, c := range []struct {
		name string
		// short is what that many reads get, after one that has got the first line.
		short        string
		shortReads   int
		want         []string
		usesPatience bool
	}{
		{name: "cut many times", short: first + second[:12], shortReads: 3 * mostDoubts, want: []string{"one", "two"}},
		{name: "cut for good", short: first + second[:12], shortReads: 1000, want: []string{"one"}, usesPatience: true},
		{name: "emptied", shortReads: 1000, want: []string{"one"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reads := 0
				open := func(ctx context.Context, options corev1.PodLogOptions) (io.ReadCloser, error) {
					if options.TailLines != nil {
						return sends(second)(ctx)
					}
					reads++
					switch {
					case reads == 1:
						return sends(first)(ctx)
					case reads <= 1+c.shortReads:
						return sends(c.short)(ctx)
					}
					return sends(first + second)(ctx)
				}
				var warnings []string
				f := New(Options{
					Open: open, Patience: patience, Emit: func(string, bool) {},
					Warn: func(text string) { warnings = append(warnings, text) },
				})
				f.Update(State{Final: true})
				began := time.Now()
				if got := f.Run(t.Context()); !slices.Equal(got, c.want) {
					t.Errorf("got the lines %q, want %q", got, c.want)
				}
				if hasGap := len(c.want) < 2; strings.Contains(strings.Join(warnings, "\n"), "missing lines") != hasGap {
					t.Errorf("the warnings are %q", warnings)
				}
				// The clock is that of synctest, so no real time is measured.
				if took := time.Since(began); (took > patience) != c.usesPatience {
					t.Errorf("it took %s", took)
				}
			})
		})
	}
}
