package diag

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/verify/verify/pkg/result"
)

// refusal is the API server's reason for not admitting an object. For a pod it
// is known only from an Event on the Job.
type refusal struct {
	message  string
	ofPod    bool
	siblings Siblings
}

var (
	missingNamespace = regexp.MustCompile(`namespaces "([^"]+)" not found`)
	limitRange       = regexp.MustCompile(`(minimum|maximum) \S+ usage per (Container|Pod)|limit to request ratio per`)
)

func admissionRules() []rule[refusal] {
	return []rule[refusal]{
		{
			Rule{"namespace-missing", result.Hopeless, "The namespace does not exist.", "Create the namespace, or choose another with -n."},
			func(r refusal) *finding {
				m := missingNamespace.FindStringSubmatch(r.message)
				if m == nil {
					return nil
				}
				missing := found("namespace %q does not exist", m[1]).citing(r.message)
				// No namespace can have another name, which a shell might take for a command.
				if !namespaceName.MatchString(m[1]) {
					return missing.fixedBy("Choose another with -n: that is not a valid name for a namespace.")
				}
				return missing.fixedBy("Run `kubectl create namespace %s`, or choose another with -n.", m[1])
			},
		},
		{
			Rule{"namespace-terminating", result.Hopeless, "The namespace is being deleted.", "Choose another namespace, or create this one again once it is gone."},
			func(r refusal) *finding {
				return found("namespace %q is terminating", between(r.message, "in namespace ", " ")).citing(r.message).
					when(strings.Contains(r.message, "because it is being terminated"))
			},
		},
		{
			Rule{
				"pod-security", result.Hopeless, "The pod violates the namespace's PodSecurity level.",
				"Set `podSecurity: restricted` on the test or under `defaults`, and remove what the level forbids.",
			},
			func(r refusal) *finding {
				return found("the pod violates the namespace's PodSecurity level %q", between(r.message, `PodSecurity "`, `"`)).
					citing(r.message).when(strings.Contains(r.message, "violates PodSecurity"))
			},
		},
		{
			Rule{
				"quota-needs-resources", result.Hopeless, "A ResourceQuota demands requests or limits that the pod does not set.",
				"Set the requests and limits that the message names under `container.resources`.",
			},
			func(r refusal) *finding {
				return found("quota %q demands resource requests or limits", between(r.message, "failed quota: ", ":")).
					citing(r.message).when(strings.Contains(r.message, "failed quota:"))
			},
		},
		{
			Rule{
				"quota-too-small", result.Hopeless, "The test alone asks for more than a ResourceQuota allows.",
				"Ask for less, or raise the quota.",
			},
			func(r refusal) *finding {
				return found("the test alone needs more than quota %q allows", r.quota()).citing(r.message).when(r.exceedsWholeQuota())
			},
		},
		{
			Rule{
				codeQuotaQueued, result.Progressing, "A ResourceQuota is used up while other tests of this run hold some of it.",
				"Wait, or raise the quota to run more tests at once.",
			},
			func(r refusal) *finding {
				return found("queued behind this run's other tests for quota %q", r.quota()).citing(r.message).
					when(r.quota() != "" && (r.siblings.HavePods || r.siblings.HaveJobs && !r.ofPod))
			},
		},
		{
			Rule{
				"quota-exceeded", result.MayHeal, "A ResourceQuota is used up by others.",
				"Free or raise the quota; `kubectl describe resourcequota` shows its use.",
			},
			func(r refusal) *finding {
				return found("quota %q is used up", r.quota()).citing(r.message).when(r.quota() != "")
			},
		},
		{
			Rule{"quota-unknown", result.MayHeal, "A new ResourceQuota has not been counted yet.", "Check that the controller manager is running."},
			func(r refusal) *finding {
				return found("the use of the namespace's quota has not been counted yet").citing(r.message).
					when(strings.Contains(r.message, "status unknown for quota"))
			},
		},
		{
			Rule{
				"limit-range", result.Hopeless, "The pod's resources are outside a LimitRange.",
				"Bring `container.resources` within the bounds that `kubectl describe limitrange` shows.",
			},
			func(r refusal) *finding {
				return found("the pod's resources are outside the namespace's LimitRange").citing(r.message).when(limitRange.MatchString(r.message))
			},
		},
		{
			Rule{
				"service-account-missing", result.MayHeal, "The pod's service account does not exist. In a new namespace `default` appears within moments.",
				"Create the service account, or correct `pod.serviceAccountName`.",
			},
			func(r refusal) *finding {
				return found("service account %q does not exist", between(r.message, "error looking up service account ", ":")).
					citing(r.message).when(strings.Contains(r.message, "error looking up service account"))
			},
		},
		{
			Rule{"webhook-denied", result.Hopeless, "An admission webhook or policy refused the object.", "Change the test to satisfy the policy that the message quotes."},
			func(r refusal) *finding {
				if name := between(r.message, "ValidatingAdmissionPolicy '", "'"); name != "" {
					return found("admission policy %q denied the request", name).citing(r.message)
				}
				return found("admission webhook %q denied the request", between(r.message, `admission webhook "`, `"`)).
					citing(r.message).when(strings.Contains(r.message, "denied the request"))
			},
		},
		{
			Rule{"webhook-unreachable", result.MayHeal, "An admission webhook does not answer.", "Check the pods and the Service behind the webhook."},
			func(r refusal) *finding {
				return found("admission webhook %q does not answer", between(r.message, `failed calling webhook "`, `"`)).
					citing(r.message).when(strings.Contains(r.message, "failed calling webhook"))
			},
		},
		{
			Rule{"pod-invalid", result.Hopeless, "The pod is invalid once the cluster's defaults are added.", "Correct the field that the message names."},
			func(r refusal) *finding {
				return found("the API server finds the pod invalid").citing(r.message).when(r.ofPod && strings.Contains(r.message, " is invalid: "))
			},
		},
		{
			Rule{"pod-refused", result.MayHeal, "The pod was refused for a reason that no other rule knows.", ""},
			func(r refusal) *finding {
				return found("the pod was refused").citing(r.message).when(r.ofPod)
			},
		},
	}
}

func (r refusal) quota() string { return between(r.message, "exceeded quota: ", ",") }

// exceedsWholeQuota reads "requested: cpu=2,pods=1, used: ..., limited: cpu=1,pods=5".
func (r refusal) exceedsWholeQuota() bool {
	limits := quantities(between(r.message, "limited: ", " "))
	for name, requested := range quantities(between(r.message, "requested: ", " ")) {
		if limit, limited := limits[name]; limited && requested.Cmp(limit) > 0 {
			return true
		}
	}
	return false
}

func quantities(list string) map[string]resource.Quantity {
	parsed := map[string]resource.Quantity{}
	for entry := range strings.SplitSeq(list, ",") {
		name, text, _ := strings.Cut(entry, "=")
		if quantity, err := resource.ParseQuantity(text); err == nil {
			parsed[name] = quantity
		}
	}
	return parsed
}

var namespaceName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`)
