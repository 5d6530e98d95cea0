//go:build !linux && !darwin

package watch

import (
	"io/fs"
	"time"
)

// ChangeTime is zero, since this system's FileInfo does not tell when a file last changed.
func ChangeTime(fs.FileInfo) time.Time { return time.Time{} }
