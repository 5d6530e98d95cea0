package dev

import (
	"bufio"
	"errors"
	"io"
	"os"
	"testing"
)

func TestABorrowerGetsTheInputOnlyForAWhile(t *testing.T) {
	stdin, user := io.Pipe()
	keyboard := OpenKeyboard(t.Context(), stdin)
	defer keyboard.Close()
	send := func(text string) {
		if _, err := io.WriteString(user, text); err != nil {
			t.Fatal(err)
		}
	}

	send("sexit\n")
	if first := <-keyboard.strokes; first.value != 's' {
		t.Fatalf("the loop got %q", first.value)
	}
	lastRead := make(chan error)
	err := keyboard.Borrow(func(input io.Reader, _ *os.File) error {
		line, err := bufio.NewReader(input).ReadString('\n')
		if line != "exit\n" {
			t.Errorf("the borrower got %q", line)
		}
		go func() {
			_, err := input.Read(make([]byte, 1))
			lastRead <- err
		}()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	send("q")
	if err := <-lastRead; !errors.Is(err, io.EOF) {
		t.Fatalf("the read that the borrower left behind ended with %v", err)
	}
	if err := user.Close(); err != nil {
		t.Fatal(err)
	}
	if next := <-keyboard.strokes; next.value != 'q' {
		t.Errorf("the loop got %q", next.value)
	}
}
