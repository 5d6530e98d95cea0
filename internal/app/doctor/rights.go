package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/kube"
)

// right is some verbs on a resource.
type right struct {
	group, resource string
	verbs           []string
	// without says what is lost if it is missing. It is empty if a test cannot run then.
	without string
}

func (r right) String() string { return strings.TrimSuffix(r.resource+"."+r.group, ".") }

// rights lists what is needed in each namespace.
func (n Needs) rights() map[string][]right {
	const polling = "runs are slower, as they poll"
	byNamespace := map[string][]right{}
	for _, namespace := range n.namespaces() {
		byNamespace[namespace] = []right{
			{"batch", "jobs", []string{"create", "get", "list", "delete"}, ""},
			{"batch", "jobs", []string{"watch"}, polling},
			{"", "pods", []string{"list", "delete"}, ""},
			{"", "pods", []string{"watch"}, polling},
			{"", "pods/log", []string{"get"}, ""},
			{"", "events", []string{"list", "watch"}, "diagnoses are poorer, and an evicted test that exits 0 can go unnoticed"},
		}
		byNamespace[namespace] = append(byNamespace[namespace], n.shippingRights(namespace)...)
	}
	if n.Events {
		// Events about a node go into the default namespace.
		for _, namespace := range slices.Compact(slices.Sorted(slices.Values(append(n.namespaces(), metav1.NamespaceDefault)))) {
			byNamespace[namespace] = append(byNamespace[namespace], right{"", "events", []string{"create"}, "--events only warns"})
		}
	}
	return byNamespace
}

func (n Needs) shippingRights(namespace string) (rights []right) {
	var files, secrets, outputs bool
	for _, plan := range n.Jobs {
		if f, s, o := plan.Ships(); plan.Job.Namespace == namespace {
			files, secrets, outputs = files || f, secrets || s, outputs || o
		}
	}
	store := func(resource string) {
		rights = append(rights, right{"", resource, []string{"create", "delete"}, ""}, right{"", resource, []string{"patch"}, "they outlive the Jobs of a killed run"})
	}
	if files {
		store("configmaps")
	}
	if secrets {
		store("secrets")
	}
	if outputs {
		rights = append(rights, right{"", "pods/exec", []string{"create", "get"}, ""})
	}
	return rights
}

// PrintRoles writes the least Role that the needs take, for each of their namespaces.
func PrintRoles(out io.Writer, needs Needs) error {
	byNamespace := needs.rights()
	for _, namespace := range sortedKeys(byNamespace) {
		role := rbacv1.Role{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role"},
			ObjectMeta: metav1.ObjectMeta{Name: "verify", Namespace: namespace},
		}
		for _, r := range byNamespace[namespace] {
			if last := len(role.Rules) - 1; last >= 0 && role.Rules[last].Resources[0] == r.resource {
				role.Rules[last].Verbs = append(role.Rules[last].Verbs, r.verbs...)
			} else {
				role.Rules = append(role.Rules, rbacv1.PolicyRule{APIGroups: []string{r.group}, Resources: []string{r.resource}, Verbs: r.verbs})
			}
		}
		document, err := yaml.Marshal(role)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", document); err != nil {
			return err
		}
	}
	return nil
}

func (d *doctor) checkRights(ctx context.Context, namespace string, rights []right) {
	complete := true
	for _, r := range rights {
		var denied []string
		for _, verb := range r.verbs {
			allowed, err := d.allowed(ctx, namespace, r, verb)
			if err != nil {
				d.cannotTell("rights", err)
				return
			}
			if !allowed {
				denied = append(denied, verb)
			}
		}
		if len(denied) == 0 {
			continue
		}
		complete = false
		lack := fmt.Sprintf("may not %s %s in %s", strings.Join(denied, ", "), r, namespace)
		if r.without != "" {
			d.report(warning, "rights", lack+": "+r.without)
		} else {
			d.report(failure, "rights", lack, "fix: Bind the Role that `verify doctor --print-role` prints.")
		}
	}
	if complete {
		d.report(fine, "rights", "all that this config needs in "+namespace)
	}
}

func (d *doctor) allowed(ctx context.Context, namespace string, r right, verb string) (bool, error) {
	resource, subresource, _ := strings.Cut(r.resource, "/")
	question := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: verb, Group: r.group, Resource: resource, Subresource: subresource},
	}}
	answer, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) (*authorizationv1.SelfSubjectAccessReview, error) {
		return d.client.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, question, metav1.CreateOptions{})
	})
	return err == nil && answer.Status.Allowed, err
}
