package forward

import (
	"context"
	"errors"
	"io"
	"net"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
)

// connect opens a request in a tunnel that nothing else is using.
func (i *idleTunnels) connect(ctx context.Context, client objects.Client, to Endpoint) (request, error) {
	if idle := i.take(to.Pod.UID); idle != nil {
		// One that has died while it was idle is no news.
		if opened, err := idle.open(ctx, to.Port); err == nil {
			return opened, nil
		}
	}
	fresh, err := dial(ctx, client, to.Pod)
	if err != nil {
		return request{}, err
	}
	return fresh.open(ctx, to.Port)
}

// carry returns once the pod or the client has ended the connection. It keeps the tunnel if that can be used again.
func (i *idleTunnels) carry(ctx context.Context, r request, local net.Conn) error {
	stopWatching := context.AfterFunc(ctx, r.tunnel.close)
	defer stopWatching()

	sent := make(chan struct{})
	// Close does not wait for this, since nothing can interrupt a write to a pod that does not read.
	go safe.Func(ctx, func() {
		defer close(sent)
		_, _ = io.Copy(r.data, local)
		_ = r.data.Close()
	})()
	received, copyErr := io.Copy(local, r.data)
	_ = local.Close()
	if copyErr != nil {
		// The client has gone, and the tunnel is full of what it did not read.
		r.tunnel.close()
		return nil
	}
	message, isReusable := r.finish(ctx, sent)
	if isReusable {
		i.put(r.tunnel)
	} else {
		r.tunnel.close()
	}
	// Once data has flowed, a message is only about how the connection was closed.
	if message != "" && received == 0 {
		return errors.New(message)
	}
	return nil
}
