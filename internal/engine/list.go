package engine

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/verify/verify/pkg/config"
)

// List is a table of the config's tests and actions.
func List(pipeline *config.Pipeline, settings Settings) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tKIND\tRUNS\tTIMEOUT\tNEEDS\tTAGS")
	row := func(name, kind string, place Place, timeout config.Duration, needs, tags []string) {
		limit := "-"
		if timeout > 0 {
			limit = time.Duration(timeout).String()
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", name, kind, place, limit, cmp.Or(strings.Join(needs, ", "), "-"), cmp.Or(strings.Join(tags, ", "), "-"))
	}
	for _, test := range pipeline.Tests {
		row(test.Name, "test", settings.placeOfTest(test), test.Timeout, test.Needs, test.Tags)
	}
	for _, action := range pipeline.Actions {
		row(action.Name, "action", settings.placeOf(action.Placement), action.Timeout, nil, nil)
	}
	if len(pipeline.Profiles) > 0 {
		_, _ = fmt.Fprintf(table, "\nProfiles: %s\n", strings.Join(pipeline.Profiles, ", "))
	}
	_ = table.Flush() // a Builder takes everything
	return out.String()
}

// Describe sums up a config that has been planned without errors.
func (p *Plan) Describe() string {
	return fmt.Sprintf("%s is valid (tests: %d, actions: %d)", p.config.File, len(p.config.Tests), len(p.config.Actions))
}
