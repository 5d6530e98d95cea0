package rollout

import (
	"slices"

	"github.com/verify/verify/internal/cluster/rights"
)

// Rights are what a wait for an object of that kind takes. isGate says that it follows a rollout down to the pods.
// The parts of Argo's and Flux's objects are taken to be in the run's namespace, which is where the tests are.
func Rights(target rights.Need, isGate bool) []rights.Need {
	needs := rights.ToAwait(target)
	if !isGate {
		return needs
	}
	needs = append(needs, target.Beside("pods", "list"))
	if target.IsAmong("applications", "kustomizations", "helmreleases") {
		for _, resource := range []string{"deployments", "statefulsets", "daemonsets", "services", "rollouts"} {
			needs = slices.Concat(needs, rights.ToAwait(rights.OnResource(resource, "")))
		}
	}
	if target.IsAmong("kustomizations") {
		needs = append(needs, target.Beside("helmreleases", "get"), rights.OnResource("helmreleases", "").To("get"))
	}
	return needs
}
