package docker

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/job"
	"github.com/verify/verify/pkg/k8sjob"
)

// takeFromJob is for --mode local. It takes the one container of the Job that the test would be, and treats it as a kubelet would.
func (c *composition) takeFromJob(test executor.Test) error {
	// Docker has its own ways to provide these.
	bare := test
	bare.Shard, bare.Secrets, bare.Shipments, bare.Outputs = k8sjob.Shard{}, nil, nil, nil
	bare.Services = nil
	plan, err := job.ComposeAsWritten(bare)
	if err != nil {
		return err
	}
	c.warnings = plan.Warnings

	spec := plan.Job.Spec
	pod := spec.Template.Spec
	hasSeveralPods := ptr.Deref(spec.Completions, 1) > 1 || ptr.Deref(spec.Parallelism, 1) > 1
	if hasSeveralPods || len(pod.Containers)+len(pod.InitContainers) > 1 {
		return test.Errorf("executionMode", "%s: --mode local runs one container, and this Job has several containers or pods", test.Name)
	}
	for _, seconds := range []*int64{spec.ActiveDeadlineSeconds, pod.ActiveDeadlineSeconds} {
		deadline := time.Duration(ptr.Deref(seconds, 0)) * time.Second
		if deadline > 0 && (c.Timeout == 0 || deadline < c.Timeout) {
			c.Timeout = deadline
		}
	}

	container := pod.Containers[0]
	expandReferences(&container, test.ShardAndSecretEnv())
	if shared := pod.SecurityContext; shared != nil {
		own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
		own.RunAsUser = cmp.Or(own.RunAsUser, shared.RunAsUser)
		own.RunAsGroup = cmp.Or(own.RunAsGroup, shared.RunAsGroup)
		container.SecurityContext = own
	}
	if hasFloatingTag(container.Image) {
		container.ImagePullPolicy = cmp.Or(container.ImagePullPolicy, corev1.PullAlways)
	}
	c.Container = container
	return nil
}

// hasFloatingTag reports whether a cluster would by default pull the image afresh.
func hasFloatingTag(image string) bool {
	name := image[strings.LastIndexByte(image, '/')+1:]
	return !strings.Contains(name, ":") || strings.HasSuffix(name, ":latest")
}

var kubeletReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expandReferences replaces $(NAME) and $$, which a kubelet does and Docker does not. earlier are variables that come before its own.
func expandReferences(container *corev1.Container, earlier []corev1.EnvVar) {
	known := map[string]string{}
	for _, variable := range earlier {
		known[variable.Name] = variable.Value
	}
	expand := func(text string) string {
		return kubeletReference.ReplaceAllStringFunc(text, func(match string) string {
			if match == "$$" {
				return "$"
			}
			if value, isSet := known[match[2:len(match)-1]]; isSet {
				return value
			}
			return match
		})
	}
	for i, variable := range container.Env {
		known[variable.Name] = expand(variable.Value)
		container.Env[i].Value = known[variable.Name]
	}
	for _, words := range [][]string{container.Command, container.Args} {
		for i, word := range words {
			words[i] = expand(word)
		}
	}
}
