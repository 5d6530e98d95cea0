package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/config"
)

// entry is a test or an action of a config.
type entry struct {
	config.Test
	kind string
}

// chartKind is that of the entry for all of a release's tests, whose names only Helm can tell.
const chartKind = "chart tests"

func entriesOf(pipeline *config.Pipeline) []entry {
	var entries []entry
	for _, test := range pipeline.Tests {
		entries = append(entries, entry{test, "test"})
	}
	for _, module := range pipeline.Modules {
		for _, release := range module.Releases() {
			if release.RunsTests() {
				entries = append(entries, entry{config.Test{Name: release.Name + "/*", Tags: []string{chartTag}, Timeout: chartTestTimeout}, chartKind})
			}
		}
	}
	for _, action := range pipeline.Actions {
		entries = append(entries, entry{config.Test{Name: action.Name, Timeout: action.Timeout, Placement: action.Placement}, "action"})
	}
	return entries
}

func (e entry) place(mode executor.Place) executor.Place {
	if e.kind == chartKind {
		return executor.OnCluster
	}
	spec := executor.Test{Test: e.Test, Settings: executor.Settings{Mode: mode}}
	return executorFor(spec).Place(spec)
}

// Uses reports whether any test or action of the config runs in that place, given --mode.
func Uses(pipeline *config.Pipeline, mode, place executor.Place) bool {
	return slices.ContainsFunc(entriesOf(pipeline), func(e entry) bool { return e.place(mode) == place })
}

// List is a table of the config's tests and actions.
func List(pipeline *config.Pipeline, mode executor.Place) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tKIND\tRUNS\tTIMEOUT\tNEEDS\tTAGS")
	listed := func(words []string) string { return cmp.Or(strings.Join(words, ", "), "-") }
	for _, e := range entriesOf(pipeline) {
		limit := "-"
		if e.Timeout > 0 {
			limit = time.Duration(e.Timeout).String()
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", e.Name, e.kind, e.place(mode), limit, listed(e.Needs), listed(e.Tags))
	}
	if len(pipeline.Profiles) > 0 {
		_, _ = fmt.Fprintf(table, "\nProfiles: %s\n", strings.Join(pipeline.Profiles, ", "))
	}
	_ = table.Flush() // a Builder takes everything
	return out.String()
}
