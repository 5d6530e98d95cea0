package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellSplitsALineIntoTheSameWords(t *testing.T) {
	words := []string{"plain", "a=b", "", "two words", "a;b", "it's", `"`, "$HOME", "`id`", "*", "~", "#", "=ls", "a\nb", `\`, "{a,b}", "é"}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+Join(words...)).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); !slices.Equal(got, words) {
		t.Errorf("got %q, want %q", got, words)
	}
}

func TestAnOperandIsNeverAFlag(t *testing.T) {
	for word, want := range map[string]string{"web": "web", "--all": "-- --all", "-a b": "-- '-a b'"} {
		if got := Operand(word); got != want {
			t.Errorf("Operand(%q) = %s, want %s", word, got, want)
		}
	}
}
