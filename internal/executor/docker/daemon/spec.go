package daemon

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/pkg/k8sjob"
)

// Spec is a container to judge.
type Spec struct {
	// Test is the test's name, and Label the source of its lines.
	Test, Label string
	// Container is taken literally: nothing expands $(NAME). Any pull policy but Always prefers an image that the engine has.
	Container corev1.Container
	Mounts    []Mount
	// Services start in this order, before it. Each has a ReadinessProbe, which a container of HelperImage may have to make.
	Services    []corev1.Container
	HelperImage string
	// Timeout includes the pull. Zero means none.
	Timeout time.Duration
	Keep    k8sjob.Keep
	// These are as in k8sjob.Spec.
	Files        []k8sjob.Shipment
	Outputs      []string
	OutputsDir   string
	OutputsLimit int64

	// CommandFor, if set, gives the container's whole command line from its image's entrypoint and default arguments.
	CommandFor func(entrypoint, cmd []string) []string
	// OnCreated, if set, is told the container's id before that starts.
	OnCreated func(id string)
	// RemovesItself has the engine remove the container once it exits, even if this process has been killed.
	RemovesItself bool

	// hosts has NAME:ADDRESS for each service that it can reach.
	hosts []string
	// isUnlisted keeps its name from the network's other containers.
	isUnlisted bool
}

// Mount has an absolute Source.
type Mount struct {
	Source, Target string
	ReadOnly       bool
}

// Check refuses the fields of a container that Docker cannot provide, and lists those that it will do without.
func Check(c corev1.Container) (ignored []string, err error) {
	if c.Image == "" {
		return nil, fmt.Errorf("container %q has no image", c.Name)
	}
	if len(c.EnvFrom) > 0 || len(c.VolumeMounts) > 0 || len(c.VolumeDevices) > 0 {
		return nil, fmt.Errorf("container %q uses envFrom or volumes, which exist only in a cluster; in Docker, use --env-file and `mounts`", c.Name)
	}
	for _, variable := range c.Env {
		if variable.ValueFrom != nil {
			return nil, fmt.Errorf("env %s uses valueFrom, which exists only in a cluster; in Docker, pass it with --env", variable.Name)
		}
	}
	if s := c.SecurityContext; s != nil && s.RunAsUser == nil && (s.RunAsGroup != nil || ptr.Deref(s.RunAsNonRoot, false)) {
		ignored = append(ignored, "runAsNonRoot or runAsGroup without runAsUser")
	}
	c.Name, c.Image, c.Command, c.Args, c.Env, c.WorkingDir, c.ImagePullPolicy = "", "", nil, nil, nil, "", ""
	c.Resources, c.SecurityContext = corev1.ResourceRequirements{}, nil
	for field, value := range reflect.ValueOf(c).Fields() {
		if !value.IsZero() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			ignored = append(ignored, name)
		}
	}
	return ignored, nil
}

// config passes on nothing of this machine: the engine adds the image's own env.
func (s Spec) config() (*container.Config, *container.HostConfig) {
	c := s.Container
	config := &container.Config{Image: c.Image, WorkingDir: c.WorkingDir, AttachStdout: true, AttachStderr: true}
	// An empty list, unlike none, would clear the image's.
	if len(c.Command) > 0 {
		config.Entrypoint = c.Command
	}
	if len(c.Args) > 0 {
		config.Cmd = c.Args
	}
	for _, variable := range c.Env {
		config.Env = append(config.Env, variable.Name+"="+variable.Value)
	}
	memory := c.Resources.Limits.Memory().Value()
	host := &container.HostConfig{Resources: container.Resources{Memory: memory, MemorySwap: memory, NanoCPUs: c.Resources.Limits.Cpu().MilliValue() * 1e6}}
	host.ExtraHosts, host.AutoRemove = s.hosts, s.RemovesItself
	for _, m := range s.Mounts {
		host.Mounts = append(host.Mounts, mount.Mount{Type: mount.TypeBind, Source: m.Source, Target: m.Target, ReadOnly: m.ReadOnly})
	}
	host.Mounts = append(host.Mounts, s.emptyVolumes()...)
	if c.SecurityContext != nil {
		secure(*c.SecurityContext, config, host)
	}
	return config, host
}

func secure(security corev1.SecurityContext, config *container.Config, host *container.HostConfig) {
	if security.RunAsUser != nil {
		config.User = fmt.Sprint(*security.RunAsUser)
		if security.RunAsGroup != nil {
			config.User += fmt.Sprint(":", *security.RunAsGroup)
		}
	}
	host.Privileged, host.ReadonlyRootfs = ptr.Deref(security.Privileged, false), ptr.Deref(security.ReadOnlyRootFilesystem, false)
	if !ptr.Deref(security.AllowPrivilegeEscalation, true) {
		host.SecurityOpt = []string{"no-new-privileges"}
	}
	capabilities := ptr.Deref(security.Capabilities, corev1.Capabilities{})
	for _, capability := range capabilities.Add {
		host.CapAdd = append(host.CapAdd, string(capability))
	}
	for _, capability := range capabilities.Drop {
		host.CapDrop = append(host.CapDrop, string(capability))
	}
}
