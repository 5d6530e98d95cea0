//go:build !linux && !darwin

package dev

import (
	"io"
	"os"
)

// takeKeyboard leaves the terminal as it is, so keys are followed by Enter.
func takeKeyboard(*os.File) (keys io.Reader, restore func()) { return nil, nil }
