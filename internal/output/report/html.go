package report

import (
	"bytes"
	_ "embed" // for the page
	"html/template"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

const (
	htmlSignature = `<!DOCTYPE html><html lang="en" data-generator="verify">`

	// What a task shows at most. The other reports hold the rest.
	mostAttemptsShown = 50
	mostCasesShown    = 50
	mostFilesShown    = 50
	// mostUnfolded is how many failures start unfolded.
	mostUnfolded = 10
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

type page struct {
	*document
	Style  template.CSS
	Totals []total
	// Failures and Doubts are shown above the timeline, which holds All.
	Failures, Doubts, All []taskView
	// Aftermath holds the tasks that left something behind, or lost outputs.
	Aftermath []taskView
	Legend    []result.Phase
}

type total struct {
	Count       int
	Label, Tone string
}

type taskView struct {
	*taskEntry
	Index int
	// Featured tasks have their details above the timeline.
	Featured, Unfolded bool
	Lanes              [][]bar
	ShownAttempts      excerpt[attemptEntry]
	ShownFiles         excerpt[mergedFile]
	BadCases           excerpt[mergedCase]
	// Unmerged counts the JUnit files that have a problem.
	Unmerged int
}

// excerpt is the start of a list.
type excerpt[T any] struct {
	Items   []T
	Omitted int
}

// excerptOf keeps the order of a short list. Of a long one it shows the urgent items first.
func excerptOf[T any](items []T, most int, urgent func(T) bool) excerpt[T] {
	if len(items) <= most {
		return excerpt[T]{Items: items}
	}
	first := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !urgent(item) })
	rest := slices.DeleteFunc(slices.Clone(items), urgent)
	return excerpt[T]{slices.Concat(first, rest)[:most], len(items) - most}
}

func renderHTML(w io.Writer, doc *document) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"clock": clock,
		"base":  path.Base,
		"lines": func(lines []string) string { return plain(strings.Join(lines, "\n")) },
		"plain": plain,
		"link":  func(relative string) string { return (&url.URL{Path: relative}).String() },
		"ticks": func(p page) []string { return []string{"0s", clock(p.Duration / 2), clock(p.Duration)} },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	content := bytes.NewBufferString(htmlSignature)
	if err := parsed.Execute(content, pageOf(doc)); err != nil {
		return err
	}
	_, err = io.WriteString(w, printable(content.String()))
	return err
}

func pageOf(doc *document) page {
	p := page{document: doc, Style: template.CSS(pageStyle), Totals: totalsOf(doc.Tally)} //nolint:gosec // it is compiled in
	for i, task := range doc.Tasks {
		view := viewOf(task, doc)
		view.Index = i
		switch {
		case task.Outcome.Bad():
			view.Featured, view.Unfolded = true, len(p.Failures) < mostUnfolded
			p.Failures = append(p.Failures, view)
		case task.Flaky, len(view.BadCases.Items) > 0, view.Unmerged > 0:
			view.Featured = true
			p.Doubts = append(p.Doubts, view)
		}
		if len(task.Leftovers)+len(task.Losses)+len(task.Kept) > 0 {
			p.Aftermath = append(p.Aftermath, view)
		}
		p.All = append(p.All, view)
	}
	p.Legend = legend(p.All)
	return p
}

func viewOf(task *taskEntry, doc *document) taskView {
	view := taskView{
		taskEntry: task, Lanes: lanes(task, doc),
		ShownAttempts: excerptOf(task.Attempts, mostAttemptsShown, func(a attemptEntry) bool { return a.Outcome != result.Passed }),
		ShownFiles:    excerptOf(task.JUnitFiles, mostFilesShown, func(f mergedFile) bool { return f.Problem != "" }),
	}
	var bad []mergedCase
	for _, file := range task.caseFiles() {
		if file.Problem != "" {
			view.Unmerged++
		}
		bad = append(bad, file.badCases()...)
	}
	view.BadCases = excerptOf(bad, mostCasesShown, func(mergedCase) bool { return true })
	return view
}

func totalsOf(counts tally.Totals) []total {
	return slices.DeleteFunc([]total{
		{counts.Failed, "failed", "failed"},
		{counts.Errors, "in error", "error"},
		{counts.Stages, "failed outside the tests", "error"},
		{counts.Leftovers, "not cleaned up", "error"},
		{counts.OutputsLost, "with outputs lost", "error"},
		{counts.Cancelled, "cancelled", "cancelled"},
		{counts.Skipped, "skipped", "skipped"},
		{counts.Passed, "passed", "passed"},
		{counts.Effects.ObjectsDeployed, "objects deployed", "passed"},
		{counts.Flaky, "flaky", "flaky"},
	}, func(t total) bool { return t.Count == 0 })
}
