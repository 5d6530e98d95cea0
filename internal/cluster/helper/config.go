package helper

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

func (t Target) config(pod *corev1.PodSpec) wire.Config {
	config := wire.Config{Container: t.Container.Name, Version: t.Build.Version}
	if t.Build.Image == nil {
		return config
	}
	config.Mounts = t.shippedRoots()
	for _, mount := range t.Container.VolumeMounts {
		at := path.Join("/", mount.MountPath)
		config.Mounts = append(config.Mounts, at)
		if !mount.ReadOnly && isScratch(pod, mount.Name) {
			config.Scratch = append(config.Scratch, at)
		}
	}
	config.Roots = slices.DeleteFunc(slices.Clone(t.Build.Image.Roots), func(root string) bool { return isWithinAny(root, config.Mounts) })
	security := cmp.Or(t.Container.SecurityContext, &corev1.SecurityContext{})
	config.ReadOnly = ptr.Deref(security.ReadOnlyRootFilesystem, false)
	dropsRights := security.Capabilities != nil && len(security.Capabilities.Drop) > 0
	config.InVolume = len(config.Roots) > 0 && (config.ReadOnly || dropsRights || !t.runsAsRoot(pod))
	return config
}

func (t Target) shippedRoots() []string {
	var paths []string
	for _, place := range t.Shipped {
		paths = append(paths, place.Path)
	}
	return Outermost(paths)
}

// isScratch reports whether the volume is an emptyDir that is mounted just once, and so holds only what that container has put there.
func isScratch(pod *corev1.PodSpec, volume string) bool {
	mounts := 0
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, mount := range container.VolumeMounts {
			if mount.Name == volume {
				mounts++
			}
		}
	}
	return mounts == 1 && slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == volume && v.EmptyDir != nil })
}

func (t Target) runsAsRoot(pod *corev1.PodSpec) bool {
	own := cmp.Or(t.Container.SecurityContext, &corev1.SecurityContext{})
	shared := cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{})
	if id := cmp.Or(own.RunAsUser, shared.RunAsUser); id != nil {
		return *id == 0
	}
	user, _, _ := strings.Cut(t.Build.Startup.User, ":")
	return user == "" || user == "root" || user == "0"
}
