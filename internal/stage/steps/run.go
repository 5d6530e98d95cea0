package steps

import (
	"cmp"
	"context"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podsecurity"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
)

func (t Taker) run(ctx context.Context, step config.RunStep) error {
	labels := map[string]string{}
	maps.Copy(labels, step.Labels)
	labels["run"] = step.Name
	meta := metav1.ObjectMeta{Name: step.Name, Namespace: step.Namespace, Labels: labels}
	pod := podSpec(step)
	if step.PodSecurity == config.Restricted {
		if err := t.restrict(ctx, &pod, cmp.Or(t.Mover.Follow(step.Namespace), t.Namespace)); err != nil {
			return err
		}
	}
	typed := []runtime.Object{workload(step, meta, pod)}
	if step.Expose {
		typed = append(typed, service(meta, corev1.ServiceSpec{Selector: labels, Ports: []corev1.ServicePort{{Port: step.Port}}}))
	}
	return t.createTyped(ctx, typed...)
}

func (t Taker) restrict(ctx context.Context, pod *corev1.PodSpec, namespace string) error {
	const action = "read the namespace"
	user, err := podsecurity.UserIn(ctx, t.Typed, t.Retry(action), namespace)
	podsecurity.Restrict(pod)
	pod.SecurityContext.RunAsUser = user
	return fault.Refused(action, err)
}

func (t Taker) createTyped(ctx context.Context, typed ...runtime.Object) (err error) {
	all := make([]manifest.Object, len(typed))
	for i := range typed {
		if all[i], err = objects.From(typed[i]); err != nil {
			return err
		}
	}
	return t.putAll(ctx, all, t.Create, true)
}

func service(meta metav1.ObjectMeta, spec corev1.ServiceSpec) *corev1.Service {
	return &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta, Spec: spec}
}

func workload(step config.RunStep, meta metav1.ObjectMeta, pod corev1.PodSpec) runtime.Object {
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: pod}
	kind := string(step.Kind)
	if step.Schedule != "" {
		kind = "CronJob"
	}
	kind = cmp.Or(kind, "Deployment")
	if kind != "Deployment" {
		template.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	job := batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: template}
	switch kind {
	case "Pod":
		return &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}, ObjectMeta: meta, Spec: template.Spec}
	case "Job":
		return &batchv1.Job{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: kind}, ObjectMeta: meta, Spec: job}
	case "CronJob":
		return &batchv1.CronJob{
			TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: kind}, ObjectMeta: meta,
			Spec: batchv1.CronJobSpec{Schedule: step.Schedule, JobTemplate: batchv1.JobTemplateSpec{Spec: job}},
		}
	}
	return &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, ObjectMeta: meta,
		Spec: appsv1.DeploymentSpec{Replicas: step.Replicas, Selector: &metav1.LabelSelector{MatchLabels: meta.Labels}, Template: template},
	}
}

func podSpec(step config.RunStep) corev1.PodSpec {
	container := corev1.Container{Name: step.Name, Image: step.Image, Command: step.Command, Args: step.Args, Resources: step.Resources}
	for _, variable := range step.Env {
		container.Env = append(container.Env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
	}
	if step.Port != 0 {
		container.Ports = []corev1.ContainerPort{{ContainerPort: step.Port}}
		container.ReadinessProbe = &corev1.Probe{
			PeriodSeconds: 1, ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(step.Port)}},
		}
	}
	return corev1.PodSpec{ServiceAccountName: step.ServiceAccount, Containers: []corev1.Container{container}}
}
