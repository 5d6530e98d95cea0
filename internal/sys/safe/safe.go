// Package safe keeps a panic from ending the process before it has cleaned up.
// Every goroutine and timer callback that runs our own logic goes through it.
//
// If something waits for the goroutine's error, use Call. The panic becomes that error:
//
//	group.Go(func() error { return safe.Call(work) })
//	go func() { done <- safe.Call(work) }()
//
// If nothing does, use Go or Func. The panic goes to the context's handler:
//
//	safe.Go(ctx, work)
//	waitGroup.Go(safe.Func(ctx, work))
//	time.AfterFunc(limit, safe.Func(ctx, work))
//
// Every context that derives from a command's has a handler, also after
// context.WithoutCancel. It stops the run, which cleans up, writes its reports
// and exits 3. Code that can contain the damage sets its own with WithHandler.
//
// The clean-up has to get past the goroutine that panicked, so unlock mutexes
// and close channels with defer.
package safe

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/verify/verify/pkg/result"
)

// Panic is a recovered panic, as an error.
type Panic struct {
	// Value is what was passed to panic, as text.
	Value string
	Stack string
}

func (p *Panic) Error() string { return "internal error: " + p.Value }

// Details is the whole message for the user, where there is no run to show a diagnosis.
func (p *Panic) Details() string { return p.Error() + "\n" + p.Stack + fix }

const fix = "Report this as a bug."

// Diagnosis explains the panic to the user.
func (p *Panic) Diagnosis() *result.Diagnosis {
	return &result.Diagnosis{
		Code:     result.CodeInternalError,
		State:    result.Hopeless,
		Cause:    p.Error(),
		Evidence: []string{p.Stack},
		Fix:      fix,
	}
}

// Verdict is that of a task in which the panic happened.
func (p *Panic) Verdict() result.Verdict {
	return result.Verdict{Outcome: result.Error, Diagnosis: p.Diagnosis()}
}

// TaskName names the task that stands for a panic outside a run's own tasks.
const TaskName = "verify:internal-error"

// Task lets a run show a panic that belongs to none of its tasks.
func (p *Panic) Task() result.Task {
	return result.Task{Name: TaskName, Role: result.Support, Started: time.Now(), Verdict: p.Verdict()}
}

// As returns the panic that err wraps, or nil.
func As(err error) *Panic {
	p, _ := errors.AsType[*Panic](err)
	return p
}

// Catch runs work, and returns its panic or nil.
// A *Panic that is raised again, in the goroutine that waited for it, keeps its first stack.
func Catch(work func()) (p *Panic) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic:
			p = value
		default:
			p = &Panic{Value: fmt.Sprint(value), Stack: string(debug.Stack())}
		}
	}()
	work()
	return nil
}

// Call runs work, and returns its error or, as a *Panic, its panic.
func Call(work func() error) error {
	var err error
	if p := Catch(func() { err = work() }); p != nil {
		return p
	}
	return err
}

// Go runs work in a new goroutine, and reports its panic to the handler of ctx.
func Go(ctx context.Context, work func()) { go Func(ctx, work)() }

// Func wraps work so that its panic is reported to the handler of ctx.
func Func(ctx context.Context, work func()) func() {
	return func() {
		if p := Catch(work); p != nil {
			Report(ctx, p)
		}
	}
}

type handlerKey struct{}

// WithHandler returns a context whose panics go to handle, and not to the handler of parent.
// handle may be called from many goroutines, and must not block.
func WithHandler(parent context.Context, handle func(*Panic)) context.Context {
	return context.WithValue(parent, handlerKey{}, handle)
}

// Report passes p to the handler of ctx, even if ctx has ended.
// Without a handler it panics again, since a panic that nobody hears of could end in a pass.
func Report(ctx context.Context, p *Panic) {
	if !Notify(ctx, p) {
		panic(p.Value + "\n\n" + p.Stack)
	}
}

// Notify is Report for code that makes the panic known in its own result too. It reports whether ctx has a handler.
func Notify(ctx context.Context, p *Panic) bool {
	handle, found := ctx.Value(handlerKey{}).(func(*Panic))
	if found {
		handle(p)
	}
	return found
}
