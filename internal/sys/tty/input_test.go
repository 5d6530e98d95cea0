package tty

import (
	"io"
	"testing"
	"testing/synctest"
)

func TestAReaderTakesNothingAfterItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, keyboard := io.Pipe()
		defer func() { _ = keyboard.Close() }()
		input := NewInput(source)
		for _, typed := range []string{"first", "second"} {
			got := make(chan string, 1)
			input.Lend(t.Context(), func(keys io.Reader) {
				go func() {
					data, _ := io.ReadAll(keys)
					got <- string(data)
				}()
				_, _ = io.WriteString(keyboard, typed)
				synctest.Wait()
			})
			if read := <-got; read != typed {
				t.Errorf("got %q, want %q", read, typed)
			}
		}
	})
}
