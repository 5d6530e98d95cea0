package k8sjob

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MaxFileSize is what one ConfigMap can hold.
const MaxFileSize = 1 << 20

const filesVolume = "verify-files"

// Shipment is a file or folder to put into a container.
type Shipment struct {
	// Target is an absolute, clean path.
	Target string
	Files  []File
}

// File is one file of a Shipment.
type File struct {
	// Path starts from the Target. It is "." if the Target is this file.
	Path       string
	Data       []byte
	Executable bool
}

// Mode is the file's permissions in the container.
func (f File) Mode() int32 {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

func isWithin(inner, outer string) bool { return inner == outer || strings.HasPrefix(inner, outer+"/") }

// outermost leaves out the paths that lie within another.
func outermost(paths []string) []string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	return slices.DeleteFunc(slices.Clone(paths), func(inner string) bool {
		return slices.ContainsFunc(paths, func(outer string) bool { return inner != outer && isWithin(inner, outer) })
	})
}

// addFiles mounts parts of one volume, since the whole would show the kubelet's own links.
func (c *composer) addFiles() error {
	if len(c.Files) == 0 {
		return nil
	}
	var targets []string
	for _, shipment := range c.Files {
		targets = append(targets, shipment.Target)
	}
	for _, target := range outermost(targets) {
		for _, container := range c.decidingContainers() {
			if mountAt(container, target) != nil {
				return fmt.Errorf("container %q already has a volume at %s", container.Name, target)
			}
			container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: filesVolume, MountPath: target, SubPath: "root" + target, ReadOnly: true})
		}
	}
	sources, err := c.packFiles(c.withMountPoints(FileTree(c.Files), targets))
	c.pod().Volumes = append(c.pod().Volumes, corev1.Volume{Name: filesVolume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}})
	return err
}

// FileTree maps absolute paths to files. Where targets nest, the inner one hides what the outer has there.
func FileTree(shipments []Shipment) map[string]File {
	tree := map[string]File{}
	for _, shipment := range slices.SortedFunc(slices.Values(shipments), func(a, b Shipment) int { return cmp.Compare(a.Target, b.Target) }) {
		maps.DeleteFunc(tree, func(name string, _ File) bool {
			return isWithin(name, shipment.Target) || isWithin(shipment.Target, name)
		})
		for _, file := range shipment.Files {
			tree[path.Join(shipment.Target, file.Path)] = file
		}
	}
	return tree
}

// withMountPoints adds the folders of outputs, which could not be made inside a read-only one later.
func (c *composer) withMountPoints(tree map[string]File, targets []string) map[string]File {
	for _, folder := range c.Outputs {
		folder = path.Clean(folder)
		if slices.ContainsFunc(targets, func(target string) bool { return isWithin(folder, target) }) {
			maps.DeleteFunc(tree, func(name string, _ File) bool { return isWithin(name, folder) })
			tree[folder+"/.keep"] = File{}
		}
	}
	return tree
}

// packFiles spreads the files over as many ConfigMaps as they need.
func (c *composer) packFiles(tree map[string]File) (sources []corev1.VolumeProjection, err error) {
	room := -1
	for i, name := range slices.Sorted(maps.Keys(tree)) {
		file := tree[name]
		if len(file.Data) > MaxFileSize {
			return nil, fmt.Errorf("%s is larger than 1 MiB", name)
		}
		if len(file.Data) > room {
			store := &corev1.ConfigMap{ObjectMeta: c.companionMeta(fmt.Sprint("files-", len(sources))), Immutable: new(true), BinaryData: map[string][]byte{}}
			c.configMaps, room = append(c.configMaps, store), MaxFileSize
			sources = append(sources, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: store.Name}}})
		}
		key, source := fmt.Sprint(i), sources[len(sources)-1].ConfigMap
		c.configMaps[len(sources)-1].BinaryData[key], room = file.Data, room-len(file.Data)
		source.Items = append(source.Items, corev1.KeyToPath{Key: key, Path: "root" + name, Mode: new(file.Mode())})
	}
	return sources, nil
}

func mountAt(container *corev1.Container, target string) *corev1.VolumeMount {
	for i, mount := range container.VolumeMounts {
		if path.Clean(mount.MountPath) == target {
			return &container.VolumeMounts[i]
		}
	}
	return nil
}

func (c *composer) companionMeta(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: c.job.Name + "-" + suffix, Namespace: c.job.Namespace, Labels: map[string]string{ManagedByLabel: ManagedBy, RunIDLabel: c.RunID}}
}
