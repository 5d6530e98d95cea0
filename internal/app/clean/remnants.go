package clean

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/pkg/result"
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
	return sweep(ctx, remnants, nil, options, out)
}

// sweep removes remnants one by one, in order. isBeating has the owners that were seen to be alive.
func sweep(ctx context.Context, remnants []marks.Remnant, isBeating map[string]bool, options Options, out io.Writer) error {
	var failures []error
	for _, remnant := range remnants {
		if options.RunID != "" && remnant.RunID != options.RunID {
			continue
		}
		d := decide(remnant.RunID, options, signs{
			process: marks.OfOwner(remnant.Owner), silence: time.Since(remnant.Created),
			isBeating: isBeating[remnant.Owner], hasEnded: remnant.HasEnded,
		})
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
			err := objects.WarnIfHeld(func(event result.Event) { options.Warn(event.Text) }, remnant.Remove(ctx))
			if _, hasTenant := errors.AsType[*owner.TenantError](err); hasTenant || errors.Is(err, errTaken) {
				verb, d.why = "left", err.Error()
			} else if err != nil {
				failures = append(failures, fmt.Errorf("cannot remove %s: %w", remnant.What, err))
				continue
			}
		}
		_, _ = fmt.Fprintf(out, "%s %s (run %s: %s)\n", verb, remnant.What, remnant.RunID, d.why)
	}
	return errors.Join(failures...)
}
