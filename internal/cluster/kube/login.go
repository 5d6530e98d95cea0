package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
)

const (
	// loginPause is how long one request waits for a login. It is below StallNotice, so that the notice names the login.
	loginPause = StallNotice - 500*time.Millisecond
	// longestLogin leaves a person time to find their browser and their second factor.
	longestLogin = 10 * time.Minute
)

// IsLoggingIn reports whether a request was not sent because the kubeconfig's credential plugin is still running.
// It goes by the text, since client-go's discovery does not wrap every error.
func IsLoggingIn(err error) bool {
	return err != nil && strings.Contains(err.Error(), diag.LoginPending)
}

// withLoginGate returns a config whose requests do not hang in its credential plugin. client-go runs the plugin inside a
// request, where nothing can interrupt it, and a person at a browser looks just like a server that does not answer.
func withLoginGate(config *rest.Config) *rest.Config {
	bare := rest.CopyConfig(config)
	bare.WrapTransport = nil
	credentials, credentialsErr := rest.HTTPWrappersForConfig(bare, nowhere{})
	next, nextErr := rest.TransportFor(config)
	if credentialsErr != nil || nextErr != nil {
		return config // the client that is made from it reports this
	}
	gated := rest.AnonymousClientConfig(config)
	gated.TLSClientConfig, gated.Dial, gated.Proxy = rest.TLSClientConfig{}, nil, nil
	gated.Transport = &loginGate{next: next, credentials: credentials, plugin: filepath.Base(config.ExecProvider.Command)}
	// Without a scheme, it would have been inferred from the TLS settings.
	if server, _, err := rest.DefaultServerUrlFor(config); err == nil {
		gated.Host = server.String()
	}
	return gated
}

// nowhere answers every request without sending it.
type nowhere struct{}

func (nowhere) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}

// loginGate holds a request back until there are credentials for it.
type loginGate struct {
	next http.RoundTripper
	// credentials runs the plugin if it has to, and sends nothing. It shares client-go's cache of credentials with next.
	credentials http.RoundTripper
	plugin      string

	mu      sync.Mutex
	pending *login
}

// login is one look at the credentials, which is quick unless the plugin has to run.
type login struct {
	began time.Time
	done  chan struct{}
	err   error
}

func (g *loginGate) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.await(request); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, abortAttempt(request, err)
	}
	return g.next.RoundTrip(request)
}

func (g *loginGate) await(request *http.Request) error {
	current := g.join(request)
	select {
	case <-current.done:
		g.forget(current)
		return current.err
	case <-request.Context().Done():
	case <-time.After(loginPause):
	}
	if time.Since(current.began) > longestLogin {
		return fmt.Errorf("getting credentials: %s has not finished after %s", g.plugin, longestLogin)
	}
	if err := request.Context().Err(); errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %s", diag.LoginPending, g.plugin)
}

// join starts a login unless there is one whose end no request has seen yet. A second one would open a second browser.
func (g *loginGate) join(request *http.Request) *login {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pending != nil {
		return g.pending
	}
	started := &login{began: time.Now(), done: make(chan struct{})}
	g.pending = started
	go func() {
		defer close(started.done)
		started.err = safe.Call(func() error {
			response, err := g.credentials.RoundTrip(&http.Request{Method: http.MethodGet, URL: request.URL, Header: http.Header{}})
			if err != nil {
				return err
			}
			return response.Body.Close()
		})
	}()
	return started
}

func (g *loginGate) forget(ended *login) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pending == ended {
		g.pending = nil
	}
}

// WrappedRoundTripper lets client-go reach the transport underneath.
func (g *loginGate) WrappedRoundTripper() http.RoundTripper { return g.next }
