package watch

import (
	"io/fs"
	"syscall"
)

func inodeOf(info fs.FileInfo) inode {
	stat, isKnown := info.Sys().(*syscall.Stat_t)
	if !isKnown {
		return inode{}
	}
	return inode{device: stat.Dev, number: stat.Ino}
}
