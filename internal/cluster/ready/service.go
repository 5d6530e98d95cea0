package ready

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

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
	if err != nil || len(service.Spec.Selector) == 0 || service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil, err
	}
	list, err := objects.Call(ctx, w.Client, "list the endpoints of service/"+service.Name, func(ctx context.Context) (*discoveryv1.EndpointSliceList, error) {
		return w.Typed.DiscoveryV1().EndpointSlices(service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + service.Name})
	})
	if err != nil {
		return nil, err
	}
	var unready *diag.Unready
	if !slices.ContainsFunc(list.Items, hasReadyEndpoint) {
		unready = &diag.Unready{Service: true, Status: fmt.Sprint("its selector is ", labels.Set(service.Spec.Selector))}
		w.Settled = time.Time{} // its endpoints come later than that
	}
	if !w.Direct && slices.ContainsFunc(list.Items, isFresh) {
		w.routed = cmp.Or(w.Settled, time.Now()).Add(routeLag)
	}
	return unready, nil
}

func hasReadyEndpoint(slice discoveryv1.EndpointSlice) bool {
	return slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) })
}

func isFresh(slice discoveryv1.EndpointSlice) bool {
	return slices.ContainsFunc(slice.ManagedFields, func(write metav1.ManagedFieldsEntry) bool {
		return write.Time != nil && time.Since(write.Time.Time) < settledAge
	})
}
