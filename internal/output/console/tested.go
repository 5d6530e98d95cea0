package console

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/verify/verify/pkg/result"
)

// mostWorkloads keeps a large application from pushing the failures off the screen. The reports list them all.
const mostWorkloads = 10

// writeTested says what the tests ran against. tested may be nil.
func (l look) writeTested(b *strings.Builder, tested *result.Tested) {
	if tested == nil {
		return
	}
	b.WriteString("\nTESTED\n")
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, workload := range tested.Workloads[:min(len(tested.Workloads), mostWorkloads)] {
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", workload, workload.Counts(), strings.Join(workload.ShortImages(), ", "))
	}
	_ = table.Flush() // a Builder takes everything
	if more := len(tested.Workloads) - mostWorkloads; more > 0 {
		fmt.Fprintf(b, "  and %d more\n", more)
	}
	for _, warning := range tested.Warnings {
		fmt.Fprintf(b, "  %s %s\n", l.in(yellow, "warning:"), plain(warning))
	}
	for _, what := range tested.Unchecked {
		fmt.Fprintf(b, "  not checked: %s\n", plain(what))
	}
}
