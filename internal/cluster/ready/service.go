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
	"github.com/verify/verify/pkg/diag"
)

const (
	// routeLag is how long nodes take to route to new endpoints; a request before that can hang for minutes.
	// kube-proxy writes its rules at most once a second by default, and the API does not show when it has.
	routeLag = 1100 * time.Millisecond
	// settledAge is the age of endpoints that need no such wait, with room for clocks that differ.
	settledAge = 10 * time.Second
)

// AwaitRoutes gives the nodes the time to route to pods that have just become ready.
func AwaitRoutes(ctx context.Context) error { return sleepUntil(ctx, time.Now().Add(routeLag)) }

func sleepUntil(ctx context.Context, moment time.Time) error {
	if left := time.Until(moment); left > 0 && !kube.Sleep(ctx, left) {
		return ctx.Err()
	}
	return nil
}

// serviceReadiness also notes when the nodes will route to the Service.
func (w *wait) serviceReadiness(ctx context.Context, object manifest.Object) (*diag.Unready, error) {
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
	if unready != nil {
		w.Settled = time.Time{} // its endpoints come later than that
	}
	now := time.Now()
	if !w.Direct && changedLately(endpoints, now) {
		w.routed = cmp.Or(w.Settled, now).Add(routeLag)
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
func changedLately(endpoints []discoveryv1.EndpointSlice, now time.Time) bool {
	for _, slice := range endpoints {
		for _, write := range slice.ManagedFields {
			if write.Time != nil && now.Sub(write.Time.Time) < settledAge {
				return true
			}
		}
	}
	return false
}
