package store

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPoll = 20 * time.Millisecond
	// lockFiles bounds the files, which are never removed. Two subjects that share one only wait for each other.
	lockFiles = 1024
)

// Lock takes turns at a subject with this user's other builds, in this process and in others. No second lock may be taken under it.
// It only spares them a retry, since each checks its own result. So it is left out where no file can be locked, and fails only if ctx ends.
func Lock(ctx context.Context, subject string, onWait func()) (unlock func(), err error) {
	unlocked := func() {}
	dir := lockDir()
	if dir == "" {
		return unlocked, nil
	}
	file := flock.New(filepath.Join(dir, fmt.Sprint(crc32.ChecksumIEEE([]byte(subject))%lockFiles)))
	isLocked, err := file.TryLock()
	if err == nil && !isLocked {
		onWait()
		isLocked, _ = file.TryLockContext(ctx, lockPoll)
	}
	if !isLocked {
		return unlocked, context.Cause(ctx)
	}
	return func() { _ = file.Unlock() }, nil
}

// lockDir is empty if there can be none.
func lockDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	dir := filepath.Join(cache, "verify", "locks")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return ""
	}
	return dir
}
