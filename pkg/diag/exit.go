package diag

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// Exit is how a container or process ended.
type Exit struct {
	// Subject names it in a sentence, as in `container "api"`.
	Subject string
	Code    int
	// Reason and Message are the runtime's: OOMKilled, StartError and so on.
	Reason, Message string
	// MemoryLimit is empty if there was none.
	MemoryLimit string
	// LastLines is the end of its output.
	LastLines []string

	init bool
	node string
	// probeFailure quotes the kubelet, if it stopped the container over a probe.
	probeFailure string
}

// Judge gives the verdict on a test that ended with this exit. It is an error, not
// a failure, if the test's own code never got to run or its result is unknown.
func Judge(e Exit) result.Verdict {
	if e.Clean() {
		return result.Verdict{Outcome: result.Passed}
	}
	verdict := result.Verdict{Outcome: result.Failed, ExitCode: &e.Code, Diagnosis: apply(exitRules(), e), LastLines: e.LastLines}
	if e.init || e.neverRan() || e.Reason == reasonUnknown {
		verdict.Outcome = result.Error
	}
	return verdict
}

// ExitOf describes the latest exit of a container of f.Pod. It is false if there has been none.
func ExitOf(f Facts, containerName string, lastLines []string) (Exit, bool) {
	for _, c := range containersOf(f.Pod) {
		if state := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated); c.Name == containerName && state != nil {
			return newExit(f, c, state, lastLines), true
		}
	}
	return Exit{}, false
}

// Clean reports whether it ended by itself, with code 0.
func (e Exit) Clean() bool { return e.Code == 0 && e.probeFailure == "" }

func newExit(f Facts, c container, state *corev1.ContainerStateTerminated, lastLines []string) Exit {
	e := Exit{
		Subject: c.String(), Code: int(state.ExitCode), Reason: state.Reason, Message: state.Message, LastLines: lastLines,
		init: c.init, node: f.Pod.Spec.NodeName,
	}
	if limit := c.spec.Resources.Limits.Memory(); !limit.IsZero() {
		e.MemoryLimit = limit.String()
	}
	if kill, probe := f.killOf(c, state); kill != "" {
		e.probeFailure = probe
	}
	return e
}

// killOf quotes the kubelet if it stopped this run of the container, and the failed probe that may be why.
func (f Facts) killOf(c container, state *corev1.ContainerStateTerminated) (kill, probe string) {
	own := f.podEvents().about(c).where(func(e *corev1.Event) bool {
		return c.RestartCount == 0 || lastSeen(e).After(state.StartedAt.Time)
	})
	kill = own.with("Killing").message()
	// Where it restarts the container, the kubelet says so if a probe is why. Elsewhere it just stops the pod.
	if f.Pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && !strings.Contains(kill, "probe") {
		return kill, ""
	}
	return kill, own.with("Unhealthy").saying("Liveness probe", "Startup probe").message()
}

const reasonUnknown = "ContainerStatusUnknown"

// execFailure is what runc prints, as the container's only output, when the kernel refuses the command.
var execFailure = regexp.MustCompile(`^(exec \S+|standard_init_linux\.go:\d+: exec user process caused):? "?(exec format error|no such file or directory|permission denied)"?$`)

// startFailure is the runtime's account of why the command did not start, or empty.
func (e Exit) startFailure() string {
	if e.Reason == "StartError" || e.Reason == "ContainerCannotRun" {
		return cmp.Or(e.Message, e.Reason)
	}
	if len(e.LastLines) == 1 && execFailure.MatchString(e.LastLines[0]) {
		return e.LastLines[0]
	}
	return ""
}

func (e Exit) neverRan() bool { return e.startFailure() != "" }

func (e Exit) command() string {
	return cmp.Or(between(e.startFailure(), `exec: "`, `"`), between(e.startFailure(), "exec ", ":"))
}

func (e Exit) signal() string {
	return map[int]string{
		1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE",
		9: "SIGKILL", 11: "SIGSEGV", 13: "SIGPIPE", 14: "SIGALRM", 15: "SIGTERM",
	}[e.Code-128]
}

