package rights

import (
	"cmp"
	"slices"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/pkg/result"
)

// Grant is one verb, as RBAC has to grant it.
type Grant struct {
	// Namespace is empty for a resource that has none.
	Namespace, Group, Resource, Verb string
	// Without is as in a Need.
	Without string
}

// Grants gives the needs that name no namespace that one. sink is told of each that cannot be resolved.
func (r Resolver) Grants(needs []Need, namespace string, sink result.Sink) (grants []Grant) {
	var told []string
	for _, need := range needs {
		resource, err := r.Resolve(need)
		trouble := ""
		if err != nil {
			trouble = err.Error()
		} else if template.In(need.Namespace) {
			trouble = "the namespace " + need.Namespace + " is known only during the run"
		}
		if trouble != "" {
			if !slices.Contains(told, trouble) {
				told = append(told, trouble)
				sink.Warnf("a right is left out: %s", trouble)
			}
			continue
		}
		grant := Grant{Namespace: cmp.Or(need.Namespace, namespace), Group: resource.Group, Resource: resource.Resource, Without: need.Without}
		if resource.IsClusterWide {
			grant.Namespace = ""
		}
		for _, grant.Verb = range need.Verbs {
			grants = append(grants, grant)
		}
	}
	return grants
}

// Distinct has each right once, where it first comes. A run can do without one only if all that needs it can.
func Distinct(grants []Grant) (distinct []Grant) {
	places := map[Grant]int{}
	for _, grant := range grants {
		key := grant
		key.Without = ""
		at, isKnown := places[key]
		switch {
		case !isKnown:
			places[key], distinct = len(distinct), append(distinct, grant)
		case grant.Without == "":
			distinct[at].Without = ""
		}
	}
	return distinct
}
