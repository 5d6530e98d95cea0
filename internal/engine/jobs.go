package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// JobOptions are to Jobs without a config what a test's keys are to its Job.
type JobOptions struct {
	// Overrides is JSON or YAML.
	Overrides      string
	OverrideType   config.OverrideType
	ServiceAccount string
	PodSecurity    config.PodSecurity
	Sidecars       []string
	Outputs        []string
	Retries        int
}

// AddImage plans one Job that runs the command, or else the image's own. Its name defaults to the image's.
func (p *Plan) AddImage(name, reference string, command []string, options JobOptions) error {
	repository, _, _ := image.Split(reference) // the pull reports a bad name
	name = cmp.Or(name, path.Base(cmp.Or(repository, "job")))
	container, err := partial(escapedForKubelet(corev1.Container{Image: reference, Command: command}))
	if err != nil {
		return err
	}
	return p.addJob(jobfile.Job{Name: name, Manifest: &batchv1.Job{}}, container, options)
}

// AddJobs plans the Jobs of a manifest, after its other objects.
func (p *Plan) AddJobs(input jobfile.Input, options JobOptions) error {
	p.companions = manifest.InApplyOrder(input.Companions)
	var problems textfile.Problems
	for _, job := range input.Jobs {
		// A name that no Job has stays, to be refused.
		own := options
		own.Sidecars = slices.DeleteFunc(slices.Clone(options.Sidecars), func(name string) bool {
			return !job.HasContainer(name) && slices.ContainsFunc(input.Jobs, func(other jobfile.Job) bool { return other.HasContainer(name) })
		})
		problems.Add(p.addJob(job, nil, own))
	}
	return problems.Err()
}

func (p *Plan) addJob(job jobfile.Job, container *config.Partial[corev1.Container], options JobOptions) (err error) {
	w := workload{name: job.Name, manifest: &job, container: container, cargo: cargo{outputs: options.Outputs}}
	if w.Placement, err = options.placement(); err != nil {
		return err
	}
	u, err := p.newComposer().workload(w)
	u.needs, u.retries, u.hasOutputs = job.Needs, options.Retries, len(options.Outputs) > 0
	if job.Pos.File != nil {
		u.origin = result.Origin{File: job.Pos.File.Name, Line: job.Pos.Line}
	}
	u.recompose = func(later *composer) (unit, error) {
		again, err := later.workload(w)
		again.hasOutputs = u.hasOutputs
		return again, err
	}
	p.units = append(p.units, u)
	return err
}

func (o JobOptions) placement() (placement config.Placement, err error) {
	mode := &config.ClusterMode{OverrideType: o.OverrideType}
	placement = config.Placement{ExecutionMode: config.ExecutionMode{KubernetesCluster: mode}, PodSecurity: o.PodSecurity, Sidecars: o.Sidecars}
	for _, folder := range o.Outputs {
		if !path.IsAbs(folder) || path.Clean(folder) == "/" {
			return placement, fmt.Errorf("--outputs %q must be an absolute path in the container, below /", folder)
		}
	}
	if o.Overrides != "" {
		if mode.Overrides, err = yaml.YAMLToJSONStrict([]byte(o.Overrides)); err != nil {
			return placement, fmt.Errorf("--overrides is neither JSON nor YAML: %w", err)
		}
	}
	if o.ServiceAccount != "" {
		placement.Pod = &config.Partial[corev1.PodSpec]{}
		placement.Pod.JSON, err = json.Marshal(map[string]string{"serviceAccountName": o.ServiceAccount})
	}
	return placement, err
}

// createCompanions waits for workloads alone: a Service, say, may select the Jobs' own pods.
func (x *execution) createCompanions(ctx context.Context, scope *runner.Scope) error {
	var workloads []objects.Ref
	hasService := false
	owner := x.owner(scope)
	for _, object := range x.companions {
		r, err := owner.CreateOrBorrow(ctx, object)
		if err != nil {
			return err
		}
		hasService = hasService || isService(r)
		if r.IsWorkload() {
			workloads = append(workloads, r)
			x.track(r)
		}
	}
	if err := ready.Wait(ctx, owner.Client, workloads, ready.Options{}); err != nil || !hasService || len(workloads) == 0 {
		return err
	}
	return ready.AwaitRoutes(ctx)
}
