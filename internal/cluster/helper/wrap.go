package helper

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// LoopLabel is on the application's pods that have the helper. Its value names their loop.
const LoopLabel = "verify/synced-by"

const (
	// volumeName is that of the emptyDir and of the init container that fills it. The other volumes' names begin with it.
	volumeName    = "verify-helper"
	piecesVolume  = volumeName + "-pieces"
	noticesVolume = volumeName + "-notices"
	seedPrefix    = "verify-seed-"
	piecesFolder  = "/.verify-pieces"
)

// Wrapping is what a pod needs for the helper to run some of its containers.
type Wrapping struct {
	Volumes        []corev1.Volume
	InitContainers []corev1.Container
	Containers     []Wrapped
}

// Wrapped is the new command of a container, and the mounts to add to it.
type Wrapped struct {
	Config  wire.Config
	Command []string
	Mounts  []corev1.VolumeMount
}

// Target is a container that the helper is to run.
type Target struct {
	Container corev1.Container
	Build     Build
	// Shipped are the places at which a test gets its `files`.
	Shipped []Place
}

// Place is a file or a folder.
type Place struct {
	Path                 string
	IsFile, IsExecutable bool
}

// Check says why the helper could not run the container just as the runtime would.
func (t Target) Check(pod *corev1.PodSpec) error {
	command := t.command()
	switch {
	case len(command)+len(t.Container.Args) == 0 || len(t.Container.Command) == 0 && t.Build.Startup == nil:
		return errors.New("its command is not known")
	case pod.HostPID || ptr.Deref(pod.ShareProcessNamespace, false):
		return errors.New("it shares its processes with others")
	case t.Container.Lifecycle != nil && t.Container.Lifecycle.PostStart != nil:
		return errors.New("it has a postStart hook")
	case len(command) > 0 && slices.Contains([]string{"init", "systemd"}, path.Base(command[0])):
		return fmt.Errorf("%s has to be its first process", command[0])
	case pod.OS != nil && pod.OS.Name != corev1.Linux || pod.NodeSelector[corev1.LabelOSStable] == string(corev1.Windows):
		return errors.New("it does not run on Linux")
	}
	return nil
}

// command is all that comes before the container's args.
func (t Target) command() []string {
	if len(t.Container.Command) > 0 || t.Build.Startup == nil {
		return t.Container.Command
	}
	words := slices.Clone(t.Build.Startup.Entrypoint)
	if len(t.Container.Args) == 0 {
		words = append(words, t.Build.Startup.Cmd...)
	}
	return literal(words...)
}

// literal keeps the kubelet from expanding $(NAME) and $$.
func literal(words ...string) []string {
	escaped := make([]string, len(words))
	for i, word := range words {
		escaped[i] = strings.ReplaceAll(word, "$", "$$")
	}
	return escaped
}

// Wrap takes wire.Serve or wire.Hold, and at least one target. It weakens no security setting.
func (i Installed) Wrap(pod *corev1.PodSpec, mode string, targets ...Target) Wrapping {
	wrapping := Wrapping{Volumes: i.volumes(), InitContainers: []corev1.Container{i.unpacker(pod, targets[0])}}
	for number, target := range targets {
		config := target.config(pod)
		wrapped := Wrapped{Config: config, Command: append(commandFor(mode, config), target.command()...)}
		wrapped.Mounts = []corev1.VolumeMount{homeMount(), {Name: noticesVolume, MountPath: wire.Notices, ReadOnly: true}}
		var shipped []corev1.VolumeMount
		for _, root := range target.shippedRoots() {
			shipped = append(shipped, mountOf(wire.Shipped+root, root, true))
		}
		if config.InVolume {
			wrapping.InitContainers = append(wrapping.InitContainers, seeder(target.Container, shipped, config, number))
			for _, root := range config.Roots {
				wrapped.Mounts = append(wrapped.Mounts, mountOf(config.Tree()+root, root, config.ReadOnly))
			}
		}
		wrapped.Mounts = append(wrapped.Mounts, shipped...)
		wrapping.Containers = append(wrapping.Containers, wrapped)
	}
	return wrapping
}

// ApplyTo changes a pod of the Go type.
func (w Wrapping) ApplyTo(pod *corev1.PodSpec) {
	pod.Volumes, pod.InitContainers = append(pod.Volumes, w.Volumes...), append(pod.InitContainers, w.InitContainers...)
	for _, wrapped := range w.Containers {
		at := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == wrapped.Config.Container })
		container := &pod.Containers[at]
		container.Command, container.VolumeMounts = wrapped.Command, append(container.VolumeMounts, wrapped.Mounts...)
	}
}

func commandFor(mode string, config wire.Config) []string {
	text, _ := json.Marshal(config) // it is plain data
	return literal(wire.Program, mode, string(text))
}

// ConfigOf finds that of a container which the helper runs.
func ConfigOf(container corev1.Container) (config wire.Config, isWrapped bool) {
	// A webhook may have put a program of its own in front.
	words := slices.Concat(container.Command, container.Args)
	at := slices.Index(words, wire.Program)
	if at < 0 || at+2 >= len(words) || words[at+1] != wire.Serve {
		return config, false
	}
	return config, json.Unmarshal([]byte(words[at+2]), &config) == nil
}

// IsOwn reports whether a volume or an init container of that name is one that Wrap adds.
func IsOwn(name string) bool {
	return strings.HasPrefix(name, volumeName) || strings.HasPrefix(name, seedPrefix)
}

func homeMount() corev1.VolumeMount {
	return corev1.VolumeMount{Name: volumeName, MountPath: wire.Home}
}

func mountOf(place, at string, isReadOnly bool) corev1.VolumeMount {
	return corev1.VolumeMount{Name: volumeName, SubPath: strings.TrimPrefix(place, wire.Home+"/"), MountPath: at, ReadOnly: isReadOnly}
}

func (i Installed) volumes() []corev1.Volume {
	pieces := &corev1.ProjectedVolumeSource{}
	for _, name := range i.pieces {
		piece := &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: name}}
		pieces.Sources = append(pieces.Sources, corev1.VolumeProjection{ConfigMap: piece})
	}
	notices := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: i.notices}}
	return []corev1.Volume{
		{Name: volumeName, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		{Name: piecesVolume, VolumeSource: corev1.VolumeSource{Projected: pieces}},
		{Name: noticesVolume, VolumeSource: corev1.VolumeSource{ConfigMap: notices}},
	}
}
