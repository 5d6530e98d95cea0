package diag

import "github.com/verify/verify/pkg/result"

// Unready is an object that is waited for, and whose pods do not say why.
type Unready struct {
	// Name reads like deployment/shop, and Status like "1 of 2 replicas are available".
	Name, Status string
	// Missing says that it does not exist, Failed that it has given up, and Service that it lacks endpoints.
	Missing, Failed, Service bool
	// Draining says that its new pods are ready, and older ones only have to stop.
	Draining bool
	// Degraded says that its controller reports trouble, which may still be mended.
	Degraded bool
}

// NotReady explains a wait for an object.
func NotReady(u Unready) *result.Diagnosis { return apply(applicationRules(), u) }

func applicationRules() []rule[Unready] {
	return []rule[Unready]{
		{
			Rule{"object-missing", result.MayHeal, "What is waited for does not exist.", "Check its name and namespace, or deploy it first."},
			func(u Unready) *finding { return found("%s does not exist", u.Name).when(u.Missing) },
		},
		{
			Rule{"object-failed", result.Hopeless, "A rollout, Job or other object has failed.", ""},
			func(u Unready) *finding { return found("%s has failed: %s", u.Name, u.Status).when(u.Failed) },
		},
		{
			Rule{"object-degraded", result.MayHeal, "An object's controller reports trouble.", ""},
			func(u Unready) *finding { return found("%s: %s", u.Name, u.Status).when(u.Degraded) },
		},
		{
			Rule{"service-no-endpoints", result.MayHeal, "A Service has no ready pod.", "Compare its selector with the pods' labels, and check their readiness."},
			func(u Unready) *finding {
				return found("%s has no ready endpoints", u.Name).citing(u.Status).when(u.Service)
			},
		},
		{
			Rule{"not-ready", result.Progressing, "An object is not yet as awaited.", "Wait, or look at it with `kubectl describe`."},
			func(u Unready) *finding { return found("%s: %s", u.Name, u.Status) },
		},
	}
}
