// Package process runs a command so that nothing it starts outlives it.
package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/sys/safe"
)

// stopGrace is how long a command gets to end after being asked to.
const stopGrace = 2 * time.Second

// Command is a program to run.
type Command struct {
	// Args starts with the program.
	Args []string
	Dir  string
	// Env is added to this process's environment.
	Env []string
	// IsUsers says that the config names the command, which then gets the context's UserEnv.
	IsUsers bool
	// Output gets stdout and stderr, in the order written, unless Stdout takes the former.
	Output io.Writer
	Stdout io.Writer
	Stdin  io.Reader
	// Started, if set, is told the id of the process, which is also that of its group.
	Started func(pid int)
}

// Exit is how a command ended.
type Exit struct {
	// Code is 128 plus the signal's number for a command that a signal ended.
	Code int
	// Stopped says that the context ended first, perhaps before the command was started. Code then proves nothing.
	Stopped bool
	// Escaped says that a process which has escaped was still holding the output open.
	Escaped bool
}

// Run returns an error only if the command could not be started.
// If a writer or Started panics, Run stops the command and then panics in its caller's goroutine.
func (c Command) Run(ctx context.Context) (Exit, error) {
	ended := track(ctx)
	defer ended()

	var panics safe.First
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ctx = safe.WithHandler(ctx, func(p *safe.Panic) {
		panics.Keep(p)
		stop()
	})
	c.Output = safe.Writer(ctx, c.Output)
	// A file is handed to the process as it is.
	if _, isFile := c.Stdout.(*os.File); c.Stdout != nil && !isFile {
		c.Stdout = safe.Writer(ctx, c.Stdout)
	}
	exit, err := c.run(ctx)
	if p := panics.Panic(); p != nil {
		panic(p)
	}
	return exit, err
}

func (c Command) run(ctx context.Context) (Exit, error) {
	var (
		started *child
		err     error
	)
	if !onStarterThread(ctx, func() { started, err = c.start(ctx) }) {
		return Exit{Code: -1, Stopped: true}, nil
	}
	if err != nil {
		return Exit{}, err
	}
	defer started.release()
	cmd := started.cmd
	if c.Started != nil {
		safe.Func(ctx, func() { c.Started(cmd.Process.Pid) })()
	}
	for _, output := range started.outputs {
		output.startCopying()
	}
	waited := make(chan struct{})
	go func() {
		defer close(waited)
		_ = cmd.Wait() // ProcessState tells
	}()
	var exit Exit
	select {
	case <-waited:
	case <-ctx.Done():
		exit.Stopped = true
		askToStop(cmd.Process)
		select {
		case <-waited:
		case <-time.After(stopGrace):
		}
	}
	kill(cmd.Process)
	<-waited
	for _, output := range started.outputs {
		exit.Escaped = !output.drain(cmd.Process) || exit.Escaped
	}
	exit.Code = exitCode(cmd.ProcessState)
	return exit, nil
}

// program looks the program up in Env's PATH, if that has one. os/exec would use our own.
func (c Command) program() (string, error) {
	name := c.Args[0]
	for _, variable := range slices.Backward(c.Env) {
		path, isPath := strings.CutPrefix(variable, "PATH=")
		if !isPath || filepath.Base(name) != name {
			continue
		}
		for _, dir := range filepath.SplitList(path) {
			if !filepath.IsAbs(dir) {
				dir, _ = filepath.Abs(filepath.Join(c.Dir, dir)) // empty finds nothing
			}
			if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return found, nil
			}
		}
		return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
	}
	return name, nil
}
