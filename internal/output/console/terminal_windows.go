package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesEscapes leaves an older console's mode alone, and prints plain lines to it.
func takesEscapes(file *os.File) bool {
	var mode uint32
	return windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) == nil && mode&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0
}

// InForeground is always true, as there is no job control.
func InForeground(*os.File) bool { return true }

func onSuspend(func(suspend func())) (release func()) { return func() {} }
