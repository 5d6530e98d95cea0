package warm

import (
	"context"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
)

// Routes are those to Services that have just got their first pods. Its zero value has none.
// A held pod tries them until they work. Any other test waits for that, or for as long as they can take.
type Routes struct {
	mu        sync.Mutex
	addresses []string
	due       time.Time
	// isUntestable says that one of them cannot be tried.
	isUntestable bool
}

// Expect adds those of the Services, which work by then at the latest.
func (r *Routes) Expect(services []*corev1.Service, due time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, service := range services {
		if len(service.Spec.Selector) == 0 {
			continue
		}
		r.due = due
		// A node writes the rules for all ports of a Service at once.
		at := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Protocol == corev1.ProtocolTCP })
		if at < 0 || !hasAddress(service) {
			r.isUntestable = true
			continue
		}
		r.addresses = append(r.addresses, net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(service.Spec.Ports[at].Port))))
	}
}

// Pending gives the addresses to try, and for how long. Without any, that time has to pass.
func (r *Routes) Pending() (addresses []string, left time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if left = max(time.Until(r.due), 0); r.isUntestable || left == 0 {
		return nil, left
	}
	return r.addresses, left
}

// noteWorking ends the wait for all tests, once a pod has tried the routes.
func (r *Routes) noteWorking() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.due = time.Time{}
}

// Await returns once the routes work, or ctx has ended.
func (r *Routes) Await(ctx context.Context) {
	const period = 10 * time.Millisecond
	for _, left := r.Pending(); left > 0 && kube.Sleep(ctx, min(left, period)); {
		_, left = r.Pending()
	}
}
