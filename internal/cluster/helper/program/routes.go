//go:build linux

package main

import (
	"net"
	"time"
)

// awaitRoutes returns once all addresses have taken a connection, or else lists those that have not within the limit.
func awaitRoutes(addresses []string, limit time.Duration) (unreached []string) {
	if len(addresses) == 0 {
		time.Sleep(limit)
	}
	deadline := time.Now().Add(limit)
	for _, address := range addresses {
		if !connects(address, deadline) {
			unreached = append(unreached, address)
		}
	}
	return unreached
}

// connects tries at least once. It keeps each try short, since one that comes before its route may hang for minutes.
func connects(address string, deadline time.Time) bool {
	const eachTry = 25 * time.Millisecond
	for {
		next := time.Now().Add(eachTry)
		if connection, err := net.DialTimeout("tcp", address, eachTry); err == nil {
			_ = connection.Close()
			return true
		}
		if next.After(deadline) {
			return false
		}
		time.Sleep(time.Until(next))
	}
}
