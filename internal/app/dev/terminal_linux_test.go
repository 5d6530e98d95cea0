package dev

import (
	"io"
	"os"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

func TestABorrowedTerminalComesBackInTheLoopsMode(t *testing.T) {
	user, file, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = user.Close(), file.Close() })
	mode := func() unix.Termios {
		now, err := unix.IoctlGetTermios(int(file.Fd()), getTermios)
		if err != nil {
			t.Fatal(err)
		}
		return *now
	}
	found := mode()
	keyboard := OpenKeyboard(t.Context(), file)
	ofLoop := mode()
	if ofLoop == found {
		t.Fatal("the terminal has not been taken")
	}

	err = keyboard.Borrow(func(_ io.Reader, lent *os.File) error {
		if mode() != found {
			t.Error("the borrower does not get the terminal as it was found")
		}
		_, err := term.MakeRaw(int(lent.Fd()))
		return err
	})
	if err != nil || mode() != ofLoop {
		t.Errorf("the loop does not get its mode back; the borrower's error is %v", err)
	}
	keyboard.Close()
	if mode() != found {
		t.Error("the terminal is not left as it was found")
	}
}