func exitRules() []rule[Exit] {
	return []rule[Exit]{
		{
			Rule{"container-lost", result.Hopeless, "The node lost track of the container, so its exit code is made up.", "Check the node, and run the test again."},
			func(e Exit) *finding {
				return found("the node lost track of %s", e.Subject).citing(e.Message).blaming(e.node).when(e.Reason == reasonUnknown)
			},
		},
		{
			Rule{
				"exec-format", result.Hopeless, "The command is built for another architecture, or is a script without a #! line.",
				"Build for the platform where the test runs, or start the script with a #! line.",
			},
			func(e Exit) *finding {
				return found("%s cannot run %q: wrong executable format", e.Subject, e.command()).citing(e.startFailure()).
					when(strings.Contains(e.startFailure(), "exec format error"))
			},
		},
		{
			Rule{
				"command-not-found", result.Hopeless, "The command, or the interpreter or loader that it needs, does not exist.",
				"Correct `command`, whose first item is the program alone, or install the program. For a script, check its #! line and line ends.",
			},
			func(e Exit) *finding {
				return found("%s cannot start: command %q not found", e.Subject, e.command()).citing(e.startFailure()).
					when(e.command() != "" && containsAny(e.startFailure(), "file not found", "no such file or directory"))
			},
		},
		{
			Rule{
				"start-failed", result.Hopeless, "The runtime could not start the command for another reason.",
				"For \"permission denied\", make the command executable.",
			},
			func(e Exit) *finding {
				return found("%s cannot start", e.Subject).citing(e.startFailure()).when(e.neverRan())
			},
		},
		{
			Rule{"out-of-memory", result.Hopeless, "The kernel killed the container for its use of memory.", "Raise `resources.limits.memory`, or make the test use less."},
			func(e Exit) *finding {
				if e.Reason != "OOMKilled" {
					return nil
				}
				if e.MemoryLimit == "" {
					return found("%s ran out of memory (OOMKilled); it has no limit, so the machine did", e.Subject).blaming(e.node).
						fixedBy("Set `resources.requests.memory` to what the test needs.")
				}
				return found("%s ran out of memory (OOMKilled) at its limit of %s", e.Subject, e.MemoryLimit)
			},
		},
		{
			Rule{
				"probe-killed", result.Hopeless, "The kubelet stopped the container because a liveness or startup probe failed. Exit 0 is then no pass.",
				"Correct the probe, or remove it from the test's container.",
			},
			func(e Exit) *finding {
				return found("%s was stopped because its probe failed", e.Subject).citing(e.probeFailure).when(e.probeFailure != "")
			},
		},
		{
			Rule{"init-failed", result.Hopeless, "An init container failed, so the test never started.", ""},
			func(e Exit) *finding {
				return found("%s failed with exit code %d", e.Subject, e.Code).citing(e.Message).when(e.init)
			},
		},
		{
			Rule{
				"killed-by-signal", result.Hopeless, "The exit code is 128 plus the number of a signal.",
				"SIGSEGV, SIGABRT and SIGILL are crashes; SIGKILL is often the kernel ending a process for its use of memory.",
			},
			func(e Exit) *finding {
				killed := found("%s was killed by %s (exit code %d)", e.Subject, e.signal(), e.Code).citing(e.Message)
				if e.signal() == "SIGKILL" && e.MemoryLimit != "" {
					// A busy runtime can lose the kernel's notice that it killed the container for its use of memory.
					return killed.fixedBy("It may have reached its memory limit of %s. Try a higher `resources.limits.memory`.", e.MemoryLimit)
				}
				return killed.when(e.signal() != "")
			},
		},
		{
			Rule{"exit-code", result.Hopeless, "The test exited with a code other than 0.", ""},
			func(e Exit) *finding {
				shellMeaning := map[int]string{126: " (a shell's code for a command that is not executable)", 127: " (a shell's code for a command that was not found)"}
				return found("%s exited with code %s", e.Subject, fmt.Sprint(e.Code, shellMeaning[e.Code])).citing(e.Message)
			},
		},
	}
}
