//go:build !linux && !darwin

package dev

import "os"

// takeKeyboard leaves the terminal as it is, so keys are followed by Enter.
func takeKeyboard(*os.File) (direct, readable bool, restore func()) { return false, true, func() {} }
