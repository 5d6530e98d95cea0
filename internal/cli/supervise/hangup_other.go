//go:build !unix

package supervise

import "io"

// watchForHangUp leaves it to the next write to notice a closed stdout.
func watchForHangUp(io.Writer, func()) (stop func()) { return func() {} }
