//go:build integration

package integration

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// explosiveTransport panics in the goroutine that sends a request which it picks.
type explosiveTransport struct {
	next  http.RoundTripper
	picks func(*http.Request) bool
}

func (e explosiveTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if e.picks(request) {
		panic("boom")
	}
	return e.next.RoundTrip(request)
}

func TestAPanicInAJobsGoroutineIsAnInternalErrorAndTheJobIsDeleted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, script string
		// The first request with this method and this in its URL panics, once the Job exists.
		method, url string
		sink        bool
	}{
		{name: "watch", script: "sleep 600", method: http.MethodGet, url: "watch=true"},
		{name: "log", script: "echo hello; sleep 600", method: http.MethodGet, url: "/log"},
		{name: "outputs", script: "echo hello", method: http.MethodGet, url: "/exec"},
		{name: "delete", script: "echo hello", method: http.MethodDelete, url: "/pods/"},
		{name: "sink", script: "echo hello; sleep 600", sink: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t)
			var created, struck atomic.Bool
			picks := func(request *http.Request) bool {
				fits := request.Method == c.method && strings.Contains(request.URL.String(), c.url)
				return fits && created.Load() && !struck.Swap(true)
			}
			config := rest.CopyConfig(p.admin)
			config.Wrap(func(next http.RoundTripper) http.RoundTripper { return explosiveTransport{next, picks} })
			runner := must(k8sjob.NewRunner(config, k8sjob.Options{}))
			defer runner.Close()
			plan := must(k8sjob.Compose(k8sjob.Spec{
				Name: c.name, Namespace: p.namespace, RunID: k8sjob.NewID(), Suffix: k8sjob.NewID(), Timeout: 2 * time.Minute,
				Container: []byte(`{"image": "busybox:1.35", "command": ["sh", "-c", "` + c.script + `"]}`),
				Outputs:   []string{"/out"}, OutputsDir: t.TempDir(), HelperImage: "busybox:1.35",
			}))
			verdict := runner.Run(t.Context(), plan, func(event result.Event) {
				if event.Kind == result.Created {
					created.Store(true)
				}
				if c.sink && event.Kind == result.Log {
					panic("boom")
				}
			})
			if verdict.Outcome != result.Error || !verdict.IsInternalError() || !strings.Contains(verdict.Diagnosis.Evidence[0], "panic_test.go") {
				t.Errorf("got %s with %+v", verdict.Outcome, verdict.Diagnosis)
			}
			if len(verdict.Leftovers) > 0 {
				t.Errorf("leftovers: %+v", verdict.Leftovers)
			}
			p.wantNothingLeft()
		})
	}
}
