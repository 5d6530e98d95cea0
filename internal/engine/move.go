package engine

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/pkg/config"
)

// --mode runs a container in the other place than it was written for. The kubelet expands
// $(NAME) and $$ where Docker does not, so each direction makes up for that.

// movedToDocker takes the one container of the Job that the workload would be, and makes its deadline the timeout.
func (c *composer) movedToDocker(w *workload) (corev1.Container, error) {
	bare := *w
	bare.cargo = cargo{} // Docker has its own ways to carry it
	plan, err := c.job(bare)
	if err != nil {
		return corev1.Container{}, err
	}
	job := plan.Job.Spec
	pod := job.Template.Spec
	if len(pod.Containers)+len(pod.InitContainers) > 1 || ptr.Deref(job.Completions, 1) > 1 || ptr.Deref(job.Parallelism, 1) > 1 {
		return corev1.Container{}, w.Errorf("executionMode", "%s: --mode local runs one container, and this Job has several containers or pods", w.name)
	}
	for _, seconds := range []*int64{job.ActiveDeadlineSeconds, pod.ActiveDeadlineSeconds} {
		if deadline := time.Duration(ptr.Deref(seconds, 0)) * time.Second; deadline > 0 {
			w.timeout = min(cmp.Or(w.timeout, deadline), deadline)
		}
	}
	container, known := pod.Containers[0], map[string]string{}
	for _, variable := range w.env() {
		known[variable.Name] = variable.Value
	}
	for i, variable := range container.Env {
		known[variable.Name] = expandLikeKubelet(variable.Value, known)
		container.Env[i].Value = known[variable.Name]
	}
	for _, words := range [][]string{container.Command, container.Args} {
		for i := range words {
			words[i] = expandLikeKubelet(words[i], known)
		}
	}
	if shared := pod.SecurityContext; shared != nil {
		own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
		own.RunAsUser, own.RunAsGroup = cmp.Or(own.RunAsUser, shared.RunAsUser), cmp.Or(own.RunAsGroup, shared.RunAsGroup)
		container.SecurityContext = own
	}
	// The cluster's default, which pulls only a floating tag afresh.
	if name := container.Image[strings.LastIndexByte(container.Image, '/')+1:]; !strings.Contains(name, ":") || strings.HasSuffix(name, ":latest") {
		container.ImagePullPolicy = cmp.Or(container.ImagePullPolicy, corev1.PullAlways)
	}
	return container, nil
}

var kubeletReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

func expandLikeKubelet(text string, known map[string]string) string {
	return kubeletReference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, set := known[match[2:len(match)-1]]; set {
			return value
		}
		return match
	})
}

func movedToCluster(w workload) (workload, error) {
	if mode := w.ExecutionMode.Local; mode != nil && len(mode.Mounts) > 0 {
		return w, w.Errorf("executionMode.local.mounts", "%s: a cluster cannot mount this machine's files, so --mode cluster cannot run this", w.name)
	}
	container := w.container.Value
	if len(validation.IsDNS1123Label(container.Name)) > 0 {
		container.Name = "" // Docker takes more names than Kubernetes does
	}
	var err error
	w.container, err = partial(escapedForKubelet(container))
	return w, err
}

func escapedForKubelet(container corev1.Container) corev1.Container {
	container = *container.DeepCopy()
	for i := range container.Env {
		container.Env[i].Value = strings.ReplaceAll(container.Env[i].Value, "$", "$$")
	}
	for _, words := range [][]string{container.Command, container.Args} {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "$", "$$")
		}
	}
	return container
}

func partial(container corev1.Container) (*config.Partial[corev1.Container], error) {
	text, err := json.Marshal(container)
	return &config.Partial[corev1.Container]{Value: container, JSON: text}, err
}
