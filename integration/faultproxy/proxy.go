// Package faultproxy stands between a client and an API server, on loopback, and misbehaves as told.
package faultproxy

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// Fault wraps the path to the API server.
type Fault func(next http.Handler) http.Handler

// Proxy is a running proxy. It adds the upstream's credentials itself.
type Proxy struct {
	*httptest.Server

	mu       sync.Mutex
	down     bool
	requests []*http.Request
}

// Start starts a proxy, which must be closed. The first fault sees a request first.
func Start(upstream *rest.Config, faults ...Fault) (*Proxy, error) {
	target, err := url.Parse(upstream.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(upstream)
	if err != nil {
		return nil, err
	}
	var handler http.Handler = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, FlushInterval: -1,
		ErrorLog: log.New(io.Discard, "", 0),
	}
	for _, fault := range slices.Backward(faults) {
		handler = fault(handler)
	}
	p := &Proxy{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		down := p.down
		p.requests = append(p.requests, r.Clone(r.Context()))
		p.mu.Unlock()
		if down {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	return p, nil
}

// Close also cuts the streams that are open.
func (p *Proxy) Close() {
	p.SetDown(true)
	p.Server.Close()
}

// SetDown starts or ends an outage, in which every connection is dropped.
func (p *Proxy) SetDown(down bool) {
	p.mu.Lock()
	p.down = down
	p.mu.Unlock()
	if down {
		p.CloseClientConnections()
	}
}

// Count is how many requests so far have matched.
func (p *Proxy) Count(match Match) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	count := 0
	for _, request := range p.requests {
		if match(request) {
			count++
		}
	}
	return count
}

// Match picks requests.
type Match func(*http.Request) bool

// Any matches every request.
func Any(*http.Request) bool { return true }

// Watches matches watches.
func Watches(r *http.Request) bool { return r.URL.Query().Get("watch") == "true" }

// Logs matches requests for a log.
func Logs(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/log") }

// Follows matches requests that follow a log.
func Follows(r *http.Request) bool { return r.URL.Query().Get("follow") == "true" }

// Creates matches the creation of a Job.
func Creates(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/jobs")
}

// Deletes matches deletions.
func Deletes(r *http.Request) bool { return r.Method == http.MethodDelete }
