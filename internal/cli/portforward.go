package cli

import (
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/output/mask"
)

// portForwardFlag is --port-forward. As in Skaffold, a later value replaces an earlier one.
type portForwardFlag struct {
	// text is empty for the command's default.
	text  string
	modes forward.Modes
}

func (f *portForwardFlag) Set(text string) (err error) {
	*f = portForwardFlag{text: text}
	if text != "" {
		f.modes, err = forward.ParseModes(text)
	}
	return err
}

func (f *portForwardFlag) String() string { return f.text }

func (*portForwardFlag) Type() string { return "modes" }

func (f *portForwardFlag) isBoolean() bool {
	_, err := strconv.ParseBool(f.text)
	return err == nil
}

func (o *options) forwardModes(cmd *cobra.Command) forward.Modes {
	switch {
	case cmd.Name() == "dev" && o.portForward.text == "":
		return forward.Modes{User: true}
	case cmd.Name() == "deploy" && !o.settings.StaysAttached:
		// Ports that nobody has time to use are not searched for.
		return forward.Modes{User: o.portForward.modes.User}
	}
	return o.portForward.modes
}

// chooseAttachment decides whether `verify deploy` stays once it has deployed. It must not hang a script that relies on its return,
// so a variable in the environment does not count, and neither does a bare --port-forward away from a terminal.
func (o *options) chooseAttachment(cmd *cobra.Command) {
	tails := o.typed["tail"] && o.settings.Tail
	forwards := o.typed["port-forward"] && o.portForward.modes != forward.Modes{}
	o.settings.StaysAttached = tails || forwards && (!o.portForward.isBoolean() || printsToTerminal(cmd))
	if forwards && !o.settings.StaysAttached {
		const warning = "the forwards end with this command, since it has no terminal; --port-forward=user,services keeps it attached"
		o.printWarnings(cmd, []string{warning})
	}
}

func printsToTerminal(cmd *cobra.Command) bool {
	file, isFile := mask.Bypass(cmd.OutOrStdout()).(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
