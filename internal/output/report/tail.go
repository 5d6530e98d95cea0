package report

import (
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

const (
	longestTailLine = 1000
	// lineCost stands for a line's bookkeeping, so that empty lines are not free.
	lineCost = 50

	tailSize       = 16 << 10
	passedTailSize = 4 << 10
	// All tails of a run together. Passes have a share of their own, so that they cannot crowd failures out.
	allTailsSize       = 8 << 20
	allPassedTailsSize = 4 << 20
)

// tail is the last lines that some sources printed.
type tail struct {
	lines []tailLine
	size  int
	cut   bool
}

type tailLine struct {
	source, instance, text string
	partial                bool
}

func (l tailLine) size() int { return len(l.source) + len(l.instance) + len(l.text) + lineCost }

func (l tailLine) sameSource(other tailLine) bool {
	return l.source == other.source && l.instance == other.instance
}

func (t *tail) add(e result.Event) {
	// The clone lets go of whatever larger text the line is a part of.
	line := tailLine{e.Source, e.Instance, strings.Clone(shorten(e.Text, longestTailLine)), e.Partial}
	if open := t.unfinished(line); open == nil {
		t.lines, t.size = append(t.lines, line), t.size+line.size()
	} else {
		t.size -= open.size()
		open.partial = line.partial
		if len(open.text) <= longestTailLine && !strings.HasSuffix(open.text, ellipsis) {
			open.text = shorten(open.text+line.text, longestTailLine)
		}
		t.size += open.size()
	}
	t.trim(tailSize)
}

// unfinished finds the line that next continues, if any.
func (t *tail) unfinished(next tailLine) *tailLine {
	for i := range slices.Backward(t.lines) {
		if line := &t.lines[i]; line.sameSource(next) {
			if line.partial {
				return line
			}
			break
		}
	}
	return nil
}

func (t *tail) trim(most int) {
	for t.size > most {
		t.size, t.lines, t.cut = t.size-t.lines[0].size(), t.lines[1:], true
	}
}

// text labels the lines if asked to, or if they come from several sources.
func (t *tail) text(labelled bool) string {
	labelled = labelled || slices.ContainsFunc(t.lines, func(l tailLine) bool { return !l.sameSource(t.lines[0]) })
	var b strings.Builder
	if t.cut {
		b.WriteString("[earlier lines are left out]\n")
	}
	for _, line := range t.lines {
		if labelled && line.instance != "" {
			b.WriteString("[" + line.source + "#" + line.instance + "] ")
		} else if labelled {
			b.WriteString("[" + line.source + "] ")
		}
		b.WriteString(line.text + "\n")
	}
	return b.String()
}

// tailBudget is how much the tails of ended attempts hold.
type tailBudget struct{ passed, others int }

// settle cuts the tail of an attempt that has ended down to what the run can afford to keep.
func (b *tailBudget) settle(t *tail, passed bool) {
	if passed {
		t.trim(min(passedTailSize, allPassedTailsSize-b.passed))
		b.passed += t.size
	} else {
		t.trim(allTailsSize - b.others)
		b.others += t.size
	}
	t.lines = append([]tailLine(nil), t.lines...) // frees what was trimmed
}
