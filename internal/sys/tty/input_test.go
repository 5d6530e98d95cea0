package tty

import (
	"io"
	"testing"
	"testing/synctest"
)

func TestTheNewestReaderGetsTheInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, keyboard := io.Pipe()
		input := NewInput(source)
		readAll := func(r io.Reader) <-chan string {
			got := make(chan string, 1)
			go func() {
				data, _ := io.ReadAll(r)
				got <- string(data)
			}()
			return got
		}
		press := func(keys string) {
			_, _ = io.WriteString(keyboard, keys)
			synctest.Wait()
		}

		ofLoop := readAll(input.Open(t.Context()))
		press("s")
		shell := input.Open(t.Context())
		ofShell := readAll(shell)
		press("exit")
		_ = shell.Close()
		press("q")
		_ = keyboard.Close()

		if loop, shell := <-ofLoop, <-ofShell; loop != "sq" || shell != "exit" {
			t.Errorf("the loop got %q and the shell %q", loop, shell)
		}
	})
}
