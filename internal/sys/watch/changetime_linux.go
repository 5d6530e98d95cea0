package watch

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime is when a file or its attributes last changed. No program can set it back. It is zero if it is not known.
func ChangeTime(info fs.FileInfo) time.Time {
	stat, isKnown := info.Sys().(*syscall.Stat_t)
	if !isKnown {
		return time.Time{}
	}
	return time.Unix(stat.Ctim.Unix())
}
