// Package rights says what a user has to be allowed, for each thing that a run does in a cluster.
package rights

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/source/manifest"
)

// Need is some verbs on a resource.
type Need struct {
	// Resource is spelt as for kubectl, and may have a subresource. It is empty if Kind is set.
	Resource string
	Kind     schema.GroupVersionKind
	// Namespace means nothing for a kind that has none.
	Namespace string
	Verbs     []string
	// Without says what is lost if the right is missing. It is empty if the run cannot go on then.
	Without string
}

// OnResource is for KIND or KIND/NAME. The kind defaults to pods, as it does in a step.
func OnResource(resource, namespace string) Need {
	kind, _, _ := strings.Cut(cmp.Or(resource, "pods"), "/")
	return Need{Resource: kind, Namespace: namespace}
}

// OnObject is for the kind of an object, in its namespace.
func OnObject(object manifest.Object) Need {
	return Need{Kind: object.GroupVersionKind(), Namespace: object.GetNamespace()}
}

// OrIn gives the namespace to a need that names none.
func (n Need) OrIn(namespace string) Need {
	n.Namespace = cmp.Or(n.Namespace, namespace)
	return n
}

// To sets the verbs.
func (n Need) To(verbs ...string) Need {
	n.Verbs = verbs
	return n
}

// Lest makes it a need that a run can do without, at that loss.
func (n Need) Lest(loss string) Need {
	n.Without = loss
	return n
}

// Beside is a need on another resource of the same namespace.
func (n Need) Beside(resource string, verbs ...string) Need {
	return Need{Resource: resource, Namespace: n.Namespace, Verbs: verbs}
}

// isAmong goes by the built-in resources alone.
func (n Need) isAmong(resources ...string) bool {
	resolved, _ := Resolver{}.Resolve(n) // an unknown one is none of them
	return slices.Contains(resources, resolved.Resource)
}

func (n Need) isWorkload() bool {
	return n.isAmong("pods", "deployments", "statefulsets", "daemonsets", "replicasets", "replicationcontrollers", "jobs", "rollouts")
}

// ToExplain is what it takes to say why an object of that kind is not ready.
func ToExplain(n Need) []Need {
	if !n.isWorkload() && !n.isAmong("services") {
		return nil
	}
	const loss = "diagnoses are poorer"
	needs := []Need{n.Beside("pods", "list").Lest(loss), n.Beside("pods/log", "get").Lest(loss), n.Beside("events", "list").Lest(loss)}
	if n.isAmong("deployments") {
		needs = append(needs, n.Beside("replicasets", "list").Lest(loss))
	}
	if n.isAmong("services") {
		needs = append(needs, n.Beside("endpointslices", "list").Lest(loss))
	}
	return needs
}

// ToAwait is what it takes to wait until objects of that kind are ready.
func ToAwait(n Need) []Need {
	needs := append(ToExplain(n), n.To("get", "list"))
	switch {
	case n.isAmong("services"):
		needs = append(needs, n.Beside("endpointslices", "list"))
	case n.isAmong("jobs"):
		// A Job with a TTL may be gone before the next look.
		needs = append(needs, n.To("watch"), n.Beside("pods", "list", "watch"))
	case n.isAmong("deployments"):
		needs = append(needs, n.Beside("pods", "list"), n.Beside("replicasets", "list"))
	case n.isWorkload():
		needs = append(needs, n.Beside("pods", "list"))
	}
	return needs
}

// ToPut is what it takes to create or update objects of that kind, to wait for them, and to remove them.
func ToPut(n Need) []Need {
	needs := append(ToAwait(n), n.To("create", "patch", "update", "delete"))
	if n.isWorkload() {
		// Stale pods are replaced, and those of what is removed are not left to take their time.
		needs = append(needs, n.Beside("pods", "delete"), n.Beside("replicasets", "list"))
	}
	if n.isAmong("cronjobs") {
		needs = append(needs, n.Beside("jobs", "list"), n.Beside("pods", "list", "delete"))
	}
	// Kubernetes lets nobody grant rights that they lack, unless they have these.
	if n.isAmong("roles", "clusterroles") {
		needs = append(needs, n.To("escalate", "bind").Lest("only roles with rights that you have yourself can be deployed"))
	}
	return needs
}

// ToForward is what it takes to forward a port of an object of that kind.
func ToForward(n Need) []Need {
	return []Need{n.To("get"), n.Beside("pods", "list"), n.Beside("pods/portforward", "get", "create")}
}

// ToCheckApplication is what it takes to see what the pods of a namespace run, and which config they have read.
func ToCheckApplication(namespace string) []Need {
	const loss = "a run says what it could not check"
	n := Need{Namespace: namespace}
	return []Need{
		n.Beside("pods", "list").Lest(loss), n.Beside("replicasets", "get", "list").Lest(loss),
		n.Beside("deployments", "get").Lest(loss), n.Beside("configmaps", "get").Lest(loss),
	}
}
