//go:build !linux

package watch

import "io/fs"

// inodeOf is zero, since only inotify has one watch for all the paths of a folder.
func inodeOf(fs.FileInfo) inode { return inode{} }
