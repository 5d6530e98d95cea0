package dev

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/verify/verify/internal/engine"
)

// trigger is what starts a round, or ends the loop.
type trigger struct {
	at    time.Time
	paths []string
	// key is what the user has typed, as the round's line names it.
	key string
	// prepare, if set, tells the session what that key asks for. It is called once, between two rounds.
	prepare func(*engine.Session)
	// retry is a look at a broken config that nothing is known to have changed.
	retry, quit bool
}

// repeated is the cause of a round that finishes what this one's has begun. The key has had its effect by then.
func (t trigger) repeated() trigger {
	t.prepare = nil
	return t
}

func (t trigger) String() string {
	const named = 2
	switch {
	case t.key != "":
		return t.key
	case t.retry:
		return "a retry"
	case len(t.paths) == 0:
		return "the start"
	}
	here, _ := os.Getwd() // failing that, paths stay whole
	var names []string
	for _, path := range t.paths[:min(len(t.paths), named)] {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
		names = append(names, path)
	}
	if len(t.paths) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(t.paths)-named)
	}
	return strings.Join(names, " and ")
}

// interruption says why the round before was cut short.
func (t trigger) interruption() string {
	if t.quit {
		return "stopped"
	}
	return "superseded"
}
