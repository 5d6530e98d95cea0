package console

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/verify/verify/internal/output/ci"
	"github.com/verify/verify/internal/output/eventlog"
	"github.com/verify/verify/pkg/result"
)

func (c *Console) print(e result.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.JSON {
		_, _ = c.out.Write(eventlog.Line(e))
	}
	c.board.note(e)
	switch e.Kind {
	case result.RunStarted:
		clear(c.explained)
		c.startPulse()
		c.openSection(runSection, "Progress and output")
	case result.RunEnded:
		c.stopPulse()
		c.closeSection(runSection)
	case result.Log, result.ApplicationLog:
		c.logLine(e)
	case result.Progress:
		c.note(e, e.Text)
	case result.Warning:
		c.note(e, c.palette.in(yellow, "warning:")+" "+e.Text)
	case result.Blocked:
		c.blocked(e)
	case result.AttemptEnded:
		if attempt := e.Ended; attempt.Retried {
			c.note(e, c.ending(attempt.Verdict, attempt.Started, attempt.Duration)+"; trying again")
		} else if e.Shard != nil || e.Repeat > 0 {
			c.note(e, c.ending(attempt.Verdict, attempt.Started, attempt.Duration))
		}
	case result.TaskEnded:
		if task := e.Result; worthListing(*task) {
			c.note(e, c.ending(task.Verdict, task.Started, task.Duration))
		}
	case result.Creating:
		c.existing[e.Resource.String()] = *e.Resource
	case result.Created:
		if c.screen == nil {
			c.note(e, "created "+e.Resource.Kind+" "+e.Resource.Name)
		}
	case result.Released:
		delete(c.existing, e.Resource.String())
	default:
	}
}

func (c *Console) logLine(e result.Event) {
	if c.options.JSON {
		return
	}
	from := source{e.Task, e.Source}
	if e.Shard != nil {
		from.label += fmt.Sprint("#", *e.Shard)
	}
	if e.Instance != "" {
		from.label += "#" + e.Instance
	}
	var prefix, end string
	if c.open == nil || *c.open != from {
		c.endOpenLine()
		prefix = c.palette.in(faint, "["+from.label+"]") + " "
	}
	c.open = nil
	// Joined, two harmless pieces could make a command.
	if e.Partial && c.host == ci.None {
		c.open = new(from)
	} else {
		end = "\n"
	}
	// A colour that is left on must not reach the next line.
	if c.screen != nil && end != "" && strings.Contains(e.Text, "\x1b[") {
		e.Text += ansi.ResetStyle
	}
	c.write(c.out, cleanLine(prefix+e.Text)+end)
}

func (c *Console) write(to *spool, text string) {
	if c.colourless && strings.Contains(text, "\x1b[") {
		text = colourSequence.ReplaceAllString(text, "")
	}
	c.lastPrinted = time.Now()
	_, _ = io.WriteString(to, text)
}

func (c *Console) endOpenLine() {
	if c.open != nil {
		c.open = nil
		_, _ = io.WriteString(c.out, "\n")
	}
}

func (c *Console) toStderr(text string) {
	if c.err == c.out {
		c.endOpenLine()
	}
	c.write(c.err, Clean(text))
}

func (c *Console) note(about result.Event, text string) {
	c.toStderr(subjectOf(about) + ": " + text + "\n")
}

func subjectOf(e result.Event) string {
	if try := e.Label(); try != "" {
		return e.Task + " (" + try + ")"
	}
	return cmp.Or(e.Task, "verify")
}

func (c *Console) blocked(e result.Event) {
	var b strings.Builder
	d := e.Diagnosis
	b.WriteString(c.palette.in(yellow, "waiting:") + " " + d.Cause)
	if !c.explained[d.Cause] {
		c.explained[d.Cause] = true
		for _, line := range d.Evidence {
			b.WriteString("\n    " + line)
		}
		if d.State != result.Progressing && d.Fix != "" {
			b.WriteString("\n    fix: " + d.Fix)
		}
	}
	c.note(e, b.String())
}

func (c *Console) ending(verdict result.Verdict, started time.Time, took time.Duration) string {
	text := c.palette.in(colourOf(verdict.Outcome), string(verdict.Outcome))
	if verdict.Flaky {
		text += " (flaky)"
	}
	if !started.IsZero() {
		text += " after " + clock(took)
	}
	if verdict.Diagnosis != nil {
		text += ": " + verdict.Diagnosis.Cause
	}
	return text
}
