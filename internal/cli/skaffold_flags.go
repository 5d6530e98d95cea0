package cli

import "github.com/spf13/pflag"

const noEffect = "no-effect"

// addNoEffectFlags accepts the flags of Skaffold's that mean nothing here.
func addNoEffectFlags(flags *pflag.FlagSet) {
	add := func(name, shorthand, alone string) {
		flag := flags.VarPF(new(anyValue), name, shorthand, "")
		flag.NoOptDefVal, flag.Hidden, flag.Annotations = alone, true, map[string][]string{noEffect: nil}
	}
	for _, name := range []string{"rpc-port", "rpc-http-port", "color"} {
		add(name, "", "")
	}
	for _, name := range []string{"assume-yes", "enable-rpc", "force-colors", "interactive", "timestamps", "update-check"} {
		add(name, "", "true")
	}
	add("user", "u", "")
}

func hasNoEffect(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[noEffect]
	return marked
}

func noEffectWarnings(flags *pflag.FlagSet) []string {
	var warnings []string
	flags.Visit(func(flag *pflag.Flag) {
		if hasNoEffect(flag) {
			warnings = append(warnings, "--"+flag.Name+" is Skaffold's, and has no effect here")
		}
	})
	return warnings
}

type anyValue struct{}

func (*anyValue) Set(string) error { return nil }

func (*anyValue) String() string { return "" }

func (*anyValue) Type() string { return "value" }
