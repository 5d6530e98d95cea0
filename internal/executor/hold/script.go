package hold

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// lease is how long a container stays open without word from this process, which may have been killed.
	lease = time.Minute
	// renewalPeriod is how often it gets that word.
	renewalPeriod = 5 * time.Second
	// Longest is how long a Job may be held. It ends a pod that its other containers would keep running after a kill.
	Longest = 12 * time.Hour
)

// The parts of the script that runs as a held container's command. Its variables have a prefix so as not to change the test's.
const (
	sayScript = `verify_say() { echo "%s $*"; }; `
	// The parentheses and exec run a program, never a builtin. In the foreground it keeps its stdin and its signals.
	testScript = `[ -n "$1" ] && command -v "$1" >/dev/null && command -v sleep >/dev/null || { verify_say unrunnable; exit 127; }; ` +
		`(exec "$@") && exit 0; verify_code=$?; `
	noTestScript = `verify_code=1; `
	// It speaks on both streams, so that all the test's lines have been read once both markers have.
	waitScript = `trap 'exit $verify_code' USR1 TERM; trap 'verify_waited=0' USR2; verify_waited=0; ` +
		`verify_say $verify_code $$; verify_say $verify_code $$ >&2; ` +
		`while [ $verify_waited -lt %d ]; do sleep 1 & wait $!; verify_waited=$((verify_waited+1)); done; exit $verify_code`
)

// ImageCommand is what an image runs by default.
type ImageCommand struct{ Entrypoint, Cmd []string }

// CommandLine is what a kubelet or Docker would run for a container of this image.
func (image ImageCommand) CommandLine(container corev1.Container) []string {
	switch {
	case len(container.Command) > 0:
		return slices.Concat(container.Command, container.Args)
	case len(container.Args) > 0:
		return slices.Concat(image.Entrypoint, container.Args)
	}
	return slices.Concat(image.Entrypoint, image.Cmd)
}

// Wrapper is the words that go before the test's command line, or that take its place if the shell does.
func (h *Hold) Wrapper() []string {
	first := testScript
	if h.request.ReplacesTest {
		first = noTestScript
	}
	script := fmt.Sprintf(sayScript, h.marker) + first + fmt.Sprintf(waitScript, int(lease.Seconds()))
	return []string{"sh", "-c", script, "sh"}
}

var shellVariable = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// CheckEnv refuses a variable that might not get past the wrapper to the test.
func CheckEnv(env []corev1.EnvVar) error {
	for _, variable := range env {
		if !shellVariable.MatchString(variable.Name) {
			return fmt.Errorf("sh may drop its variable %s", variable.Name)
		}
	}
	return nil
}

// keeperCommand renews the lease for each line of its stdin. When that ends, as it also does if this process is killed, so does the hold.
func keeperCommand(pid int) []string {
	return []string{"sh", "-c", `while read -r line; do kill -USR2 "$1"; done; kill -USR1 "$1"`, "sh", strconv.Itoa(pid)}
}

func interactiveCommand() []string {
	return []string{"sh", "-c", `command -v bash >/dev/null && exec bash; exec sh`}
}

// A stream that is closed early looks like exit code 0. A script's success therefore travels as another code.
const successInTransit = 213

func scriptCommand() []string {
	return []string{"sh", "-c", fmt.Sprintf(`sh; code=$?; case $code in 0) exit %d;; %[1]d) exit 0;; esac; exit $code`, successInTransit)}
}

// codeOfScript undoes what scriptCommand has done to it.
func codeOfScript(received int) (int, error) {
	switch received {
	case successInTransit:
		return 0, nil
	case 0:
		return 0, fmt.Errorf("the connection ended before the script did, or the script exited with code %d", successInTransit)
	}
	return received, nil
}
