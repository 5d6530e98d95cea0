package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/pkg/result"
)

// grants lists what is needed in each namespace. The empty one stands for the whole cluster.
func (n Needs) grants() map[string][]rights.Grant {
	all := slices.Concat(rights.Resolver{}.Grants(n.ofJobs(), n.Namespace, func(result.Event) {}), n.Grants)
	for i, grant := range all {
		// No Role can be bound in a namespace that does not exist yet.
		if n.IsEphemeral && grant.Namespace == n.Namespace {
			all[i].Namespace = ""
		}
	}
	byNamespace := map[string][]rights.Grant{}
	for _, grant := range rights.Distinct(all) {
		byNamespace[grant.Namespace] = append(byNamespace[grant.Namespace], grant)
	}
	return byNamespace
}

// ofJobs takes a config that needs nothing at all for one with a plain test.
func (n Needs) ofJobs() (needs []rights.Need) {
	if len(n.Jobs) == 0 && len(n.Grants) > 0 {
		return nil
	}
	const polling = "runs are slower, since they have to poll"
	for _, namespace := range n.namespaces() {
		in := rights.Need{Namespace: namespace}
		needs = append(needs,
			in.Beside("jobs", "create", "get", "list", "delete"), in.Beside("jobs", "watch").Lest(polling),
			in.Beside("pods", "list", "delete"), in.Beside("pods", "watch").Lest(polling), in.Beside("pods/log", "get"),
			in.Beside("events", "list", "watch").Lest("diagnoses are poorer, and an evicted test that exits 0 can go unnoticed"),
		)
		needs = append(needs, n.toShip(in)...)
		if n.Shell {
			needs = append(needs, in.Beside("pods/exec", "create", "get"))
		}
	}
	if n.Events {
		// Events about a node go into the default namespace.
		for _, namespace := range append(n.namespaces(), metav1.NamespaceDefault) {
			needs = append(needs, rights.OnResource("events", namespace).To("create").Lest("--events only warns"))
		}
	}
	return needs
}

func (n Needs) toShip(in rights.Need) (needs []rights.Need) {
	store := func(resource string) {
		needs = append(needs, in.Beside(resource, "create", "delete"), in.Beside(resource, "patch").Lest("they outlive the Jobs of a killed run"))
	}
	for _, plan := range n.Jobs {
		if plan.Job.Namespace != in.Namespace {
			continue
		}
		files, secrets, outputs := plan.Ships()
		if files {
			store("configmaps")
		}
		if secrets {
			store("secrets")
		}
		if outputs {
			needs = append(needs, in.Beside("pods/exec", "create", "get"))
		}
	}
	return needs
}

// checkRights has one line for each resource and loss.
func (d *doctor) checkRights(ctx context.Context, namespace string, grants []rights.Grant) {
	place := "in " + namespace
	if namespace == "" {
		place = "in the whole cluster"
	}
	var lacking []rights.Grant
	verbs := map[rights.Grant][]string{}
	for _, grant := range grants {
		allowed, err := d.allowed(ctx, grant)
		if err != nil {
			d.cannotTell("rights", err)
			return
		}
		if allowed {
			continue
		}
		verb := grant.Verb
		grant.Verb = ""
		if verbs[grant] == nil {
			lacking = append(lacking, grant)
		}
		verbs[grant] = append(verbs[grant], verb)
	}
	for _, grant := range lacking {
		resource := strings.TrimSuffix(grant.Resource+"."+grant.Group, ".")
		lack := fmt.Sprintf("may not %s %s %s", strings.Join(verbs[grant], ", "), resource, place)
		if grant.Without != "" {
			d.report(warning, "rights", lack+": "+grant.Without)
		} else {
			d.report(failure, "rights", lack, "fix: Bind the Role that `verify doctor --print-role` prints.")
		}
	}
	if len(lacking) == 0 {
		d.report(fine, "rights", "all that this config needs "+place)
	}
}

func (d *doctor) allowed(ctx context.Context, grant rights.Grant) (bool, error) {
	resource, subresource, _ := strings.Cut(grant.Resource, "/")
	question := &authorizationv1.SelfSubjectAccessReview{}
	question.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
		Namespace: grant.Namespace, Verb: grant.Verb, Group: grant.Group, Resource: resource, Subresource: subresource,
	}
	answer, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) (*authorizationv1.SelfSubjectAccessReview, error) {
		return d.client.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, question, metav1.CreateOptions{})
	})
	return err == nil && answer.Status.Allowed, err
}
