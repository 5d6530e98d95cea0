// Package exit holds the program's exit codes.
package exit

import (
	"errors"
	"syscall"

	"github.com/verify/verify/internal/sys/safe"
)

// Code is an exit code. As an error, it stands for a failure that has already been reported.
type Code int

// The exit codes.
const (
	// OK means that every selected test passed.
	OK Code = 0
	// TestFailed means that a test ran and failed.
	TestFailed Code = 1
	// BadInput means bad flags, config or manifest, or no test selected. Nothing was created.
	BadInput Code = 2
	// Trouble means that no test failed, but something could not be started, judged or removed.
	// It is also the code after a panic, whatever the tests did.
	Trouble Code = 3
)

// Signal is the code for being stopped by a signal.
func Signal(signal syscall.Signal) Code { return Code(128 + int(signal)) }

func (Code) Error() string { return "" }

// With marks an error with its code. Nil stays nil.
func With(code Code, err error) error {
	if err == nil {
		return nil
	}
	return coded{code, err}
}

type coded struct {
	code Code
	error
}

func (c coded) Unwrap() []error { return []error{c.code, c.error} }

// Of is the code that err calls for. A panic is always Trouble. An error that carries no code is about the input.
func Of(err error) Code {
	if err == nil {
		return OK
	}
	if safe.As(err) != nil {
		return Trouble
	}
	if code, ok := errors.AsType[Code](err); ok {
		return code
	}
	return BadInput
}
