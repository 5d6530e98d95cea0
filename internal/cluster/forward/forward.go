// Package forward carries connections from a local port to a pod, whichever pod that is by now.
package forward

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
)

// Forwarder serves one listener. Unlike kubectl's, it outlives a refused connection and a replaced pod.
type Forwarder struct {
	client   objects.Client
	target   Target
	listener net.Listener
	stop     context.CancelFunc
	serving  sync.WaitGroup

	mu       sync.Mutex
	tunnel   httpstream.Connection
	pod      types.UID
	requests int
}

// Start returns once a tunnel to the target stands. It takes over the listener.
func Start(ctx context.Context, client objects.Client, target Target, listener net.Listener) (*Forwarder, error) {
	f := &Forwarder{client: client, target: target, listener: listener}
	if _, _, _, err := f.connect(ctx); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	ctx, f.stop = context.WithCancel(context.WithoutCancel(ctx))
	f.spawn(ctx, func() { f.accept(ctx) })
	return f, nil
}

// spawn runs work in a goroutine that Close waits for.
func (f *Forwarder) spawn(ctx context.Context, work func()) { f.serving.Go(safe.Func(ctx, work)) }

// accept returns once the listener is closed.
func (f *Forwarder) accept(ctx context.Context) {
	for {
		local, err := f.listener.Accept()
		if err != nil {
			return
		}
		f.spawn(ctx, func() { f.serve(ctx, local) })
	}
}

func (f *Forwarder) serve(ctx context.Context, local net.Conn) {
	hangUp := func() { _ = local.Close() }
	defer hangUp()
	stopWatching := context.AfterFunc(ctx, hangUp)
	defer stopWatching()
	if err := f.carry(ctx, local); err != nil && ctx.Err() == nil {
		f.client.Sink.Warnf("a connection to %s failed: %v", f.target.Ref, err)
	}
}

// Close ends every connection.
func (f *Forwarder) Close() {
	f.stop()
	_ = f.listener.Close()
	f.hangUp()
	f.serving.Wait()
	f.hangUp()
}

func (f *Forwarder) hangUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tunnel != nil {
		_ = f.tunnel.Close()
		f.tunnel = nil
	}
}

// connect gives a tunnel to the pod that is the target now, that pod's port, and an id for one connection.
func (f *Forwarder) connect(ctx context.Context) (tunnel httpstream.Connection, port int32, request int, err error) {
	pod, port, err := f.target.await(ctx, f.client)
	if err != nil {
		return nil, 0, 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tunnel == nil || f.pod != pod.UID || isClosed(f.tunnel) {
		fresh, err := objects.Call(ctx, f.client, "forward to pod "+pod.Name, func(context.Context) (httpstream.Connection, error) { return f.dial(pod) })
		if err != nil {
			return nil, 0, 0, err
		}
		if old := f.tunnel; old != nil {
			// Connections to the old pod may finish.
			f.spawn(ctx, func() {
				select {
				case <-old.CloseChan():
				case <-ctx.Done():
				}
				_ = old.Close()
			})
		}
		f.tunnel, f.pod = fresh, pod.UID
	}
	f.requests++
	return f.tunnel, port, f.requests, nil
}

func isClosed(tunnel httpstream.Connection) bool {
	select {
	case <-tunnel.CloseChan():
		return true
	default:
		return false
	}
}

func (f *Forwarder) dial(pod *corev1.Pod) (httpstream.Connection, error) {
	config := f.client.Connection.Config
	url := f.client.Typed.CoreV1().RESTClient().Post().Resource("pods").Namespace(pod.Namespace).Name(pod.Name).SubResource("portforward").URL()
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		return nil, err
	}
	websocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(url, config)
	if err != nil {
		return nil, err
	}
	legacy := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: transport}, http.MethodPost, url)
	tunnel, _, err := portforward.NewFallbackDialerForStreaming(websocket, legacy, kube.NeedsSPDY).Dial(portforward.PortForwardProtocolV1Name)
	return tunnel, err
}

// carry speaks the port-forward protocol: a stream for errors and one for data, paired by a request's id.
func (f *Forwarder) carry(ctx context.Context, local net.Conn) error {
	tunnel, port, request, err := f.connect(ctx)
	if err != nil {
		return err
	}
	var streams []httpstream.Stream
	defer func() { tunnel.RemoveStreams(streams...) }()
	for _, kind := range []string{corev1.StreamTypeError, corev1.StreamTypeData} {
		headers := http.Header{}
		headers.Set(corev1.StreamType, kind)
		headers.Set(corev1.PortHeader, fmt.Sprint(port))
		headers.Set(corev1.PortForwardRequestIDHeader, strconv.Itoa(request))
		stream, err := tunnel.CreateStream(headers)
		if err != nil {
			return errors.Join(err, tunnel.Close())
		}
		streams = append(streams, stream)
	}
	failures, data := streams[0], streams[1]
	_ = failures.Close() // it is only read
	f.spawn(ctx, func() {
		_, _ = io.Copy(data, local)
		_ = data.Close()
	})
	received, _ := io.Copy(local, data)
	_, _ = local.Close(), data.Reset()
	// Once data has flowed, a message is only about how the connection was closed.
	if message, _ := io.ReadAll(failures); len(message) > 0 && received == 0 {
		return errors.New(string(message))
	}
	return nil
}
