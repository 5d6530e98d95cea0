package dev

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
)

// key is a command from the keyboard.
type key struct {
	symbol byte
	// takesText says that a text follows the key, up to Enter.
	takesText bool
	// name and does are the key's line in the list.
	name, does string
	// act returns what starts the next round, or nil to let the loop go on as it is.
	// A round may be in flight, so only the trigger's prepare may call the session.
	act func(ctx context.Context, l *loop, text string) *trigger
}

// keys are in the order in which they are listed.
func keys() []key {
	rerunAll := func(session *engine.Session) { session.Rerun(true) }
	rerunFailed := func(session *engine.Session) { session.Rerun(false) }
	return []key{
		roundKey('\n', "Enter", "read every file again, and rerun the tests", rerunAll),
		roundKey('f', "f", "rerun the tests that have not passed", rerunFailed),
		roundKey('r', "r", "rebuild, redeploy, run the setup again, and rerun the tests", (*engine.Session).RedoAll),
		{symbol: '/', takesText: true, name: "/NAME", does: "pick tests by a part of a name or a glob; / alone picks all", act: pickTests},
		{symbol: 's', name: "s", does: "open a shell for the test that failed last", act: askForShell},
		{symbol: '?', name: "?", does: "list the keys", act: listKeys},
		{symbol: 'q', name: "q", does: "remove what the loop created, and quit", act: quit},
	}
}

func keyFor(symbol byte) (found key, isKey bool) {
	all := keys()
	at := slices.IndexFunc(all, func(each key) bool { return each.symbol == symbol })
	if at < 0 {
		return key{}, false
	}
	return all[at], true
}

// roundKey makes a key that always starts a round.
func roundKey(symbol byte, name, does string, prepare func(*engine.Session)) key {
	act := func(context.Context, *loop, string) *trigger {
		return &trigger{at: time.Now(), key: name, prepare: prepare}
	}
	return key{symbol: symbol, name: name, does: does, act: act}
}

func pickTests(_ context.Context, l *loop, text string) *trigger {
	pick, err := l.findPick(text)
	if err != nil {
		l.sink.Warnf("%v", err)
		l.sink.Progressf("the selection has not changed")
		return nil
	}
	return &trigger{at: time.Now(), key: "/" + text, prepare: func(session *engine.Session) { session.Pick(pick) }}
}

func (l *loop) findPick(text string) (plan.Pick, error) {
	planned := l.lastPlan.Load()
	if planned == nil {
		return plan.Pick{}, fmt.Errorf("/%s has no tests to pick from until the config has been read", text)
	}
	return planned.Pick(text)
}

func listKeys(_ context.Context, l *loop, _ string) *trigger {
	var list strings.Builder
	for _, each := range keys() {
		fmt.Fprintf(&list, "\n  %-6s %s", each.name, each.does)
	}
	l.sink.Progressf("the keys are:%s", &list)
	return nil
}

func quit(context.Context, *loop, string) *trigger { return &trigger{quit: true} }

// onStroke takes what has come from l.strokes. It returns nil unless that completes a key which starts a round or ends the loop.
func (l *loop) onStroke(ctx context.Context, next stroke, isOpen bool) *trigger {
	var (
		pressed    press
		isComplete bool
	)
	before := l.typing.prompt()
	if isOpen {
		pressed, isComplete = l.typing.add(next)
	} else {
		l.strokes = nil
		pressed, isComplete = l.typing.end()
	}
	switch prompt := l.typing.prompt(); {
	case prompt == before:
	case isComplete:
		l.Console.EndPrompt()
	default:
		l.Console.Prompt(prompt)
	}
	if !isComplete {
		return nil
	}
	return pressed.key.act(ctx, l, pressed.text)
}
