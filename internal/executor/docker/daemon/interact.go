package daemon

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/tty"
)

// unlikelyKeys take the place of the engine's keys for detaching, which begin with the Ctrl-P of a shell's history.
const unlikelyKeys = "ctrl-^,ctrl-],ctrl-^,ctrl-]"

// Interact runs a command that has a stdin, and perhaps a terminal, in a container. It returns the command's exit code.
func (e *Engine) Interact(ctx context.Context, id string, streams tty.Streams, command []string) (int, error) {
	code, err := e.interact(ctx, id, streams, command)
	if err != nil {
		return 0, &fault.Error{Diagnosis: refused("run a shell in the container", err), Err: err}
	}
	return code, nil
}

func (e *Engine) interact(ctx context.Context, id string, streams tty.Streams, command []string) (int, error) {
	options := client.ExecCreateOptions{
		Cmd: command, AttachStdin: true, AttachStdout: true, AttachStderr: true, TTY: streams.IsTerminal(), DetachKeys: unlikelyKeys,
	}
	created, err := e.client.ExecCreate(ctx, id, options)
	if err != nil {
		return 0, err
	}
	attached, err := e.client.ExecAttach(ctx, created.ID, client.ExecAttachOptions{TTY: options.TTY})
	if err != nil {
		return 0, err
	}
	defer attached.Close()
	defer context.AfterFunc(ctx, attached.Close)()

	safe.Go(ctx, func() {
		// A connection that has broken shows in the output too.
		_, _ = io.Copy(attached.Conn, streams.In)
		_ = attached.CloseWrite()
	})
	if streams.IsTerminal() {
		safe.Go(ctx, func() { e.followSizes(ctx, created.ID, streams.Sizes) })
		_, err = io.Copy(streams.Out, attached.Reader)
	} else {
		_, err = stdcopy.StdCopy(streams.Out, streams.Err, attached.Reader)
	}
	// A command that exits with some of its input unread has its connection reset.
	code, exitErr := e.awaitExec(ctx, created.ID)
	if exitErr != nil {
		return 0, errors.Join(exitErr, err)
	}
	return code, nil
}

// followSizes sets the first size too, since an engine before version 23 takes none with the command.
func (e *Engine) followSizes(ctx context.Context, execID string, sizes <-chan tty.Size) {
	for size := range sizes {
		// A shell is still of use at its old size.
		_, _ = e.client.ExecResize(ctx, execID, client.ExecResizeOptions{Width: uint(size.Width), Height: uint(size.Height)})
	}
}

// awaitExec allows for an engine that ends a command's output a moment before it knows the exit code.
func (e *Engine) awaitExec(ctx context.Context, execID string) (int, error) {
	const limit = 5 * time.Second
	for began := time.Now(); time.Since(began) < limit; kube.Sleep(ctx, probePause/4) {
		inspected, err := e.client.ExecInspect(ctx, execID, client.ExecInspectOptions{})
		if err != nil || !inspected.Running {
			return inspected.ExitCode, err
		}
	}
	return 0, errors.New("the connection ended before the command did")
}

// ImageCommand reads the entrypoint and the default arguments of an image that the engine has.
func (e *Engine) ImageCommand(ctx context.Context, image string) (entrypoint, cmd []string, err error) {
	inspected, err := e.client.ImageInspect(ctx, image)
	if err != nil || inspected.Config == nil {
		return nil, nil, err
	}
	return inspected.Config.Entrypoint, inspected.Config.Cmd, nil
}
