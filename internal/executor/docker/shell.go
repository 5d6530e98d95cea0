package docker

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// runWithShell is Run for an attempt that may get a shell. plain is its container as that would otherwise be.
func runWithShell(ctx context.Context, plain daemon.Spec, attempt executor.Attempt) result.Verdict {
	unwrapped := func() result.Verdict { return attempt.Docker.Run(ctx, plain, attempt.Scope, attempt.Sink) }
	holder := hold.New(*attempt.Shell)
	target := hold.Target{Test: plain.Test, Containers: []string{plain.Container.Name}}
	spec := plain
	spec.Timeout = 0

	if attempt.Shell.ReplacesTest {
		spec.Container.Command, spec.Container.Args = holder.Wrapper(), nil
		spec.RemovesItself = true
	} else {
		if err := hold.CheckEnv(plain.Container.Env); err != nil {
			hold.WarnNotHeld(attempt.Sink, err)
			return unwrapped()
		}
		target.Limit = diag.Ending{Timeout: plain.Timeout}
		spec.CommandFor = func(entrypoint, cmd []string) []string {
			image := hold.ImageCommand{Entrypoint: entrypoint, Cmd: cmd}
			return slices.Concat(holder.Wrapper(), image.CommandLine(plain.Container))
		}
	}

	var id atomic.Pointer[string]
	spec.OnCreated = func(created string) { id.Store(&created) }
	target.Run = func(ctx context.Context, sink result.Sink) result.Verdict {
		return attempt.Docker.Run(ctx, spec, attempt.Scope, sink)
	}
	target.Exec = func(ctx context.Context, _ string, streams tty.Streams, command []string) (int, error) {
		return attempt.Docker.Interact(ctx, *id.Load(), streams, command)
	}
	return holder.Run(ctx, target, attempt.Sink, unwrapped)
}
