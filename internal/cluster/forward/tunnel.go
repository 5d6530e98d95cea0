package forward

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
)

const (
	// mostIdle is how many tunnels are kept for later connections. A browser opens six at once.
	mostIdle = 8
	// finishLimit is how long the node gets to confirm the end of a request.
	finishLimit = 5 * time.Second
)

// tunnel is a connection to one pod, through the API server. The protocol could carry many requests at once, but it has no
// flow control, so one client that stopped reading would stall them all. A tunnel therefore carries one request at a time.
type tunnel struct {
	connection httpstream.Connection
	pod        types.UID
	requests   int
}

func dial(ctx context.Context, client objects.Client, pod *corev1.Pod) (*tunnel, error) {
	return objects.Call(ctx, client, "forward to pod "+pod.Name, func(context.Context) (*tunnel, error) {
		config := client.Connection.Config
		url := client.Typed.CoreV1().RESTClient().Post().Resource("pods").Namespace(pod.Namespace).Name(pod.Name).SubResource("portforward").URL()
		transport, upgrader, err := spdy.RoundTripperFor(config)
		if err != nil {
			return nil, err
		}
		websocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(url, config)
		if err != nil {
			return nil, err
		}
		legacy := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: transport}, http.MethodPost, url)
		dialer := portforward.NewFallbackDialerForStreaming(websocket, legacy, kube.NeedsSPDY)
		connection, _, err := dialer.Dial(portforward.PortForwardProtocolV1Name)
		if err != nil {
			return nil, err
		}
		return &tunnel{connection: connection, pod: pod.UID}, nil
	})
}

// close does not wait: saying goodbye is a write, which blocks for as long as the pod does not read.
func (t *tunnel) close() {
	// A connection that is given up has no say in any verdict, so neither its error nor its panic matters.
	go func() { _ = safe.Call(t.connection.Close) }()
}

func (t *tunnel) isClosed() bool {
	select {
	case <-t.connection.CloseChan():
		return true
	default:
		return false
	}
}

// request is one forwarded connection: a stream for errors and one for data, paired by an id.
type request struct {
	tunnel         *tunnel
	failures, data httpstream.Stream
}

// open closes the tunnel if it fails.
func (t *tunnel) open(ctx context.Context, port int32) (request, error) {
	t.requests++
	failures, err := t.createStream(ctx, corev1.StreamTypeError, port)
	if err != nil {
		return request{}, err
	}
	_ = failures.Close() // it is only read
	data, err := t.createStream(ctx, corev1.StreamTypeData, port)
	return request{tunnel: t, failures: failures, data: data}, err
}

func (t *tunnel) createStream(ctx context.Context, kind string, port int32) (httpstream.Stream, error) {
	headers := http.Header{}
	headers.Set(corev1.StreamType, kind)
	headers.Set(corev1.PortHeader, fmt.Sprint(port))
	headers.Set(corev1.PortForwardRequestIDHeader, strconv.Itoa(t.requests))

	// CreateStream waits 30 s for a reply, even on a connection that has been closed.
	var stream httpstream.Stream
	created := make(chan error, 1)
	go func() {
		created <- safe.Call(func() (err error) {
			stream, err = t.connection.CreateStream(headers)
			return err
		})
	}()
	select {
	case <-ctx.Done():
		t.close()
		return nil, ctx.Err()
	case err := <-created:
		if err != nil {
			t.close()
		}
		return stream, err
	}
}

// finish gives what the node says about the request. sent is closed once nothing more is written to it.
// The tunnel can be used again only if both sides have ended in good order, since what is stuck in it would stall the next request.
func (r request) finish(ctx context.Context, sent <-chan struct{}) (message string, isReusable bool) {
	said := make(chan string, 1)
	go safe.Func(ctx, func() {
		text, _ := io.ReadAll(r.failures) // a tunnel that has broken is not taken again
		<-sent
		_ = r.data.Reset()
		r.tunnel.connection.RemoveStreams(r.failures, r.data)
		said <- string(text)
	})()
	select {
	case message = <-said:
		return message, message == ""
	case <-time.After(finishLimit):
	case <-ctx.Done():
	}
	return "", false
}

// idleTunnels spare later connections the handshake. Its zero value is ready.
type idleTunnels struct {
	mu      sync.Mutex
	tunnels []*tunnel
}

func (i *idleTunnels) put(t *tunnel) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if len(i.tunnels) == mostIdle {
		t.close()
		return
	}
	i.tunnels = append(i.tunnels, t)
}

// take returns nil if there is no tunnel to that pod. It closes those to other pods that it comes across.
func (i *idleTunnels) take(pod types.UID) *tunnel {
	i.mu.Lock()
	defer i.mu.Unlock()
	for len(i.tunnels) > 0 {
		t := i.tunnels[len(i.tunnels)-1]
		i.tunnels = i.tunnels[:len(i.tunnels)-1]
		if t.pod == pod && !t.isClosed() {
			return t
		}
		t.close()
	}
	return nil
}

func (i *idleTunnels) closeAll() {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, t := range i.tunnels {
		t.close()
	}
	i.tunnels = nil
}
