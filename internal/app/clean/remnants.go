package clean

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/executor/docker/daemon"
)

// Docker is Run for a Docker engine, where there are no heartbeats.
func Docker(ctx context.Context, engine *daemon.Engine, options Options, out io.Writer) error {
	remnants, err := engine.Remnants(ctx)
	if err != nil {
		return err
	}
	if len(remnants) == 0 {
		_, _ = fmt.Fprintln(out, "nothing to clean in Docker")
	}
	return sweep(ctx, remnants, options, out)
}

// sweep removes remnants one by one, in order.
func sweep(ctx context.Context, remnants []marks.Remnant, options Options, out io.Writer) error {
	var failures []error
	for _, remnant := range remnants {
		if options.RunID != "" && remnant.RunID != options.RunID {
			continue
		}
		d := decide(remnant.RunID, options, signs{process: marks.OfOwner(remnant.Owner), silence: time.Since(remnant.Created)})
		verb := "removed"
		switch {
		case d.alive && options.RunID != "":
			failures = append(failures, fmt.Errorf("%s was left alone: %s", remnant.What, d.why))
			continue
		case !d.remove:
			verb = "left"
		case options.DryRun:
			verb = "would remove"
		default:
			if err := remnant.Remove(ctx); err != nil {
				failures = append(failures, fmt.Errorf("cannot remove %s: %w", remnant.What, err))
				continue
			}
		}
		_, _ = fmt.Fprintf(out, "%s %s (run %s: %s)\n", verb, remnant.What, remnant.RunID, d.why)
	}
	return errors.Join(failures...)
}
