package kube

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

func status(code int32, message string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message}}
}

func transportError(op string, err error) error {
	return &url.Error{Err: &net.OpError{Op: op, Err: err}}
}

func TestClassification(t *testing.T) {
	for _, c := range []struct {
		err               error
		transient, landed bool
	}{
		{status(429, ""), true, false},
		{status(500, "etcdserver: leader changed"), true, true},
		{status(500, "failed to create typed patch object"), false, false}, // refused before it is stored
		{status(502, ""), true, true},
		{status(503, ""), true, true},
		{status(504, ""), true, true},
		{status(409, "Operation cannot be fulfilled on resourcequotas"), true, false},
		{status(409, "already exists"), false, false},
		{status(400, ""), false, false},
		{status(401, ""), false, false},
		{status(403, ""), false, false},
		{status(404, ""), false, false},
		{status(422, ""), false, false},
		{transportError("dial", syscall.ECONNREFUSED), true, false},
		{transportError("read", syscall.ECONNRESET), true, true},
		{io.ErrUnexpectedEOF, true, true},
		{context.DeadlineExceeded, true, true},
		{context.Canceled, false, true},
		{&url.Error{Err: x509.UnknownAuthorityError{}}, false, false},
		{&url.Error{Err: errors.New("getting credentials: exec: executable aws not found")}, false, false},
	} {
		if Transient(c.err) != c.transient || MayHaveLanded(c.err) != c.landed {
			t.Errorf("%#v: transient %t, may have landed %t", c.err, Transient(c.err), MayHaveLanded(c.err))
		}
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// getPod calls through client-go, with answer as the server. It returns when each request was sent.
func getPod(t *testing.T, retry Retry, answer func(attempt int, r *http.Request) (*http.Response, error)) (sent []time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		client, clientErr := NewClient(&rest.Config{Host: "http://127.0.0.1", Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			sent = append(sent, time.Since(began))
			return answer(len(sent), r)
		})})
		if clientErr != nil {
			t.Fatal(clientErr)
		}
		err = retry.Do(t.Context(), func(ctx context.Context) error {
			_, err := client.CoreV1().Pods("ns").Get(ctx, "p", metav1.GetOptions{})
			return err
		})
	})
	return sent, err
}

func respond(code int, retryAfter string) (*http.Response, error) {
	return &http.Response{
		StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}, "Retry-After": {retryAfter}}, Body: io.NopCloser(strings.NewReader("{}")),
	}, nil
}

func TestRetryAfterIsHonoured(t *testing.T) {
	sent, err := getPod(t, Retry{Patience: time.Minute}, func(attempt int, _ *http.Request) (*http.Response, error) {
		return respond(map[int]int{1: 429, 2: 200}[attempt], "17")
	})
	if err != nil || len(sent) != 2 || sent[1] < 17*time.Second || sent[1] > 18*time.Second {
		t.Errorf("sent at %v: %v", sent, err)
	}
}

func TestPermanentErrorsAreSentOnce(t *testing.T) {
	for _, code := range []int{400, 401, 403, 404, 422} {
		sent, err := getPod(t, Retry{}, func(int, *http.Request) (*http.Response, error) { return respond(code, "1") })
		if len(sent) != 1 || statusCode(err) != code {
			t.Errorf("%d: sent %d times: %v", code, len(sent), err)
		}
	}
}

func TestGivingUpReportsTheLastRealError(t *testing.T) {
	var stalls []error
	retry := Retry{Patience: 20 * time.Second, Stalled: func(err error) { stalls = append(stalls, err) }}
	sent, err := getPod(t, retry, func(attempt int, r *http.Request) (*http.Response, error) {
		if attempt < 4 {
			return nil, transportError("read", syscall.ECONNRESET)
		}
		<-r.Context().Done()
		return nil, r.Context().Err()
	})
	if !errors.Is(err, syscall.ECONNRESET) || len(stalls) != 1 || !errors.Is(stalls[0], syscall.ECONNRESET) {
		t.Errorf("got %v, after notices %v", err, stalls)
	}
	if len(sent) != 5 || sent[3] > time.Second {
		t.Errorf("sent at %v; want quick retries, and another after the one that hung", sent)
	}
}

func TestBackoffGrowsWithJitterUpToALimit(t *testing.T) {
	var backoff Backoff
	first, seen := backoff.Next(), map[time.Duration]bool{}
	for i := range 30 {
		delay := backoff.Next()
		if seen[delay] = true; delay > 2*time.Second || i > 5 && delay < time.Second {
			t.Errorf("delay %d is %s", i, delay)
		}
	}
	if first > 50*time.Millisecond || len(seen) < 20 {
		t.Errorf("the first delay is %s, and %d of 30 differ", first, len(seen))
	}
}
