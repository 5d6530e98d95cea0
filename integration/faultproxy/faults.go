package faultproxy

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"
)

// On applies a fault to the requests that match.
func On(match Match, fault Fault) Fault {
	return func(next http.Handler) http.Handler {
		faulty := fault(next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if match(r) {
				faulty.ServeHTTP(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}
}

// First matches only the first n requests that match.
func First(n int, match Match) Match {
	var seen atomic.Int64
	return func(r *http.Request) bool { return match(r) && seen.Add(1) <= int64(n) }
}

// Share matches that share of the requests that match, by a seeded draw.
func Share(seed uint64, share float64, match Match) Match {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(r *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		return match(r) && random.Float64() < share
	}
}

// Instead answers in the server's place.
func Instead(answer http.HandlerFunc) Fault { return func(http.Handler) http.Handler { return answer } }

func status(code int) string {
	reason := map[int]string{401: "Unauthorized", 403: "Forbidden", 410: "Expired", 429: "TooManyRequests", 500: "InternalError"}[code]
	return fmt.Sprintf(`{"kind":"Status","apiVersion":"v1","status":"Failure","message":"injected %d","reason":%q,"code":%[1]d}`, code, reason)
}

// Answer refuses with each of the HTTP statuses in turn.
func Answer(codes ...int) Fault {
	var turn atomic.Int64
	return Instead(func(w http.ResponseWriter, _ *http.Request) {
		code := codes[int(turn.Add(1)-1)%len(codes)]
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = fmt.Fprint(w, status(code))
	})
}

// Expire ends a watch as the server does when it has forgotten the resource version.
func Expire() Fault {
	return Instead(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"type":"ERROR","object":%s}`, status(http.StatusGone))
	})
}

// Reset drops the connection.
func Reset() Fault {
	return Instead(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

// Stall answers 200 and then sends nothing, like a connection that has silently died.
func Stall() Fault {
	return Instead(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
}

// LoseReply carries the request out, and then applies the fault in place of the reply.
func LoseReply(fault Fault) Fault {
	return func(next http.Handler) http.Handler {
		faulty := fault(next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			faulty.ServeHTTP(w, r)
		})
	}
}

// CutAfter ends a stream cleanly after that long, as a load balancer's timeout does.
func CutAfter(limit time.Duration) Fault {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithTimeout(r.Context(), limit)
			defer cancel()
			serveAndEndCleanly(next, w, r.WithContext(ctx))
		})
	}
}

// CutAtByte ends a stream cleanly after that many bytes, wherever in a line that is.
func CutAtByte(size int) Fault {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			serveAndEndCleanly(next, &truncator{w, size}, r)
		})
	}
}

// serveAndEndCleanly swallows the panic with which a reverse proxy aborts a broken stream.
func serveAndEndCleanly(next http.Handler, w http.ResponseWriter, r *http.Request) {
	defer func() { _ = recover() }()
	next.ServeHTTP(w, r)
}

type truncator struct {
	http.ResponseWriter
	left int
}

func (t *truncator) WriteHeader(code int) {
	t.Header().Del("Content-Length")
	t.ResponseWriter.WriteHeader(code)
}

func (t *truncator) Write(data []byte) (int, error) {
	n, err := t.ResponseWriter.Write(data[:min(len(data), t.left)])
	t.left -= n
	return n, err
}

func (t *truncator) Unwrap() http.ResponseWriter { return t.ResponseWriter }

// Gauge measures how many requests are open at once.
type Gauge struct {
	mu         sync.Mutex
	open, most int
}

// Fault counts the requests that pass through it.
func (g *Gauge) Fault(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.add(1)
		defer g.add(-1)
		next.ServeHTTP(w, r)
	})
}

func (g *Gauge) add(change int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open += change
	g.most = max(g.most, g.open)
}

// Most is the highest count so far.
func (g *Gauge) Most() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.most
}
