package diag

import "github.com/verify/verify/pkg/result"

// Injector is what is known of Istio's sidecar injector, in a namespace that asks for it.
type Injector struct {
	Namespace string
	// Unready describes each of its pods. None of them is ready.
	Unready []string
}

// InjectorDown explains why Jobs are not being created yet.
func InjectorDown(i Injector) *result.Diagnosis { return apply(meshRules(), i) }

func meshRules() []rule[Injector] {
	return []rule[Injector]{
		{
			Rule{
				"mesh-injector-unready", result.MayHeal, "The test asks for an Istio sidecar, but no injector pod is ready.",
				"Check istiod, or set `mesh: off` to run the test without a proxy.",
			},
			func(i Injector) *finding {
				return found("Istio injection is on in namespace %q, but the sidecar injector is not ready", i.Namespace).
					citing(i.Unready...).when(len(i.Unready) > 0)
			},
		},
		{
			Rule{
				"mesh-injector-missing", result.MayHeal, "The test asks for an Istio sidecar, but the cluster has no injector.",
				"Install Istio, remove the namespace's injection label, or set `mesh: off` to run the test without a proxy.",
			},
			func(i Injector) *finding {
				return found("Istio injection is on in namespace %q, but the cluster has no sidecar injector", i.Namespace)
			},
		},
	}
}
