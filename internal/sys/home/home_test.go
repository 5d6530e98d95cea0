package home

import (
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	t.Setenv("HOME", "/home/someone")
	for path, want := range map[string]string{
		"~":           "/home/someone",
		"~/.npmrc":    "/home/someone/.npmrc",
		"~other/file": "~other/file",
		"a/~/b":       "a/~/b",
		"":            "",
	} {
		got, err := Expand(path)
		if got != want || err != nil {
			t.Errorf("Expand(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestExpandNamesThePathWhenThereIsNoHome(t *testing.T) {
	t.Setenv("HOME", "")
	_, err := Expand("~/.npmrc")
	if err == nil || !strings.Contains(err.Error(), "~/.npmrc") {
		t.Errorf("got %v", err)
	}
}
