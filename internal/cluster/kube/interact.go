package kube

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/remotecommand"
	clientexec "k8s.io/client-go/util/exec"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/tty"
)

// Interact runs a command that has a stdin, and perhaps a terminal. It returns the command's exit code.
// A code of 0 can also mean that the stream was closed before the command had ended.
func (e Exec) Interact(ctx context.Context, streams tty.Streams, command ...string) (int, error) {
	request := corev1.PodExecOptions{Command: command, Stdin: true, Stdout: true}
	options := remotecommand.StreamOptions{Stdin: streams.In, Stdout: safe.Writer(ctx, streams.Out)}
	if streams.IsTerminal() {
		request.TTY = true
		options.Tty, options.TerminalSizeQueue = true, sizeQueue(streams.Sizes)
	} else {
		request.Stderr = true
		options.Stderr = safe.Writer(ctx, streams.Err)
	}
	err := e.stream(ctx, request, options)
	if exited, hasExited := errors.AsType[clientexec.CodeExitError](err); hasExited {
		return exited.Code, nil
	}
	return 0, err
}

type sizeQueue <-chan tty.Size

// Next implements remotecommand.TerminalSizeQueue.
func (q sizeQueue) Next() *remotecommand.TerminalSize {
	size, isOpen := <-q
	if !isOpen {
		return nil
	}
	return &remotecommand.TerminalSize{Width: size.Width, Height: size.Height}
}
