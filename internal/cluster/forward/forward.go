// Package forward carries connections from a local port to a pod, whichever pod that is by now.
package forward

import (
	"context"
	"errors"
	"net"
	"sync"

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
	idle     idleTunnels
}

// Start returns once a tunnel to the target stands. It takes over the listener.
func Start(ctx context.Context, client objects.Client, target Target, listener net.Listener) (*Forwarder, error) {
	pod, _, err := target.await(ctx, client)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	first, err := dial(ctx, client, pod)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	f := startUnconnected(ctx, client, target, listener)
	f.idle.put(first)
	return f, nil
}

// startUnconnected looks for the target's pod only when a connection comes.
func startUnconnected(ctx context.Context, client objects.Client, target Target, listener net.Listener) *Forwarder {
	f := &Forwarder{client: client, target: target, listener: listener}
	ctx, f.stop = context.WithCancel(context.WithoutCancel(ctx))
	f.spawn(ctx, func() { f.accept(ctx) })
	return f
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
	f.serving.Wait()
	f.idle.closeAll()
}

// carry takes a connection to the pod that is the target now.
func (f *Forwarder) carry(ctx context.Context, local net.Conn) error {
	pod, port, err := f.target.await(ctx, f.client)
	if err != nil {
		return err
	}
	r, err := f.idle.connect(ctx, f.client, Endpoint{Pod: pod, Port: port})
	if err != nil {
		return err
	}
	return f.idle.carry(ctx, r, local)
}
