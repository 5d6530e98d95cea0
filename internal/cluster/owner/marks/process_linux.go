package marks

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// identify names the set of process ids that this process belongs to, and when it started.
func identify() (machine, start string) {
	host, hostErr := os.Hostname()
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	pids, pidsErr := os.Readlink("/proc/self/ns/pid")
	self, selfErr := os.Readlink("/proc/self")
	_, start, statErr := stat(os.Getpid())
	// A /proc of another namespace would tell of other processes.
	if errors.Join(hostErr, bootErr, pidsErr, selfErr, statErr) != nil || self != strconv.Itoa(os.Getpid()) {
		return unknownMachine, "0"
	}
	sum := sha256.Sum256([]byte(host + string(boot) + pids))
	return fmt.Sprintf("%x", sum[:8]), start
}

func ofProcess(pid int, start string) Status {
	// Not /proc alone, which may hide other users' processes.
	if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return Dead
	}
	switch state, started, err := stat(pid); {
	case err != nil:
		return Unknown
	case started != start || state == "Z":
		return Dead
	}
	return Alive
}

func stat(pid int) (state, start string, err error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return "", "", err
	}
	// The program's name, in brackets, may hold spaces.
	fields := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:]))
	if len(fields) < 20 {
		return "", "", errors.New("unexpected process status")
	}
	return fields[0], fields[19], nil
}
