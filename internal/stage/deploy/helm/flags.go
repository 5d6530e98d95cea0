package helm

import (
	"slices"
	"strings"
	"time"
)

func isFlag(arg, name string) bool { return arg == name || strings.HasPrefix(arg, name+"=") }

// timeoutIn is the value of the last --timeout, or zero. Helm reports one that is no duration.
func timeoutIn(flags []string) (timeout time.Duration) {
	for i, flag := range flags {
		value, hasValue := strings.CutPrefix(flag, "--timeout=")
		if flag == "--timeout" && i+1 < len(flags) {
			value, hasValue = flags[i+1], true
		}
		if hasValue {
			timeout, _ = time.ParseDuration(value)
		}
	}
	return timeout
}

// InstallTimeout is the --timeout that the config gives an install, or zero.
func (r Release) InstallTimeout() time.Duration {
	return timeoutIn(slices.Concat(r.flags.Install, r.flags.Global))
}

// UpgradeTimeout is the same for an upgrade.
func (r Release) UpgradeTimeout() time.Duration {
	return timeoutIn(slices.Concat(r.flags.Upgrade, r.flags.Global))
}
