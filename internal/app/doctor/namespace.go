package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/mesh"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

func (d *doctor) checkNamespace(ctx context.Context, name string, jobs []*batchv1.Job) {
	namespace, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) (*corev1.Namespace, error) {
		return d.client.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	})
	switch {
	case err != nil:
		d.cannotTell("namespace", err)
		d.report(unknown, "PodSecurity", "not checked without the namespace's labels")
		d.report(unknown, "mesh", "not checked without the namespace's labels")
	case namespace.DeletionTimestamp != nil:
		d.report(failure, "namespace", name+" is terminating")
	default:
		d.report(fine, "namespace", name+" exists")
		d.checkPodSecurity(namespace, jobs)
		d.checkMesh(ctx, namespace, jobs)
	}
	d.checkQuotas(ctx, name)
}

func (d *doctor) checkPodSecurity(namespace *corev1.Namespace, jobs []*batchv1.Job) {
	open := psa.LevelVersion{Level: psa.LevelPrivileged, Version: psa.LatestVersion()}
	levels, _ := psa.PolicyToEvaluate(namespace.Labels, psa.Policy{Enforce: open}) // a bad label counts as restricted, as on the server
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		d.cannotTell("PodSecurity", err)
		return
	}
	var violations []string
	for _, job := range jobs {
		template := job.Spec.Template
		if outcome := policy.AggregateCheckResults(evaluator.EvaluatePod(levels.Enforce, &template.ObjectMeta, &template.Spec)); !outcome.Allowed {
			violations = append(violations, job.Annotations[k8sjob.TestAnnotation]+": "+outcome.ForbiddenReason())
		}
	}
	if len(violations) > 0 {
		d.report(failure, "PodSecurity", fmt.Sprintf("level %s would refuse these tests", levels.Enforce.Level),
			append(violations, "fix: Set `podSecurity: restricted` under `defaults`, and remove what the level forbids.")...)
		return
	}
	d.report(fine, "PodSecurity", fmt.Sprintf("level %s admits every test", levels.Enforce.Level))
}

func (d *doctor) checkMesh(ctx context.Context, namespace *corev1.Namespace, jobs []*batchv1.Job) {
	asks := func(job *batchv1.Job) bool { return mesh.AsksForInjection(namespace.Labels, &job.Spec.Template) }
	asked := slices.ContainsFunc(jobs, asks) || len(jobs) == 0 && asks(&batchv1.Job{})
	switch injector, err := mesh.FindInjector(ctx, d.client, d.retry); {
	case err != nil:
		d.cannotTell("mesh", err)
	case !asked:
		d.report(fine, "mesh", fmt.Sprintf("no test asks for an Istio sidecar; the injector is %s", injector.State))
	case injector.State == mesh.Ready:
		d.report(fine, "mesh", "Istio injection is on, and the injector is ready", injector.Evidence...)
	case injector.State == mesh.Unknown:
		d.report(unknown, "mesh", "Istio injection is on, and this user may not look at the injector")
	default:
		d.fail("mesh", diag.InjectorDown(diag.Injector{Namespace: namespace.Name, Unready: injector.Evidence}))
	}
}

func (d *doctor) checkQuotas(ctx context.Context, namespace string) {
	list, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) (*corev1.ResourceQuotaList, error) {
		return d.client.CoreV1().ResourceQuotas(namespace).List(ctx, metav1.ListOptions{})
	})
	if err != nil {
		d.cannotTell("quota", err)
		return
	}
	if len(list.Items) == 0 {
		d.report(fine, "quota", "none in "+namespace)
	}
	for _, quota := range list.Items {
		g, state := fine, "has room"
		var uses []string
		for _, name := range sortedKeys(quota.Status.Hard) {
			used, hard := quota.Status.Used[name], quota.Status.Hard[name]
			if !testsUse(name) {
				continue
			}
			uses = append(uses, fmt.Sprintf("%s %s of %s", name, &used, &hard))
			if used.Cmp(hard) >= 0 {
				g, state = warning, "is used up, so tests will wait"
			}
		}
		d.report(g, "quota", quota.Name+" "+state, uses...)
	}
}

func testsUse(name corev1.ResourceName) bool {
	bare := strings.TrimPrefix(strings.TrimPrefix(string(name), "requests."), "limits.")
	return slices.Contains([]string{"pods", "count/pods", "count/jobs.batch", "cpu", "memory", "ephemeral-storage"}, bare)
}
