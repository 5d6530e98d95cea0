package dev

import (
	"fmt"
	"testing"

	"github.com/verify/verify/internal/sys/watch"
)

func TestHowManyRoundsATestsOwnWritesCause(t *testing.T) {
	writes := func(paths ...string) watch.Change { return watch.Change{Paths: paths} }
	for name, c := range map[string]struct {
		saved  watch.Change
		during func(round int) watch.Change
		want   int
	}{
		"none":     {during: func(int) watch.Change { return writes() }, want: 1},
		"one file": {during: func(int) watch.Change { return writes("log") }, want: echoRounds},
		"a new name each time": {want: echoRounds, during: func(round int) watch.Change {
			paths := []string{fmt.Sprint("log", round)}
			return watch.Change{Paths: paths, CameOrWent: paths}
		}},
		"another old file each time": {during: func(round int) watch.Change { return writes(fmt.Sprint("log", round)) }, want: longestChain},
		"a file that the user saves": {saved: writes("a"), during: func(int) watch.Change { return writes("a") }, want: longestChain},
		"a save beside the output": {want: echoRounds + 1, during: func(round int) watch.Change {
			if round == echoRounds {
				return writes("a", "log")
			}
			return writes("log")
		}},
	} {
		var e echoes
		e.noteSave(c.saved)
		rounds := 1
		for rounds < 100 && !e.isEcho(c.during(rounds)) {
			rounds++
		}
		if rounds != c.want {
			t.Errorf("%s: %d rounds, want %d", name, rounds, c.want)
		}
	}
}
