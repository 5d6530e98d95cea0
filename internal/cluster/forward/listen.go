package forward

import (
	"context"
	"net"
	"strconv"
)

// Loopback is where a forward listens unless it says otherwise.
const Loopback = "127.0.0.1"

const (
	// Ports below firstUserPort need privileges on most systems.
	firstUserPort = 1024
	lastPort      = 65535
	// Skaffold tries these, so that its users find their ports where they were.
	neighbours, firstSpare, lastSpare = 10, 4503, 4533
)

// Listen takes that port, or any free one if it is 0.
func Listen(ctx context.Context, address string, port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(address, strconv.Itoa(port)))
}

// ListenNear takes that port if it is free and needs no privileges, and otherwise another.
func ListenNear(ctx context.Context, address string, port int) (net.Listener, error) {
	for _, candidate := range candidatePorts(port) {
		if listener, err := Listen(ctx, address, candidate); err == nil {
			return listener, nil
		}
	}
	return Listen(ctx, address, 0)
}

func candidatePorts(wanted int) []int {
	var ports []int
	if wanted >= firstUserPort {
		for port := wanted; port <= min(wanted+neighbours, lastPort); port++ {
			ports = append(ports, port)
		}
	}
	for port := firstSpare; port <= lastSpare; port++ {
		ports = append(ports, port)
	}
	return ports
}
