package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"github.com/verify/verify/internal/sys/safe"
)

// starterCount is how many commands may be starting at once. The others wait without holding a thread or a file,
// each of which would make every start slower.
const starterCount = 32

// starters takes work to threads that last as long as this process. The parent-death signal is tied to the thread that starts a child.
var starters = sync.OnceValue(func() chan<- func() {
	queue := make(chan func())
	for range starterCount {
		go func() {
			runtime.LockOSThread()
			for work := range queue {
				work()
			}
		}()
	}
	return queue
})

// forking is held for reading during each start. Until a child runs its program, it has a copy of every other command's pipes.
var forking sync.RWMutex

// onStarterThread returns once work has run, or is false if ctx ended before its turn.
func onStarterThread(ctx context.Context, work func()) bool {
	if ctx.Err() != nil {
		return false
	}
	done := make(chan *safe.Panic, 1)
	select {
	case starters() <- func() { done <- safe.Catch(work) }:
	case <-ctx.Done():
		return false
	}
	if p := <-done; p != nil {
		panic(p)
	}
	return true
}

// child is a command that has been started.
type child struct {
	cmd        *exec.Cmd
	outputs    []*outputPipe
	releaseEnv func()
}

func (c *child) release() {
	for _, output := range c.outputs {
		_ = output.reader.Close()
	}
	c.releaseEnv()
}

func (c Command) start(ctx context.Context) (*child, error) {
	env, releaseEnv, err := c.envIn(ctx)
	if err != nil {
		return nil, err
	}
	c.Env = env
	started := &child{releaseEnv: releaseEnv}
	err = started.start(c)
	for _, output := range started.outputs {
		_ = output.writer.Close()
	}
	if err != nil {
		started.release()
		return nil, err
	}
	return started, nil
}

func (c *child) start(command Command) error {
	program, err := command.program()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, command.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = command.Dir, command.Stdin, drainLimit
	cmd.Env = append(cmd.Environ(), command.Env...)
	if cmd.Stderr, err = c.pipeTo(command.Output); err != nil {
		return err
	}
	switch stdout := command.Stdout.(type) {
	case nil:
		cmd.Stdout = cmd.Stderr
	case *os.File:
		cmd.Stdout = stdout
	default:
		if cmd.Stdout, err = c.pipeTo(stdout); err != nil {
			return err
		}
	}
	isolate(cmd)
	c.cmd = cmd
	forking.RLock()
	defer forking.RUnlock()
	return cmd.Start()
}

func (c *child) pipeTo(destination io.Writer) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c.outputs = append(c.outputs, &outputPipe{reader: reader, writer: writer, destination: destination})
	return writer, nil
}
