//go:build !linux && !darwin

package dev

import (
	"context"
	"os"
)

// terminal has no mode to change on this system.
type terminal struct{ *os.File }

// takeTerminal leaves the terminal as it is, so keys are followed by Enter.
func takeTerminal(context.Context, *os.File) *terminal { return nil }

func (t *terminal) lend() *os.File { return t.File }

func (*terminal) takeBack() {}

func (*terminal) close() {}
