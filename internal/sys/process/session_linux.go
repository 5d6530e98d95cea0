package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// otherGroups lists the process groups of a session, but for its leader's.
func otherGroups(session int) []int {
	var groups []int
	for _, pid := range processes.inSession(session) {
		group, err := unix.Getpgid(pid)
		if err == nil && group > 1 && group != session && isInSession(pid, session) && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// isInSession asks again, since a process id may have been given to another since the scan.
func isInSession(pid, session int) bool {
	id, err := unix.Getsid(pid)
	return err == nil && id == session
}

// isSessionAlive reports whether a process of the session has yet to end. One that nobody has waited for has ended.
func isSessionAlive(session int) bool {
	return slices.ContainsFunc(processes.inSession(session), func(pid int) bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		afterName := status[bytes.LastIndexByte(status, ')')+1:]
		return err == nil && !bytes.HasPrefix(afterName, []byte(" Z"))
	})
}

var processes processTable

// processTable lets all who ask at about the same time share one scan of /proc. A scan for each would take quadratic time.
type processTable struct {
	// scans counts those that have begun.
	scans atomic.Uint64

	mu        sync.Mutex
	bySession map[int][]int
}

// inSession lists a session's processes, from a scan that began after the call.
func (t *processTable) inSession(session int) []int {
	begunBefore := t.scans.Load()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.scans.Load() == begunBefore {
		t.scans.Add(1)
		t.bySession = scanProcesses()
	}
	return t.bySession[session]
}

// scanProcesses finds nothing without /proc, and then only a leader's own group is reached.
func scanProcesses() map[int][]int {
	folder, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(0) // what was read is still of use
	bySession := map[int][]int{}
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil {
			bySession[session] = append(bySession[session], pid)
		}
	}
	return bySession
}
