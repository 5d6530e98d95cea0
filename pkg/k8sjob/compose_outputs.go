package k8sjob

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/podsecurity"
)

const (
	// DefaultHelperImage is what an empty Spec.HelperImage means.
	DefaultHelperImage = "busybox:1.35"
	// OutputsContainer names the container that outputs are copied through, and its volume.
	OutputsContainer = "verify-outputs"

	// The helper sees each output folder at its own path below helperTree.
	helperVolume = "/verify"
	helperTree   = helperVolume + "/root"
	helperDone   = helperVolume + "/done"
)

// helperScript outlives SIGTERM, so that a Job's deadline loses no outputs. After a day it lets the Job of a killed run end.
const helperScript = `trap '' TERM; i=0; while [ ! -e ` + helperDone + ` ] && [ $i -lt 86400 ]; do sleep 1; i=$$((i+1)); done`

// addOutputs adds the helper last, so that the test does not wait for its image.
func (c *composer) addOutputs() error {
	if len(c.Outputs) == 0 {
		return nil
	}
	if slices.Contains(containerNames(c.pod()), OutputsContainer) {
		return fmt.Errorf("the container name %s is needed for copying the outputs", OutputsContainer)
	}
	containers := c.decidingContainers()
	helper := corev1.Container{
		Name: OutputsContainer, Image: cmp.Or(c.HelperImage, DefaultHelperImage), Command: []string{"sh", "-c", helperScript},
		SecurityContext: c.helperSecurity(containers[0]), Resources: helperResources(containers[0].Resources),
		VolumeMounts: []corev1.VolumeMount{{Name: OutputsContainer, MountPath: helperVolume}},
	}
	for _, folder := range OutputFolders(c.Outputs) {
		for _, container := range containers {
			if err := c.mirrorMounts(&helper, container, folder); err != nil {
				return err
			}
			if mountAt(container, folder) == nil {
				container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: OutputsContainer, MountPath: folder, SubPath: "root" + folder})
			}
		}
	}
	c.pod().Containers = append(c.pod().Containers, helper)
	c.pod().Volumes = append(c.pod().Volumes, corev1.Volume{Name: OutputsContainer, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	return nil
}

// mirrorMounts shows the helper the volumes that the container has in a folder, but for Secrets.
func (c *composer) mirrorMounts(helper, container *corev1.Container, folder string) error {
	for _, own := range container.VolumeMounts {
		at := path.Clean(own.MountPath)
		secret := slices.ContainsFunc(c.pod().Volumes, func(v corev1.Volume) bool {
			return v.Name == own.Name && (v.Secret != nil || v.Projected != nil && v.Name != filesVolume)
		})
		switch {
		case !isWithin(at, folder) || secret || mountAt(helper, helperTree+at) != nil:
		case own.SubPathExpr != "":
			return fmt.Errorf("the volume at %s has a subPathExpr, and so cannot be copied out", at)
		default:
			helper.VolumeMounts = append(helper.VolumeMounts, corev1.VolumeMount{Name: own.Name, MountPath: helperTree + at, SubPath: own.SubPath, ReadOnly: own.ReadOnly})
		}
	}
	return nil
}

// OutputFolders cleans the paths, and leaves out those that another covers.
func OutputFolders(outputs []string) []string {
	folders := make([]string, len(outputs))
	for i, folder := range outputs {
		folders[i] = path.Clean(folder)
	}
	return outermost(folders)
}

// helperSecurity is the test's, less its privileges: the helper can then read its files, and is admitted where it is.
func (c *composer) helperSecurity(test *corev1.Container) *corev1.SecurityContext {
	own, shared := cmp.Or(test.SecurityContext.DeepCopy(), &corev1.SecurityContext{}), cmp.Or(c.pod().SecurityContext, &corev1.PodSecurityContext{})
	own.Privileged = nil
	if own.Capabilities != nil {
		own.Capabilities.Add = nil
	}
	if ptr.Deref(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), false) && cmp.Or(own.RunAsUser, shared.RunAsUser) == nil {
		own.RunAsUser = new(podsecurity.NonRootUser)
		c.filledUsers.ofHelper = true
	}
	return own
}

// helperResources names what the test names, which a quota may demand of every container.
func helperResources(test corev1.ResourceRequirements) corev1.ResourceRequirements {
	small := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
	}
	like := func(named corev1.ResourceList) corev1.ResourceList {
		own := corev1.ResourceList{}
		for name, quantity := range small {
			if _, set := named[name]; set {
				own[name] = quantity
			}
		}
		return own
	}
	return corev1.ResourceRequirements{Requests: like(test.Requests), Limits: like(test.Limits)}
}
