package dev

import (
	"io"
	"strings"
	"testing"
)

func TestAScriptLeavesTheKeysAfterItsExit(t *testing.T) {
	for _, test := range []struct{ script, keys string }{
		{"ls\nexit\n", "f\nq\n"},
		{"exit 3\r\n", "q\r\n"},
		{"exits\necho exit\nif false; then\n  exit\nfi\nq\n", ""},
		{"unended", ""},
	} {
		input := strings.NewReader(test.script + test.keys)
		script, err := io.ReadAll(&untilExit{input: input})
		if err != nil || string(script) != test.script || input.Len() != len(test.keys) {
			t.Errorf("of %q, the script got %q and %v", test.script+test.keys, script, err)
		}
	}
}
