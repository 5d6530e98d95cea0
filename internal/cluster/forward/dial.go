package forward

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/k8sjob"
)

// Endpoint is a port of one pod.
type Endpoint struct {
	Pod  *corev1.Pod
	Port int32
}

// EndpointOf picks the Service's newest ready pod among those that it selects. The Pod is nil if none is ready.
func EndpointOf(target Target, service *corev1.Service, selected []manifest.Object) (Endpoint, error) {
	wanted, err := target.targetPort(service)
	if err != nil {
		return Endpoint{}, err
	}
	pods := make([]*corev1.Pod, len(selected))
	for i, object := range selected {
		if pods[i], err = objects.As[corev1.Pod](object); err != nil {
			return Endpoint{}, err
		}
	}
	// A test's pod may carry the application's labels.
	pod := newestReady(slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels[k8sjob.RunIDLabel] != "" }))
	if pod == nil {
		return Endpoint{}, nil
	}
	port, err := target.containerPort(pod, wanted)
	return Endpoint{Pod: pod, Port: port}, err
}

// Dialer connects this process to pods, with no port on this machine. It must be closed. Its zero value is ready.
type Dialer struct {
	idle idleTunnels
	// open counts the connections, each of which has a tunnel.
	open sync.WaitGroup
}

// Dial returns once the node has been asked to connect. That the pod refuses shows only as the error of a read or a write.
// The connection ends with ctx at the latest.
func (d *Dialer) Dial(ctx context.Context, client objects.Client, endpoint Endpoint) (net.Conn, error) {
	r, err := d.idle.connect(ctx, client, endpoint)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	c := newConnection(near)
	d.open.Go(safe.Func(ctx, func() {
		defer close(c.ended)
		stopWatching := context.AfterFunc(ctx, func() { _ = far.Close() })
		defer stopWatching()
		c.err = d.idle.carry(ctx, r, far)
	}))
	return c, nil
}

// Close is for when the contexts of all connections have ended.
func (d *Dialer) Close() {
	d.open.Wait()
	d.idle.closeAll()
}

// connection passes on what the node says of one that gave no data. Whether a read or a write finds it ended is a matter of chance.
type connection struct {
	net.Conn
	hasData atomic.Bool
	// err is set before ended is closed.
	ended chan struct{}
	err   error
	// givenUp is closed once the caller has closed the connection, and so waits for no explanation.
	givenUp chan struct{}
	giveUp  func()
}

func newConnection(near net.Conn) *connection {
	givenUp := make(chan struct{})
	return &connection{Conn: near, ended: make(chan struct{}), givenUp: givenUp, giveUp: sync.OnceFunc(func() { close(givenUp) })}
}

func (c *connection) Read(buffer []byte) (int, error) {
	count, err := c.Conn.Read(buffer)
	if count > 0 {
		c.hasData.Store(true)
	}
	return count, c.explain(err)
}

func (c *connection) Write(buffer []byte) (int, error) {
	count, err := c.Conn.Write(buffer)
	return count, c.explain(err)
}

func (c *connection) Close() error {
	c.giveUp()
	return c.Conn.Close()
}

func (c *connection) explain(err error) error {
	if err == nil || c.hasData.Load() {
		return err
	}
	select {
	case <-c.ended:
	case <-c.givenUp:
	}
	// Both may have happened, and then the node's word counts.
	select {
	case <-c.ended:
		if c.err != nil {
			return &NodeError{Message: c.err.Error()}
		}
	default:
	}
	return err
}

// NodeError is what a node says of a connection to one of its pods that failed.
type NodeError struct{ Message string }

func (e *NodeError) Error() string {
	// The container runtime wraps this, the usual cause, in several lines about its own sandbox.
	const refused = "connection refused"
	if strings.Contains(e.Message, refused) {
		return "the node says: " + refused
	}
	return "the node says: " + e.Message
}

// IsForbidden reports whether the user may not forward ports. A refused upgrade comes as plain text.
func IsForbidden(err error) bool {
	return apierrors.IsForbidden(err) || strings.Contains(err.Error(), " is forbidden: ")
}
