package application

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

const (
	// volumeLag is how long a kubelet may take to bring a volume's files up to date: its sync period, and its cache's.
	volumeLag = 2 * time.Minute
	// clusterCA is in every pod's service account volume, and is no config of the application.
	clusterCA = "kube-root-ca.crt"
)

// delivery is how config reaches a container.
type delivery int

const (
	// asVariables and asSubPath are fixed when the container starts.
	asVariables delivery = iota
	asSubPath
	// asVolume is kept up to date, but nothing says whether the process reads it again.
	asVolume
)

// configUse is one way in which a container reads a ConfigMap or Secret.
type configUse struct {
	key owner.Key
	// keys is empty if it reads them all.
	keys     []string
	delivery delivery
}

func configUses(pod *corev1.Pod, spec corev1.Container) []configUse {
	var uses []configUse
	add := func(kind, name string, how delivery, keys ...string) {
		if name != clusterCA {
			uses = append(uses, configUse{owner.Key{Kind: kind, Namespace: pod.Namespace, Name: name}, keys, how})
		}
	}
	for _, source := range spec.EnvFrom {
		if from := source.ConfigMapRef; from != nil {
			add("ConfigMap", from.Name, asVariables)
		}
		if from := source.SecretRef; from != nil {
			add("Secret", from.Name, asVariables)
		}
	}
	for _, variable := range spec.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if from := variable.ValueFrom.ConfigMapKeyRef; from != nil {
			add("ConfigMap", from.Name, asVariables, from.Key)
		}
		if from := variable.ValueFrom.SecretKeyRef; from != nil {
			add("Secret", from.Name, asVariables, from.Key)
		}
	}
	for _, mount := range spec.VolumeMounts {
		if helper.IsOwn(mount.Name) {
			continue
		}
		how := asVolume
		if mount.SubPath != "" || mount.SubPathExpr != "" {
			how = asSubPath
		}
		for _, source := range volumeSources(pod, mount.Name) {
			if from := source.ConfigMap; from != nil {
				add("ConfigMap", from.Name, how, keysOf(from.Items)...)
			}
			if from := source.Secret; from != nil {
				add("Secret", from.Name, how, keysOf(from.Items)...)
			}
		}
	}
	return uses
}

// volumeSources gives the sources of any volume in the form that a projected one has.
func volumeSources(pod *corev1.Pod, name string) []corev1.VolumeProjection {
	at := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name })
	if at < 0 {
		return nil
	}
	switch volume := pod.Spec.Volumes[at]; {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case volume.ConfigMap != nil:
		from := corev1.ConfigMapProjection{LocalObjectReference: volume.ConfigMap.LocalObjectReference, Items: volume.ConfigMap.Items}
		return []corev1.VolumeProjection{{ConfigMap: &from}}
	case volume.Secret != nil:
		from := corev1.SecretProjection{Items: volume.Secret.Items}
		from.Name = volume.Secret.SecretName
		return []corev1.VolumeProjection{{Secret: &from}}
	}
	return nil
}

func keysOf(items []corev1.KeyToPath) []string {
	var keys []string
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}

// changesOf lists the writes of what a container reads of its config, the latest first. The object's creation is the last resort.
func changesOf(config manifest.Object, use configUse) []write {
	writes := writesOf(config.GetManagedFields(), dataPaths(use.keys...)...)
	if len(writes) == 0 {
		return []write{{time: config.GetCreationTimestamp().Time}}
	}
	return writes
}

// timing is what decides whether a container has seen a change of its config. The times are whole seconds.
type timing struct {
	podCreated, containerStarted time.Time
	configCreated, changed       time.Time
	delivery                     delivery
	// writtenAfterPod says that this run wrote the config later than the pod's workload, or did not write that at all.
	writtenAfterPod bool
}

func (t timing) hasSeenChange() bool {
	switch {
	case t.podCreated.After(t.changed):
		return true
	case t.podCreated.Equal(t.changed) && !t.writtenAfterPod:
		return true
	case t.changed.Equal(t.configCreated) && !t.containerStarted.Before(t.changed):
		// The pod had to wait for its config to exist.
		return true
	case t.delivery == asVariables:
		return t.containerStarted.After(t.changed)
	}
	return t.containerStarted.After(t.changed.Add(volumeLag))
}
