package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/dev"
	"github.com/verify/verify/internal/app/shells"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/result"
)

// userOptions have the user's terminal, if there is one, and no input yet.
func (o *options) userOptions(cmd *cobra.Command, printer *console.Console) shells.Options {
	stdout, stderr := mask.Bypass(cmd.OutOrStdout()), mask.Bypass(cmd.ErrOrStderr())
	where := shells.Options{Console: printer, Masker: o.masker, Stdout: stdout, Stderr: stderr}
	if o.output == "json" {
		where.Stdout = stderr
	}
	keyboard, screen := tty.Of(cmd.InOrStdin()), cmp.Or(tty.Of(stdout), tty.Of(stderr))
	if keyboard != nil && screen != nil {
		where.Keyboard, where.Screen = keyboard, screen
	}
	return where
}

// expectFailures finds out who is there for --shell-on-failure. It never has a run wait for input that may not come.
func (o *options) expectFailures(cmd *cobra.Command, printer *console.Console) {
	if !o.shellOnFailure {
		return
	}
	where := o.userOptions(cmd, printer)
	switch {
	case isAttended(where.Keyboard):
		where.Input = tty.NewInput(cmd.InOrStdin())
	case tty.Of(cmd.InOrStdin()) == nil:
		where.Script = finishedInput(cmd.Context(), cmd.InOrStdin())
	}
	o.user.Arrive(where)
	if !o.user.IsPresent() {
		warnOfNoTerminal(printer)
	}
}

// joinLoop has the shells take their input from the dev loop's keyboard.
func (o *options) joinLoop(cmd *cobra.Command, printer *console.Console, keyboard *dev.Keyboard) {
	where := o.userOptions(cmd, printer)
	where.Input = keyboard
	if !keyboard.IsTerminal() {
		where.Keyboard, where.Screen = nil, nil
	}
	o.user.Arrive(where)
	// Stdin holds keys here, so it is no script for a failure.
	if o.shellOnFailure && !isAttended(where.Keyboard) {
		o.shellOnFailure = false
		warnOfNoTerminal(printer)
	}
}

func warnOfNoTerminal(printer *console.Console) {
	result.Sink(printer.Event).Warnf("--shell-on-failure has no effect, since nobody is at a terminal")
}

// isAttended takes a keyboard that may be nil. Some CI systems give a job a terminal at which nobody sits.
func isAttended(keyboard *os.File) bool {
	return keyboard != nil && console.InForeground(keyboard) && os.Getenv("CI") == ""
}

// finishedInput is all of an input that ends at once, as a file does. It is nil for one that stays open.
func finishedInput(ctx context.Context, in io.Reader) []byte {
	const (
		patience = time.Second
		longest  = 1 << 20
	)
	read := make(chan []byte, 1)
	safe.Go(ctx, func() {
		data, err := io.ReadAll(io.LimitReader(in, longest))
		// A part of a script is not to be run.
		if err != nil || len(data) == longest {
			data = nil
		}
		read <- data
	})
	select {
	case data := <-read:
		return data
	case <-time.After(patience):
		return nil
	}
}
