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

// doubtLimit is how long a held pod tries the routes that should work already.
const doubtLimit = 5 * time.Second

// Routes are those to Services that have just got their first pods. Its zero value has none.
// A held pod tries them until they work. Any other test waits for that, or for as long as they can take.
type Routes struct {
	mu        sync.Mutex
	addresses []string
	due       time.Time
	// isUntestable says that one of them cannot be tried.
	isUntestable bool
	// doubted are addresses that have had their time. A busy node may need more.
	doubted []string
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
		address, isTestable := addressOf(service)
		if !isTestable {
			r.isUntestable = true
			continue
		}
		r.addresses = append(r.addresses, address)
	}
}

// Doubt has each held pod try the routes of the Services before its test. Such a pod starts too soon to be sure of them.
func (r *Routes) Doubt(services []*corev1.Service) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, service := range services {
		if address, isTestable := addressOf(service); isTestable {
			r.doubted = append(r.doubted, address)
		}
	}
}

// addressOf gives one port only, since a node writes the rules for all ports of a Service at once.
func addressOf(service *corev1.Service) (address string, isTestable bool) {
	at := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Protocol == corev1.ProtocolTCP })
	if at < 0 || !hasAddress(service) {
		return "", false
	}
	return net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(service.Spec.Ports[at].Port))), true
}

// toTry is Pending for a held pod. It leaves out the doubted addresses that the pod is known not to reach.
func (r *Routes) toTry(unreachable *unreachableRoutes) (addresses []string, limit time.Duration) {
	addresses, limit = r.Pending()
	if limit > 0 {
		return addresses, limit
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	addresses = unreachable.without(r.doubted)
	if len(addresses) == 0 {
		return nil, 0
	}
	return addresses, doubtLimit
}

// Pending gives the addresses to try, and for how long. Without any, that time has to pass.
func (r *Routes) Pending() (addresses []string, left time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	left = max(time.Until(r.due), 0)
	if r.isUntestable || left == 0 {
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

// unreachableRoutes are those that a held pod has tried in vain, as behind a NetworkPolicy. Trying them again would slow every round.
type unreachableRoutes struct {
	mu        sync.Mutex
	addresses []string
}

func (u *unreachableRoutes) add(addresses []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.addresses = append(u.addresses, addresses...)
}

func (u *unreachableRoutes) without(addresses []string) []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return slices.Contains(u.addresses, address) })
}
