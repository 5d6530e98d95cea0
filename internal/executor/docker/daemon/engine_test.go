package daemon

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/verify/verify/pkg/result"
)

// flakyEngine fails its first request and grants every later one.
func flakyEngine(t *testing.T) (*Engine, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = w.Write([]byte("{}"))
	}))
	t.Cleanup(server.Close)
	t.Setenv("DOCKER_HOST", strings.Replace(server.URL, "http", "tcp", 1))
	t.Setenv("DOCKER_API_VERSION", "1.50")
	t.Setenv("DOCKER_CERT_PATH", "")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	engine, err := Open(Options{Network: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return engine, &requests
}

func TestOnlySuccessIsRememberedAndOnlyForARound(t *testing.T) {
	for name, ask := range map[string]func(*Engine) error{
		"pull": func(e *Engine) error { return e.pullOnce(t.Context(), "localhost/shop", func(result.Event) {}) },
		"network": func(e *Engine) error {
			_, err := e.sharedNetwork(t.Context(), nil)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			engine, requests := flakyEngine(t)
			if ask(engine) == nil {
				t.Fatal("the first attempt did not fail")
			}
			for i, step := range []struct {
				engine   *Engine
				requests int32
			}{{engine, 2}, {engine, 2}, {engine.NewRound(), 3}, {engine, 3}} {
				if err := ask(step.engine); err != nil || requests.Load() != step.requests {
					t.Errorf("step %d: got %v after %d requests, want %d", i, err, requests.Load(), step.requests)
				}
			}
		})
	}
}
