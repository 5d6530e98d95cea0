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

// IsAmong reports whether it is on one of those resources. It knows only the built-in ones, and those of Argo and Flux.
func (n Need) IsAmong(resources ...string) bool {
	resolved, _ := Resolver{}.Resolve(n) // an unknown one is none of them
	return slices.Contains(resources, resolved.Resource)
}

func (n Need) isWorkload() bool {
	return n.IsAmong("pods", "deployments", "statefulsets", "daemonsets", "replicasets", "replicationcontrollers", "jobs", "rollouts")
}

// ToExplain is what it takes to say why an object of that kind is not ready.
func ToExplain(n Need) []Need {
	if !n.isWorkload() && !n.IsAmong("services") {
		return nil
	}
	const loss = "diagnoses are poorer"
	needs := []Need{n.Beside("pods", "list").Lest(loss), n.Beside("pods/log", "get").Lest(loss), n.Beside("events", "list").Lest(loss)}
	if n.IsAmong("deployments") {
		needs = append(needs, n.Beside("replicasets", "list").Lest(loss))
	}
	if n.IsAmong("services") {
		needs = append(needs, n.Beside("endpointslices", "list").Lest(loss))
	}
	return needs
}

// ToAwait is what it takes to wait until objects of that kind are ready.
func ToAwait(n Need) []Need {
	needs := append(ToExplain(n), n.To("get", "list"))
	switch {
	case n.IsAmong("services"):
		needs = append(needs, n.Beside("endpointslices", "list"))
	case n.IsAmong("jobs"):
		// A Job with a TTL may be gone before the next look.
		needs = append(needs, n.To("watch"), n.Beside("pods", "list", "watch"))
	case n.IsAmong("deployments"):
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
	if n.IsAmong("cronjobs") {
		needs = append(needs, n.Beside("jobs", "list"), n.Beside("pods", "list", "delete"))
	}
	// Kubernetes lets nobody grant rights that they lack, unless they have these.
	if n.IsAmong("roles", "clusterroles") {
		needs = append(needs, n.To("escalate", "bind").Lest("only roles with rights that you have yourself can be deployed"))
	}
	return needs
}

// ToDelete is what it takes to delete objects of that kind, and to see that they and their pods are gone.
func ToDelete(n Need) []Need {
	needs := []Need{n.To("get", "list", "delete")}
	if n.isWorkload() || n.IsAmong("cronjobs") {
		needs = append(needs, n.Beside("pods", "list"), n.Beside("replicasets", "list"), n.Beside("jobs", "list"))
	}
	return needs
}

// ToForward is what it takes to forward a port of an object of that kind.
func ToForward(n Need) []Need {
	return []Need{n.To("get"), n.Beside("pods", "list"), n.Beside("pods/portforward", "get", "create")}
}

// Unchecked is the loss without the rights that the check of the application needs.
const Unchecked = "a run says what it could not check"

// ToCheckApplication is what it takes to see what the pods of a namespace run, and which ConfigMaps they have read.
func ToCheckApplication(namespace string) []Need {
	n := Need{Namespace: namespace}
	return []Need{
		n.Beside("pods", "list").Lest(Unchecked), n.Beside("replicasets", "get", "list").Lest(Unchecked),
		n.Beside("deployments", "get").Lest(Unchecked), n.Beside("configmaps", "get").Lest(Unchecked),
	}
}
