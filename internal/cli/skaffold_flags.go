package cli

import (
	"slices"

	"github.com/spf13/pflag"
)

// sharedFlags are the flags that Skaffold 2.24 has too, with the same meaning. An equal name is not enough: its --force
// recreates objects, its --dry-run is about builds and deletions, and its --event-log-file holds events of another form.
var sharedFlags = []string{
	"cache-artifacts", "config", "default-repo", "docker-network", "env-file", "file-output", "filename", "insecure-registry",
	"kube-context", "kubeconfig", "module", "namespace", "platform", "port-forward", "profile", "profile-auto-activation",
	"propagate-profiles", "quiet", "remote-cache-dir", "skip-tests", "status-check", "sync-remote-cache", "tag", "tail", "verbosity",
}

// meansTheSameInSkaffold reports whether a command's flag may be set by Skaffold's variable.
func meansTheSameInSkaffold(command, flag string) bool {
	switch flag {
	case "build-artifacts", "images":
		// Skaffold's run and dev build whatever these say. Taking them would test older images than the user expects.
		return command != "run" && command != "dev"
	case "set", "set-value-file":
		return command == "render" || command == "delete"
	case "resource-selector-rules-file", "check-cluster-node-platforms":
		return true
	case "push":
		return command == "build"
	}
	return slices.Contains(sharedFlags, flag)
}

const noEffect = "no-effect"

// addNoEffectFlags accepts the flags of Skaffold's that mean nothing here.
func addNoEffectFlags(flags *pflag.FlagSet) {
	add := func(name, shorthand, alone string) {
		flag := flags.VarPF(new(anyValue), name, shorthand, "")
		flag.NoOptDefVal, flag.Hidden, flag.Annotations = alone, true, map[string][]string{noEffect: nil}
	}
	for _, name := range []string{"rpc-port", "rpc-http-port", "color", "cache-file", "hydration-dir", "last-log-file", "mute-logs"} {
		add(name, "", "")
	}
	for _, name := range []string{
		"assume-yes", "auto-create-config", "enable-rpc", "force-colors", "interactive", "keep-running-on-failure", "no-prune",
		"no-prune-children", "offline", "timestamps", "toot", "update-check",
	} {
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
