package k8sjob

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/podsecurity"
)

// filledUsers says where composing has made up a user id, which only had to be some other than root's.
type filledUsers struct{ ofPod, ofHelper bool }

// replace leaves an id that the overrides have changed since.
func (f filledUsers) replace(pod *corev1.PodSpec, user *int64) {
	if f.ofPod && pod.SecurityContext != nil && ptr.Deref(pod.SecurityContext.RunAsUser, 0) == podsecurity.NonRootUser {
		pod.SecurityContext.RunAsUser = user
	}
	for _, container := range pod.Containers {
		if f.ofHelper && container.Name == OutputsContainer && container.SecurityContext != nil {
			container.SecurityContext.RunAsUser = user
		}
	}
}

// fitUser replaces the made-up user ids by one that the namespace admits.
func (run *jobRun) fitUser(ctx context.Context) error {
	if run.plan.filledUsers == (filledUsers{}) {
		return nil
	}
	namespace := run.submitted.Namespace
	user, err := run.users.Get(ctx, namespace, func(ctx context.Context) (*int64, error) {
		return podsecurity.UserIn(ctx, run.client, run.retry("read the namespace"), namespace)
	})
	if err == nil {
		run.plan.filledUsers.replace(&run.submitted.Spec.Template.Spec, user)
	}
	return err
}
