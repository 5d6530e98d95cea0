package diag

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

const (
	codePulling     = "image-pulling"
	codeMountFailed = "mount-failed"
)

// starting is a container that is placed on a node and is not running.
type starting struct {
	container
	pod *corev1.Pod
	// events are those of the whole pod.
	events events
}

// setupFault is the latest event with one of the reasons, unless the kubelet has
// got past it: volumes come before the sandbox, and that before any container.
func (s starting) setupFault(reasons ...string) string {
	steps := s.events.with("FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady")
	if len(steps) == 0 || len(s.events.with("Pulling", "Pulled", "Created", "Started")) > 0 ||
		podCondition(s.pod, corev1.PodReadyToStartContainers).Status == corev1.ConditionTrue {
		return ""
	}
	// The kubelet's summary of a timed-out wait says less than the fault before it.
	if specific := steps.where(func(e *corev1.Event) bool { return !strings.Contains(e.Message, "Unable to attach or mount") }); len(specific) > 0 {
		steps = specific
	}
	return steps[len(steps)-1:].with(reasons...).message()
}

// configFault is why the container's environment or the pod's volumes cannot be made.
func (s starting) configFault() string {
	if s.waiting().Reason == "CreateContainerConfigError" {
		return s.waiting().Message
	}
	return s.setupFault("FailedMount")
}

func (s starting) missingObject(kind string) *finding {
	message := s.configFault()
	name := between(message, strings.ToLower(kind)+` "`, `"`)
	return found("%s %q does not exist", kind, name).citing(message).
		fixedBy("Create %s %q in namespace %s, or correct the reference to it.", kind, name, s.pod.Namespace).
		when(name != "" && strings.Contains(message, "not found"))
}

var missingKey = regexp.MustCompile(`couldn't find key (\S+) in (\w+ \S+)|references non-existent (?:secret|config) key: (\S+)`)

func startRules() []rule[starting] {
	return []rule[starting]{
		{
			Rule{"secret-missing", result.MayHeal, "A Secret used for env or a volume does not exist.", "Create the Secret, or correct the reference to it."},
			func(s starting) *finding { return s.missingObject("Secret") },
		},
		{
			Rule{"configmap-missing", result.MayHeal, "A ConfigMap used for env or a volume does not exist.", "Create the ConfigMap, or correct the reference to it."},
			func(s starting) *finding { return s.missingObject("ConfigMap") },
		},
		{
			Rule{"key-missing", result.MayHeal, "A Secret or ConfigMap lacks a key that the pod uses.", "Add the key, or correct the reference to it."},
			func(s starting) *finding {
				switch m := missingKey.FindStringSubmatch(s.configFault()); {
				case m == nil:
					return nil
				case m[1] != "":
					return found("%s has no key %q", m[2], m[1]).citing(s.configFault())
				default:
					return found("the source of volume %q has no key %q", between(s.configFault(), `volume "`, `"`), m[3]).citing(s.configFault())
				}
			},
		},
		{
			Rule{
				"run-as-non-root", result.Hopeless, "`runAsNonRoot` is set, but the image runs as root or as a user without a numeric id.",
				"Set `securityContext.runAsUser` to a non-zero id, or give the image a numeric USER.",
			},
			func(s starting) *finding {
				return found("%s has runAsNonRoot, but image %q has no numeric non-root user", s.container, s.spec.Image).
					citing(s.waiting().Message).when(containsAny(s.waiting().Message, "runAsNonRoot", "non-root policy"))
			},
		},
		{
			Rule{"command-unset", result.Hopeless, "Neither the image nor the test gives a command.", "Set `container.command`."},
			func(s starting) *finding {
				return found("%s has no command", s.container).citing(s.waiting().Message).
					when(strings.Contains(strings.ToLower(s.waiting().Message), "no command specified"))
			},
		},
		{
			Rule{codeMountFailed, result.MayHeal, "A volume cannot be attached or mounted.", "Check the volume's source, and its driver on the node."},
			func(s starting) *finding {
				message := s.setupFault("FailedMount", "FailedAttachVolume", "FailedMapVolume")
				return found("volume %q cannot be mounted", between(message, `volume "`, `"`)).citing(message).when(message != "")
			},
		},
		{
			Rule{"network-failed", result.MayHeal, "The node cannot give the pod a network.", "Check the network plugin on the node, and whether it has addresses left."},
			func(s starting) *finding {
				message := s.setupFault("FailedCreatePodSandBox", "NetworkNotReady")
				return found("node %q cannot set up the pod's network", s.pod.Spec.NodeName).citing(message).blaming(s.pod.Spec.NodeName).
					when(containsAny(message, "setup network", "network is not ready", "pod network", "cni ", "CNI "))
			},
		},
		{
			Rule{"sandbox-failed", result.MayHeal, "The node cannot create the pod's sandbox.", "Check the container runtime on the node, and the pod's `runtimeClassName` and sysctls."},
			func(s starting) *finding {
				message := s.setupFault("FailedCreatePodSandBox")
				return found("node %q cannot create the pod's sandbox", s.pod.Spec.NodeName).citing(message).blaming(s.pod.Spec.NodeName).when(message != "")
			},
		},
		{
			Rule{codePulling, result.Progressing, "The image is being pulled.", "Wait, or use a smaller image."},
			func(s starting) *finding {
				return found("pulling image %q", s.spec.Image).when(s.events.about(s.container).with("Pulling", "Pulled").reason() == "Pulling")
			},
		},
		{
			Rule{"container-blocked", result.MayHeal, "A container waits for a reason that no other rule knows.", ""},
			func(s starting) *finding {
				switch waiting := s.waiting(); waiting.Reason {
				case "", "ContainerCreating", "PodInitializing", "CrashLoopBackOff":
					return nil
				default:
					return found("%s cannot start: %s", s.container, waiting.Reason).citing(waiting.Message).citing(s.events.warnings()...)
				}
			},
		},
		{
			Rule{"kubelet-silent", result.MayHeal, "The pod's node has not reported on it.", "Check that the node exists and is Ready, and any `nodeName` in the manifest."},
			func(s starting) *finding {
				return found("node %q has not taken the pod up", s.pod.Spec.NodeName).citing(s.events.warnings()...).blaming(s.pod.Spec.NodeName).
					when(s.pod.Status.StartTime == nil)
			},
		},
		{
			Rule{"starting", result.Progressing, "The node is preparing the pod, or its init containers are running.", ""},
			func(s starting) *finding {
				for _, c := range containersOf(s.pod) {
					if c.init && c.State.Running != nil && (c.spec.RestartPolicy == nil || c.Started == nil || !*c.Started) {
						return found("waiting for %s", c)
					}
				}
				// A busy kubelet sends the first probe's Event before the status that shows the container running.
				others := s.events.where(func(event *corev1.Event) bool { return !strings.HasPrefix(event.Message, "Readiness probe failed") })
				return found("node %q is starting the pod", s.pod.Spec.NodeName).citing(others.warnings()...)
			},
		},
	}
}
