package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

const mostRows = 12

// board is where a run's tasks stand.
type board struct {
	mu    sync.Mutex
	began time.Time
	// active holds the attempts that have begun and not ended, the oldest first.
	active []*activity
	byKey  map[attemptKey]*activity
	// unit names what is counted: the tests, or the tasks of a run that has none.
	unit        string
	total, done int
	ended       tally.Totals
	// tasksLeft is 0 during the clean-up.
	tasksLeft int
}

type activity struct {
	name    string
	since   time.Time
	phase   result.Phase
	detail  string
	blocked bool
}

func (a activity) state() string {
	if a.blocked {
		return "blocked"
	}
	return string(cmp.Or(a.phase, result.Starting))
}

func (b *board) note(e result.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := attemptKey{e.Task, e.Label()}
	a := b.byKey[key]
	switch {
	case e.Kind == result.RunStarted:
		b.start(e.Planned)
	case e.Kind == result.RunEnded:
		b.began, b.active, b.byKey = time.Time{}, nil, nil
	case b.began.IsZero():
	case e.Kind == result.TaskEnded:
		b.count(e.Result)
	case e.Kind == result.AttemptEnded:
		b.active = slices.DeleteFunc(b.active, func(other *activity) bool { return other == a })
		delete(b.byKey, key)
	case e.Kind == result.PhaseEntered && a == nil:
		b.byKey[key] = &activity{name: subjectOf(e), since: time.Now(), phase: e.Phase}
		b.active = append(b.active, b.byKey[key])
	case a == nil:
	case e.Kind == result.PhaseEntered:
		// Trouble with a pull or a mount outlasts the steps before the start.
		a.phase = e.Phase
		if !a.blocked || e.Phase == result.Running || e.Phase == result.Finishing {
			a.detail, a.blocked = "", false
		}
	case e.Kind == result.Blocked:
		a.detail, a.blocked = e.Diagnosis.Cause, e.Diagnosis.State != result.Progressing
	case e.Kind == result.Progress || e.Kind == result.Log:
		a.detail, a.blocked = strings.Clone(e.Text[:min(len(e.Text), 300)]), false
	}
}

func (b *board) start(planned []result.Planned) {
	b.began, b.byKey, b.unit = time.Now(), map[attemptKey]*activity{}, "tests"
	b.total, b.done, b.ended, b.tasksLeft = 0, 0, tally.Totals{}, len(planned)
	for _, task := range planned {
		if task.Role == result.Test {
			b.total++
		}
	}
	if b.total == 0 {
		b.unit, b.total = "tasks", len(planned)
	}
}

func (b *board) count(task *result.Task) {
	b.tasksLeft--
	if task.Role == result.Test || b.unit == "tasks" {
		b.done++
	}
	b.ended.Add(*task)
}

// pressing lists up to most attempts, those that are blocked first, and counts the rest by state.
func (b *board) pressing(most int) (shown []activity, rest string) {
	for _, blocked := range []bool{true, false} {
		for _, a := range b.active {
			if a.blocked == blocked {
				shown = append(shown, *a)
			}
		}
	}
	if len(shown) <= most {
		return shown, ""
	}
	most = max(most-1, 0)
	var states []string
	counts := map[string]int{}
	for _, a := range shown[most:] {
		counts[a.state()]++
		if counts[a.state()] == 1 {
			states = append(states, a.state())
		}
	}
	for i, state := range states {
		states[i] = fmt.Sprint(counts[state], " ", state)
	}
	return shown[:most], "and " + strings.Join(states, ", ")
}

// block is the live view, which is empty between runs. It takes at most half the height.
func (b *board) block(width, height int, paint palette) (lines []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.began.IsZero() || b.total == 0 || height < 4 {
		return nil
	}
	shown, rest := b.pressing(min(height/2-2, mostRows))
	nameWidth := 0
	for _, a := range shown {
		nameWidth = min(max(nameWidth, ansi.StringWidth(a.name)), width/3)
	}
	for _, a := range shown {
		name, state := ansi.Truncate(plain(a.name), nameWidth, "…"), fmt.Sprintf("%-10s", a.state())
		name += strings.Repeat(" ", nameWidth-ansi.StringWidth(name))
		stateColour, detailColour := cyan, faint
		if a.blocked {
			stateColour, detailColour = yellow, yellow
		}
		lines = append(lines, fmt.Sprintf("  %s  %s %6s  %s", name, paint.in(stateColour, state), clock(time.Since(a.since)), paint.in(detailColour, plain(a.detail))))
	}
	if rest != "" {
		lines = append(lines, paint.in(faint, "  "+rest))
	}
	return append(lines, b.progress(min(width/4, 24), paint))
}

func (b *board) progress(barWidth int, paint palette) string {
	spinner, took := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Since(b.began)
	filled, colour := barWidth*b.done/b.total, green
	text := fmt.Sprintf("%d/%d %s", b.done, b.total, b.unit)
	if bad := b.ended.Bad(); bad > 0 {
		colour, text = red, text+", "+paint.in(red, fmt.Sprint(bad, " not passed"))
	}
	if b.tasksLeft == 0 {
		text += ", cleaning up"
	}
	bar := paint.in(colour, strings.Repeat("━", filled)) + paint.in(faint, strings.Repeat("─", barWidth-filled))
	return fmt.Sprintf("%c %s %s, %s", spinner[int(took/frame)%len(spinner)], bar, text, clock(took))
}

// heartbeat is the same in one line, for where there is no terminal. It is empty between runs.
func (b *board) heartbeat() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.began.IsZero() {
		return ""
	}
	shown, rest := b.pressing(4)
	parts := []string{fmt.Sprintf("still going after %s, with %d of %d %s done", clock(time.Since(b.began)), b.done, b.total, b.unit)}
	for _, a := range shown {
		parts = append(parts, a.name+" is "+a.state())
		if a.blocked {
			parts[len(parts)-1] += " (" + a.detail + ")"
		}
	}
	if b.tasksLeft == 0 {
		rest = "cleaning up"
	}
	return strings.TrimSuffix(strings.Join(append(parts, rest), "; "), "; ")
}
