package kube

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"k8s.io/klog/v2"
)

// Reply is what the typed clients do not pass on from a response.
type Reply struct {
	Warnings []string
	// Status is the HTTP status.
	Status int
	// Date is the server's clock, to the second.
	Date time.Time

	retryAfter time.Duration
	// renewable says that a 401 makes client-go fetch new credentials.
	renewable bool
	// broken is the transport's error, and abort ends the attempt with it.
	broken error
	abort  context.CancelFunc
}

type replyKey struct{}

// ReplyOf returns the Reply of the attempt that ctx belongs to, or nil outside one.
// It is filled in once the request has returned.
func ReplyOf(ctx context.Context) *Reply {
	reply, _ := ctx.Value(replyKey{}).(*Reply)
	return reply
}

// Attempt makes one call, which ends when ctx does, and returns its real error.
func Attempt(ctx context.Context, call func(context.Context) error) (*Reply, error) {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	reply := &Reply{abort: abort}
	err := call(context.WithValue(ctx, replyKey{}, reply))
	if reply.broken != nil {
		err = reply.broken
	}
	return reply, err
}

type replyObserver struct {
	next      http.RoundTripper
	renewable bool
}

func observeReplies(config *rest.Config) transport.WrapperFunc {
	renewable := config.ExecProvider != nil || config.AuthProvider != nil || config.BearerTokenFile != ""
	return func(next http.RoundTripper) http.RoundTripper { return replyObserver{next, renewable} }
}

// RoundTrip also disarms client-go's own retries, which have no jitter, hide the
// real error and cover only some faults, so that Retry alone decides.
func (o replyObserver) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := o.next.RoundTrip(request)
	if log := klog.FromContext(request.Context()).V(2); log.Enabled() && err == nil {
		log.Info(request.Method+" "+request.URL.RequestURI(), "status", response.StatusCode, "took", time.Since(began))
	}
	if err != nil {
		return nil, abortAttempt(request, err)
	}
	reply := ReplyOf(request.Context())
	if reply == nil {
		return response, nil
	}
	reply.Status, reply.renewable = response.StatusCode, o.renewable
	reply.Date, _ = http.ParseTime(response.Header.Get("Date")) // zero if absent
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(header); err == nil {
		reply.retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		reply.retryAfter = time.Until(at)
	}
	response.Header.Del("Retry-After")
	return response, nil
}

// abortAttempt ends the attempt that a request belongs to, if any, with the transport's error. It returns that error.
func abortAttempt(request *http.Request, err error) error {
	if reply := ReplyOf(request.Context()); reply != nil {
		reply.broken = &url.Error{Op: request.Method, URL: request.URL.Scheme + "://" + request.URL.Host, Err: err}
		reply.abort()
	}
	return err
}

// WrappedRoundTripper lets client-go reach the transport underneath.
func (o replyObserver) WrappedRoundTripper() http.RoundTripper { return o.next }

type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if reply := ReplyOf(ctx); reply != nil {
		reply.Warnings = append(reply.Warnings, text)
	}
}
