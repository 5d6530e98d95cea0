package engine

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/executor/host"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// unit is a test, or a container of an action, ready to run. One of job, container and command is set.
type unit struct {
	name            string
	origin          result.Origin
	needs           []string
	shards, retries int
	hasOutputs      bool
	// recompose makes the unit again, for an attempt and from what is known by then.
	recompose func(*composer) (unit, error)

	job       *k8sjob.Plan
	container *daemon.Spec
	command   *host.Spec
}

// composer turns tests and actions into units.
type composer struct {
	*Plan
	// vars fill the templates.
	vars   map[string]string
	images map[string]string
	// env is given to every test.
	env        []envfile.Var
	warn       func(name, text string)
	shard      int
	outputsDir string
}

// workload is what tests and the containers of actions have in common.
type workload struct {
	config.Source
	config.Placement
	name      string
	container *config.Partial[corev1.Container]
	// eachContainer is config.Test's ContainerIsShared.
	eachContainer bool
	timeout       time.Duration
	// action is nil for a test.
	action *config.Action
	// containerKey is where the container is written.
	containerKey string
	// manifest, if set, takes the place of a jobManifestPath.
	manifest *jobfile.Job
	cargo
}

// Errorf points into the manifest, if there is no config.
func (w workload) Errorf(key, format string, args ...any) error {
	if w.manifest != nil {
		return w.manifest.Pos.Errorf(format, args...)
	}
	return w.Source.Errorf(key, format, args...)
}

func originOf(source config.Source) (origin result.Origin) {
	origin.File, origin.Line = source.Position("name")
	return origin
}

func (c *composer) test(test config.Test) (unit, error) {
	test, err := test.Expand(c.vars)
	if err != nil {
		return unit{}, err
	}
	cargo, cargoErr := c.cargoOf(test)
	var u unit
	if test.Host != nil {
		u, err = c.hostCommand(test, cargo)
	} else {
		u, err = c.workload(workload{
			Source: test.Source, Placement: test.Placement, name: test.Name, container: test.Container, timeout: time.Duration(test.Timeout),
			containerKey: "container", eachContainer: test.ContainerIsShared, cargo: cargo,
		})
	}
	u.origin, u.needs, u.shards, u.retries, u.hasOutputs = originOf(test.Source), test.Needs, test.Shards, test.Retries, len(test.Outputs) > 0
	u.recompose = func(later *composer) (unit, error) { return later.test(test) }
	return u, textfile.Join(cargoErr, err)
}

// action gives each container the action's timeout, since they all start at once.
func (c *composer) action(action config.Action) ([]unit, error) {
	action, err := action.Expand(c.vars)
	if err != nil {
		return nil, err
	}
	var (
		units    []unit
		problems textfile.Problems
	)
	for i, container := range action.Containers {
		u, err := c.workload(workload{
			Source: action.Source, Placement: action.Placement, name: container.Value.Name, container: &container, timeout: time.Duration(action.Timeout),
			action: &action, containerKey: fmt.Sprint("containers.", i),
		})
		problems.Add(err)
		u.origin = originOf(action.Source)
		u.recompose = func(later *composer) (unit, error) {
			again, err := later.action(action)
			if err != nil {
				return unit{}, err
			}
			return again[i], nil
		}
		units = append(units, u)
	}
	return units, problems.Err()
}

func (c *composer) workload(w workload) (u unit, err error) {
	u = unit{name: w.name}
	if c.settings.placeOf(w.Placement) == InDocker {
		u.container, err = c.dockerContainer(w)
		return u, err
	}
	if w.ExecutionMode.KubernetesCluster == nil {
		if w, err = movedToCluster(w); err != nil {
			return u, err
		}
	}
	u.job, err = c.job(w)
	return u, cmp.Or(err, c.noNamespace)
}

func hostDir(test config.Test) string {
	if test.Host.Dir == "" {
		return test.Beside("host.command", ".")
	}
	return test.Beside("host.dir", test.Host.Dir)
}

func (c *composer) hostCommand(test config.Test, cargo cargo) (unit, error) {
	spec := &host.Spec{Label: test.Name, Args: test.Host.Command, Dir: hostDir(test), Timeout: time.Duration(test.Timeout)}
	if info, err := os.Stat(spec.Dir); err != nil || !info.IsDir() {
		return unit{}, test.Errorf("host.dir", "there is no folder %s", spec.Dir)
	}
	for _, variable := range test.Host.Env {
		spec.Env = append(spec.Env, variable.Name+"="+variable.Value)
	}
	for _, variable := range slices.Concat(c.callersEnv(), cargo.env()) {
		spec.Env = append(spec.Env, variable.Name+"="+variable.Value)
	}
	return unit{name: test.Name, command: spec}, nil
}

func (c *composer) callersEnv() []corev1.EnvVar {
	env := make([]corev1.EnvVar, len(c.env))
	for i, variable := range c.env {
		env[i] = corev1.EnvVar{Name: variable.Name, Value: variable.Value}
	}
	return env
}
