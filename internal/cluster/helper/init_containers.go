package helper

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// unpackScript also makes the places on which a test's files are mounted. Its arguments are pairs of a mode, or d, and a path.
const unpackScript = `set -e; umask 0
case "` + "`uname -m`" + `" in x86_64) arch=amd64;; *) arch=arm64;; esac
cat ` + piecesFolder + `/$arch-* | gunzip >` + wire.Program + `.new
chmod 755 ` + wire.Program + `.new; mv ` + wire.Program + `.new ` + wire.Program + `; mkdir -p ` + wire.Containers + `
while [ $# -gt 0 ]; do
  if [ "$1" = d ]; then mkdir -p "$2"; else mkdir -p "${2%/*}"; : >"$2"; chmod "$1" "$2"; fi; shift 2
done`

// unpacker has the target's security settings and resources, so that it is admitted wherever the target is.
func (i Installed) unpacker(pod *corev1.PodSpec, target Target) corev1.Container {
	security := withoutPrivileges(target.Container.SecurityContext)
	shared := cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{})
	if ptr.Deref(cmp.Or(security.RunAsNonRoot, shared.RunAsNonRoot), false) && cmp.Or(security.RunAsUser, shared.RunAsUser) == nil {
		security.RunAsUser = i.user
	}
	command := []string{"sh", "-c", unpackScript, "unpack"}
	for _, place := range target.Shipped {
		command = append(command, place.mode(), wire.Shipped+place.Path)
	}
	return corev1.Container{
		Name: volumeName, Image: i.image, ImagePullPolicy: corev1.PullIfNotPresent, Command: literal(command...),
		SecurityContext: security, Resources: withoutClaims(target.Container.Resources),
		VolumeMounts: []corev1.VolumeMount{homeMount(), {Name: piecesVolume, MountPath: piecesFolder, ReadOnly: true}},
	}
}

// mode lets anyone write a file, since the test may run as another user than the unpacker. Its mount is read-only.
func (p Place) mode() string {
	switch {
	case !p.IsFile:
		return "d"
	case p.IsExecutable:
		return "777"
	}
	return "666"
}

func withoutPrivileges(security *corev1.SecurityContext) *corev1.SecurityContext {
	own := cmp.Or(security.DeepCopy(), &corev1.SecurityContext{})
	own.Privileged = nil
	if own.Capabilities != nil {
		own.Capabilities.Add = nil
	}
	return own
}

func withoutClaims(resources corev1.ResourceRequirements) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: resources.Requests, Limits: resources.Limits}
}

// seeder sees the image as the container does, but for the helper's mounts over the roots.
func seeder(container corev1.Container, shipped []corev1.VolumeMount, config wire.Config, number int) corev1.Container {
	mounts := []corev1.VolumeMount{homeMount()}
	for _, own := range slices.Concat(container.VolumeMounts, shipped) {
		if isWithinAny(path.Clean(own.MountPath), config.Roots) && own.SubPathExpr == "" {
			mounts = append(mounts, own)
		}
	}
	return corev1.Container{
		Name: seedPrefix + strconv.Itoa(number), Image: container.Image, ImagePullPolicy: container.ImagePullPolicy,
		Command: commandFor(wire.Seed, config), WorkingDir: container.WorkingDir,
		SecurityContext: container.SecurityContext, Resources: withoutClaims(container.Resources), VolumeMounts: mounts,
	}
}
