package ready

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/pkg/diag"
)

const (
	// DefaultRouteDelay is how long nodes take to route to new endpoints; a request before that can hang for minutes.
	// kube-proxy writes its rules at most once a second by default, and the API does not show when it has.
	DefaultRouteDelay = 1100 * time.Millisecond
	// clockMargin is added to the age of endpoints that need no such wait, for clocks that differ.
	clockMargin = 9 * time.Second
)

// AwaitRoutes gives the nodes the time to route to pods that have just become ready.
func AwaitRoutes(ctx context.Context, c objects.Client) error {
	return awaitRoutesUntil(ctx, c, time.Now().Add(c.RouteDelay))
}

func awaitRoutesUntil(ctx context.Context, c objects.Client, moment time.Time) error {
	left := time.Until(moment)
	if left > patience.SettleTime {
		c.Sink.Progressf("waiting %s for the nodes' routes, as --route-delay asks", left.Round(time.Second))
	}
	if left > 0 && !kube.Sleep(ctx, left) {
		return ctx.Err()
	}
	return nil
}

// serviceReadiness also notes when the nodes will route to the Service.
func (w *wait) serviceReadiness(ctx context.Context, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	service, err := objects.As[corev1.Service](object)
	if err != nil {
		return nil, err
	}
	if !selectsPods(service) {
		return nil, nil
	}
	endpoints, err := endpointsOf(ctx, w.Client, service)
	if err != nil {
		return nil, err
	}
	unready := judgeService(service, endpoints)
	if unready != nil && w.AsDeployed {
		if isMeant, err := w.isMeantToBeEmpty(ctx, r, object, service); isMeant || err != nil {
			return nil, err
		}
	}
	if unready != nil {
		w.Settled = time.Time{} // its endpoints come later than that
	}
	now := time.Now()
	if !w.Direct && changedLately(endpoints, now, w.RouteDelay) {
		w.routed = cmp.Or(w.Settled, now).Add(w.RouteDelay)
	}
	return unready, nil
}

func endpointsOf(ctx context.Context, c objects.Client, service *corev1.Service) ([]discoveryv1.EndpointSlice, error) {
	action := "list the endpoints of service/" + service.Name
	options := metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + service.Name}
	list, err := objects.Call(ctx, c, action, func(ctx context.Context) (*discoveryv1.EndpointSliceList, error) {
		return c.Typed.DiscoveryV1().EndpointSlices(service.Namespace).List(ctx, options)
	})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// changedLately reports whether the nodes may not have caught up with the endpoints yet.
func changedLately(endpoints []discoveryv1.EndpointSlice, now time.Time, delay time.Duration) bool {
	for _, slice := range endpoints {
		for _, write := range slice.ManagedFields {
			if write.Time != nil && now.Sub(write.Time.Time) < delay+clockMargin {
				return true
			}
		}
	}
	return false
}
