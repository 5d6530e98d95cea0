//go:build unix && !linux

package process

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

func otherGroups(int) []int { return nil }

func isSessionAlive(int) bool { return false }
