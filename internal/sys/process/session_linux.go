package process

import (
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// otherGroups lists the process groups of a session, but for its leader's.
func otherGroups(session int) []int {
	var groups []int
	entries, _ := os.ReadDir("/proc") // without it, only the leader's group is reached
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if id, err := unix.Getsid(pid); err != nil || id != session {
			continue
		}
		if group, err := unix.Getpgid(pid); err == nil && group > 1 && group != session && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}
