//go:build !unix

package tty

import "time"

// notifyResize only says when to look, since no signal tells of a new size here.
func notifyResize() (resized <-chan time.Time, stop func()) {
	ticker := time.NewTicker(250 * time.Millisecond)
	return ticker.C, ticker.Stop
}
