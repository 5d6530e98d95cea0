package httpcheck

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// service is reached through a port-forward. The API server's proxy would drop the Authorization header,
// and its own 403 or 503 could not be told from the application's.
type service struct {
	executor.Attempt
	target forward.Target
	// object is the Service as it was last read. It is nil if there was none.
	object manifest.Object
}

func callService(ctx context.Context, test executor.Test, attempt executor.Attempt, clock *check.Clock, c *caller) (result.Verdict, error) {
	attempt.Objects = attempt.Objects.For(attempt.Sink)
	written := test.HTTP
	r, err := attempt.Objects.Resolve(ctx, "services/"+written.Service, "", test.Settings.Mover.Follow(written.Namespace))
	if err != nil {
		return result.Verdict{}, err
	}
	s := &service{Attempt: attempt, target: forward.Target{Ref: r, Port: written.Port}}
	c.request.tls.ServerName = cmp.Or(c.request.tls.ServerName, r.Name+"."+r.Namespace+".svc")

	verdict, err := clock.Poll(ctx, func(ctx context.Context) (check.Try, error) { return s.try(ctx, c) })
	if err != nil || verdict.Outcome == result.Passed || s.object == nil {
		return verdict, err
	}
	if trouble := ready.Trouble(ctx, attempt.Objects, r, s.object); trouble.Diagnosis != nil {
		return trouble.AddTo(ctx, verdict), nil
	}
	return verdict, nil
}

// try looks for the pod anew, so that none answers which has been replaced since the last.
func (s *service) try(ctx context.Context, c *caller) (check.Try, error) {
	endpoint, lack, err := s.endpoint(ctx)
	if err != nil {
		return check.Try{}, err
	}
	if lack != "" {
		return check.Try{Found: &diag.Check{Trouble: diag.CheckNotMade, Finding: lack}}, nil
	}
	connection, err := s.Dialer.Dial(ctx, s.Objects, endpoint)
	if err != nil {
		return s.notConnected(err)
	}
	defer func() { _ = connection.Close() }()
	tried := c.try(ctx, &http.Transport{
		DialContext:     func(context.Context, string, string) (net.Conn, error) { return connection, nil },
		TLSClientConfig: c.request.tls.Clone(), DisableKeepAlives: true,
	})
	if tried.Found != nil {
		route := fmt.Sprintf("%s leads to port %d of pod %s", s.target.Ref, endpoint.Port, endpoint.Pod.Name)
		tried.Found.Evidence = append(tried.Found.Evidence, route)
	}
	return tried, nil
}

// notConnected lets another try follow, since the pod may just have gone.
func (s *service) notConnected(err error) (check.Try, error) {
	if forward.IsForbidden(err) {
		return check.Try{}, err
	}
	return check.Try{Found: &diag.Check{Trouble: diag.CheckNotMade, Finding: err.Error()}}, nil
}

// endpoint says what is lacking if there is no pod to call yet.
func (s *service) endpoint(ctx context.Context) (endpoint forward.Endpoint, lack string, err error) {
	r := s.target.Ref
	found, err := s.Observer.Read(ctx, s.Objects, r)
	if len(found) == 0 {
		return endpoint, fmt.Sprintf("%s does not exist in namespace %s", r, r.Namespace), err
	}
	s.object = found[0]
	typed, err := objects.As[corev1.Service](s.object)
	if err != nil {
		return endpoint, "", err
	}
	if len(typed.Spec.Selector) == 0 {
		return endpoint, "", fmt.Errorf("%s selects no pods, so no port-forward can reach it; call it from a container, or by its url", r)
	}
	pods, err := s.Objects.Resolve(ctx, "pods", labels.SelectorFromSet(typed.Spec.Selector).String(), r.Namespace)
	if err != nil {
		return endpoint, "", err
	}
	selected, err := s.Observer.Read(ctx, s.Objects, pods)
	if err != nil {
		return endpoint, "", err
	}
	endpoint, err = forward.EndpointOf(s.target, typed, selected)
	if endpoint.Pod == nil {
		lack = r.String() + " has no ready pod"
	}
	return endpoint, lack, err
}
