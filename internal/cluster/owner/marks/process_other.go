//go:build !linux

package marks

// Elsewhere than on Linux, only heartbeats tell.

func identify() (machine, start string) { return unknownMachine, "0" }

func ofProcess(int, string) Status { return Unknown }
