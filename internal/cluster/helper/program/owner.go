//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

type owner struct{ uid, gid int }

func ownerOf(info fs.FileInfo) owner {
	stat, isSystems := info.Sys().(*syscall.Stat_t)
	if !isSystems {
		return owner{}
	}
	return owner{int(stat.Uid), int(stat.Gid)}
}

// parseOwner reads the value of `COPY --chown`. Without a group, the user's id or name stands for that too.
func parseOwner(written string) (found owner, err error) {
	if written == "" {
		return owner{}, nil
	}
	name, group, hasGroup := strings.Cut(written, ":")
	if found.uid, err = lookUp("/etc/passwd", name); err != nil {
		return owner{}, err
	}
	found.gid = found.uid
	if hasGroup {
		found.gid, err = lookUp("/etc/group", group)
	}
	return found, err
}

func lookUp(table, name string) (int, error) {
	if id, err := strconv.Atoi(name); err == nil {
		return id, nil
	}
	text, _ := os.ReadFile(table) // without it, there are no names
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(line, ":"); len(fields) > 2 && fields[0] == name {
			return strconv.Atoi(fields[2])
		}
	}
	return 0, fmt.Errorf("%s has no %q", table, name)
}

// user is who the container runs as.
type user struct {
	uid    int
	groups []int
	// overrides says that a file's mode does not bind it.
	overrides bool
}

func currentUser() user {
	const overridesModes = 1 << 1 // CAP_DAC_OVERRIDE
	groups, _ := os.Getgroups()   // it cannot fail on Linux
	status, _ := os.ReadFile("/proc/self/status")
	var capabilities uint64
	for line := range strings.Lines(string(status)) {
		if hexadecimal, found := strings.CutPrefix(line, "CapEff:"); found {
			capabilities, _ = strconv.ParseUint(strings.TrimSpace(hexadecimal), 16, 64)
		}
	}
	return user{uid: os.Getuid(), groups: append(groups, os.Getgid()), overrides: capabilities&overridesModes != 0}
}

// asOwn gives the mode for a copy that the user owns, such that the user may do with it just what the image's file allows.
// Otherwise a process could pass in the loop that fails in a real pod for lack of a permission.
// Under a read-only mount nobody can write, so that bit can stay as it is.
func (u user) asOwn(mode fs.FileMode, of owner, isReadOnly bool) fs.FileMode {
	if u.overrides || of.uid == u.uid {
		return mode & modeBits
	}
	allowed := mode & 0o007 << 6
	if slices.Contains(u.groups, of.gid) {
		allowed = mode & 0o070 << 3
	}
	if isReadOnly {
		allowed = allowed&^0o200 | mode&0o200
	}
	return mode&(fs.ModeSticky|0o077) | allowed
}
