package k8sjob

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// probeTries leaves it to the Runner to give up on a service. The kubelet would only restart it.
const probeTries = 86400

// addServices makes each a native sidecar. The kubelet starts the next container only once its startup probe has passed.
func (c *composer) addServices() error {
	if len(c.Services) == 0 {
		return nil
	}
	var sidecars []corev1.Container
	for _, service := range c.Services {
		if slices.Contains(containerNames(c.pod()), service.Name) {
			return fmt.Errorf("a service and a container are both named %q", service.Name)
		}
		sidecar := *service.DeepCopy()
		sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		if probe := sidecar.ReadinessProbe; probe != nil {
			probe.PeriodSeconds, probe.SuccessThreshold, probe.FailureThreshold = cmp.Or(probe.PeriodSeconds, 1), 1, probeTries
			sidecar.StartupProbe, sidecar.ReadinessProbe = probe, nil
		}
		sidecars = append(sidecars, sidecar)
	}
	pod := c.pod()
	pod.InitContainers = slices.Concat(sidecars, pod.InitContainers)
	return nil
}

// nameServices comes after the patches, which would replace the list that it adds to.
func (c *composer) nameServices() error {
	for _, name := range c.serviceNames() {
		// Without it, a test would reach whatever else has that name in the cluster.
		if !slices.Contains(containerNames(c.pod()), name) {
			return fmt.Errorf("service %s is gone from the Job after `pod` and the overrides, which replace its initContainers", name)
		}
	}
	if len(c.Services) > 0 {
		c.pod().HostAliases = append(c.pod().HostAliases, corev1.HostAlias{IP: "127.0.0.1", Hostnames: c.serviceNames()})
	}
	return nil
}

func (s Spec) serviceNames() []string {
	var names []string
	for _, service := range s.Services {
		names = append(names, service.Name)
	}
	return names
}

// addArgs keeps the kubelet from expanding $(NAME) and $$ in them.
func (c *composer) addArgs() {
	for _, container := range c.decidingContainers() {
		words, isRead := shell.ArgsFor(slices.Concat(container.Command, container.Args), c.Args)
		if !isRead {
			c.warnf("%s", shell.UnreadArgs)
		}
		for _, word := range words {
			container.Args = append(container.Args, strings.ReplaceAll(word, "$", "$$"))
		}
	}
}

// awaitedService is the one that keeps the pod's test from starting. It is empty if there is none.
func awaitedService(pod *corev1.Pod, services, deciding []string) string {
	if hasStarted(pod, deciding) {
		return ""
	}
	for _, name := range services {
		status := statusOf(pod, name)
		if isReady := status.Started != nil && *status.Started; hasRun(status) && (!isReady || status.RestartCount > 0) {
			return name
		}
	}
	return ""
}

// serviceTrouble says what is the matter with that service. With isFinal, the wait for it is over.
func serviceTrouble(facts diag.Facts, name string, isFinal bool) *result.Diagnosis {
	status := statusOf(facts.Pod, name)
	breach := diag.Breach{Service: name, ServiceTrouble: "its port is not open, or its probe fails"}
	if exit := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); exit != nil {
		breach.ServiceTrouble = fmt.Sprintf("it exited with code %d", exit.ExitCode)
		breach.Evidence = []string{strings.TrimSuffix(exit.Reason+": "+exit.Message, ": ")}
		return diag.Breached(breach)
	}
	if !isFinal {
		return diag.ServiceStarting(name)
	}
	if probe := diag.Blocked(facts); diag.ProbeFailing(probe) {
		breach.Evidence = probe.Evidence
	}
	return diag.Breached(breach)
}
