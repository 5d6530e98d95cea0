// Package docker runs a test as a container in the local Docker engine.
package docker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the containers whose place is Docker.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.InDocker }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.ContainerPlace() == executor.InDocker }

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	c, err := compose(test)
	if err != nil {
		return executor.Requirements{}, err
	}
	inputs := test.ManifestInputs()
	for _, mount := range c.Mounts {
		inputs = append(inputs, test.GuessInputs(mount.Source)...)
	}
	requires := executor.Requirements{
		Images: []string{c.Container.Image}, Inputs: inputs, Docker: true, TakesArgs: true, LogSources: []string{test.Name}, Warnings: c.warnings,
	}
	for _, service := range c.Services {
		requires.Images, requires.LogSources = append(requires.Images, service.Image), append(requires.LogSources, service.Name)
	}
	return requires, nil
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	c, err := compose(test)
	if err != nil {
		return result.Verdict{}, err
	}
	if attempt.Shell != nil {
		return runWithShell(ctx, c.Spec, attempt), nil
	}
	return attempt.Docker.Run(ctx, c.Spec, attempt.Scope, attempt.Sink), nil
}

// composition is a container that is being put together.
type composition struct {
	daemon.Spec
	warnings []string
}

func compose(test executor.Test) (*composition, error) {
	c := &composition{Spec: daemon.Spec{
		Test: test.Name, Label: test.Name, Timeout: time.Duration(test.Timeout), Keep: test.Settings.Keep,
		HelperImage: test.Settings.HelperImage,
		Files:       test.Shipments, Outputs: test.Outputs, OutputsDir: test.OutputsDir, OutputsLimit: test.Settings.OutputsLimit,
	}}
	setContainer := c.takeAsWritten
	if test.IsWrittenForCluster() {
		setContainer = c.takeFromJob
	}
	if err := setContainer(test); err != nil {
		return nil, err
	}
	ignored, err := daemon.Check(c.Container)
	if err != nil {
		return nil, test.Errorf(test.ContainerKey, "%s: %v", test.Name, err)
	}
	if len(ignored) > 0 {
		c.warnings = append(c.warnings, "in Docker, the container's "+strings.Join(ignored, ", ")+" has no effect")
	}
	c.Container.Env = withEnv(c.Container.Env, test.ShardAndSecretEnv())

	security := c.Container.SecurityContext
	isReadOnly := security != nil && ptr.Deref(security.ReadOnlyRootFilesystem, false)
	if isReadOnly && len(test.Shipments)+len(test.Outputs) > 0 {
		security.ReadOnlyRootFilesystem = nil
		c.warnings = append(c.warnings, "in Docker, readOnlyRootFilesystem has no effect together with files or outputs")
	}
	return c, cmp.Or(c.addServices(test), c.addMounts(test))
}

func (c *composition) takeAsWritten(test executor.Test) error {
	if len(test.Sidecars) > 0 {
		return test.Errorf("sidecars", "%s: sidecars need `executionMode: {kubernetesCluster: {}}`", test.Name)
	}
	if test.Pod != nil {
		c.warnings = append(c.warnings, "in Docker, `pod` has no effect")
	}
	container := *test.Container.Value.DeepCopy()
	container.Name = cmp.Or(container.Name, test.Name)
	container.Image = cmp.Or(image.Lookup(test.Images, container.Image), container.Image)
	container.Env = withEnv(container.Env, test.Env)
	added, isRead := shell.ArgsFor(slices.Concat(container.Command, container.Args), test.Args)
	if !isRead {
		c.warnings = append(c.warnings, shell.UnreadArgs)
	}
	container.Args = append(container.Args, added...)

	isBuilt := slices.Contains(slices.Collect(maps.Values(test.Images)), container.Image)
	local := test.ExecutionMode.Local
	prefersLocal := local != nil && local.UseLocalImages
	if container.ImagePullPolicy == "" && !isBuilt && !prefersLocal {
		container.ImagePullPolicy = corev1.PullAlways
	}
	c.Container = container
	return nil
}

func withEnv(env, over []corev1.EnvVar) []corev1.EnvVar {
	for _, variable := range over {
		env = slices.DeleteFunc(env, func(own corev1.EnvVar) bool { return own.Name == variable.Name })
		env = append(env, variable)
	}
	return env
}

func (c *composition) addMounts(test executor.Test) error {
	if test.ExecutionMode.Local == nil {
		return nil
	}
	for i, mount := range test.ExecutionMode.Local.Mounts {
		key := fmt.Sprint("executionMode.local.mounts.", i)
		source, err := filepath.Abs(test.Beside(key, mount.Source))
		if err == nil {
			_, err = os.Stat(source)
		}
		if err != nil || mount.Source == "" {
			return test.Errorf(key, "there is nothing to mount at %q", mount.Source)
		}
		if !path.IsAbs(mount.Target) {
			return test.Errorf(key, "the mount's target must be an absolute path, not %q", mount.Target)
		}
		c.Mounts = append(c.Mounts, daemon.Mount{Source: source, Target: mount.Target, ReadOnly: mount.ReadOnly})
	}
	for _, shipment := range test.Shipments {
		for _, file := range shipment.Files {
			if target := path.Join(shipment.Target, file.Path); c.IsMounted(target) {
				return test.Errorf("files", "%s: %s lies in a mount, and so would be written to this machine", test.Name, target)
			}
		}
	}
	return nil
}
