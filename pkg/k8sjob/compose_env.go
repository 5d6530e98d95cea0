package k8sjob

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// shardsLabel is shared by the pods of one test's shards.
const shardsLabel = "verify/shards"

// Shard is one of several copies of a test.
type Shard struct{ Index, Total int }

// Env tells the test which copy it is.
func (s Shard) Env() []corev1.EnvVar {
	if s.Total == 0 {
		return nil
	}
	return []corev1.EnvVar{{Name: "SHARD_INDEX", Value: strconv.Itoa(s.Index)}, {Name: "SHARD_TOTAL", Value: strconv.Itoa(s.Total)}}
}

func (c *composer) setEnv() {
	literal := slices.Clone(c.Env)
	for i, variable := range literal {
		// The kubelet would expand $(NAME) and halve $$.
		if strings.Contains(variable.Value, "$(") || strings.Contains(variable.Value, "$$") {
			literal[i].Value = strings.ReplaceAll(variable.Value, "$", "$$")
		}
	}
	for i := range c.pod().Containers {
		container := &c.pod().Containers[i]
		container.Env = mergeEnv(container.Env, literal)
	}
}

func (c *composer) addSecrets() {
	if len(c.Secrets) == 0 {
		return
	}
	c.secret = &corev1.Secret{ObjectMeta: c.companionMeta("env"), Immutable: new(true), Data: map[string][]byte{}}
	var references []corev1.EnvVar
	for _, name := range slices.Sorted(maps.Keys(c.Secrets)) {
		c.secret.Data[name] = []byte(c.Secrets[name])
		references = append(references, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: c.secret.Name}, Key: name},
		}})
	}
	for _, container := range c.decidingContainers() {
		container.Env = putFirst(container.Env, references)
	}
}

// addShard asks for the shards to be spread over the nodes, unless the pod has wishes of its own.
func (c *composer) addShard() {
	if c.Shard.Total == 0 {
		return
	}
	for _, container := range allContainers(c.pod()) {
		container.Env = putFirst(container.Env, c.Shard.Env())
	}
	test := fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.RunID+" "+c.Name)))
	metav1.SetMetaDataLabel(&c.job.Spec.Template.ObjectMeta, shardsLabel, test)
	if len(c.pod().TopologySpreadConstraints) == 0 {
		c.pod().TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{shardsLabel: test}},
		}}
	}
}

// putFirst lets the other variables refer to these, which replace any of the same name.
func putFirst(env, first []corev1.EnvVar) []corev1.EnvVar {
	return slices.Concat(first, slices.DeleteFunc(env, func(own corev1.EnvVar) bool {
		return slices.ContainsFunc(first, func(variable corev1.EnvVar) bool { return variable.Name == own.Name })
	}))
}

// mergeEnv replaces variables in place, since $(NAME) sees only those before it.
func mergeEnv(base, over []corev1.EnvVar) []corev1.EnvVar {
	merged := slices.Clone(base)
	for _, variable := range over {
		replaced := false
		for i := range merged {
			if merged[i].Name == variable.Name {
				merged[i], replaced = variable, true
			}
		}
		if !replaced {
			merged = append(merged, variable)
		}
	}
	return merged
}
