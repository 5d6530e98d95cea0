package plan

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
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/job"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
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

// ImageJob is one Job that runs the Command, or else the image's own. Its Name defaults to the image's.
type ImageJob struct {
	Name, Image string
	Command     []string
	Options     JobOptions
}

// ManifestJobs are the Jobs of a manifest, which run after its other objects have been created.
type ManifestJobs struct {
	Input   jobfile.Input
	Options JobOptions
}

func (j ImageJob) addTo(_ context.Context, p *planner) {
	repository, _, _ := image.Split(j.Image) // the pull reports a bad name
	name := cmp.Or(j.Name, path.Base(cmp.Or(repository, "job")))
	container, err := job.Literal(corev1.Container{Image: j.Image, Command: j.Command})
	p.problems.Add(err)
	p.addJob(jobfile.Job{Name: name, Manifest: &batchv1.Job{}}, container, j.Options)
}

func (j ManifestJobs) addTo(_ context.Context, p *planner) {
	p.companions = manifest.InApplyOrder(j.Input.Companions)
	p.problems.Add(p.plan.values.mover.Move(p.companions))
	for _, each := range j.Input.Jobs {
		// A name that no Job has stays, to be refused.
		isOfAnotherJob := func(container string) bool {
			anyHasIt := slices.ContainsFunc(j.Input.Jobs, func(other jobfile.Job) bool { return other.HasContainer(container) })
			return anyHasIt && !each.HasContainer(container)
		}
		own := j.Options
		own.Sidecars = slices.DeleteFunc(slices.Clone(own.Sidecars), isOfAnotherJob)
		p.addJob(each, nil, own)
	}
}

func (p *planner) addJob(from jobfile.Job, container *config.Partial[corev1.Container], options JobOptions) {
	placement, err := options.placement()
	if err != nil {
		p.problems.Add(err)
		return
	}
	written := config.Test{
		Name: from.Name, Needs: from.Needs, Container: container, Placement: placement, Retries: options.Retries, Outputs: options.Outputs,
	}
	t := &test{spec: executor.Test{Test: written, Manifest: &from}, written: written, templates: &template.Set{}}
	p.plan.tests = append(p.plan.tests, p.readTest(t))
}

func (o JobOptions) placement() (placement config.Placement, err error) {
	mode := &config.ClusterMode{OverrideType: o.OverrideType}
	placement = config.Placement{
		ExecutionMode: config.ExecutionMode{KubernetesCluster: mode}, PodSecurity: o.PodSecurity, Sidecars: o.Sidecars,
	}
	for _, folder := range o.Outputs {
		if !path.IsAbs(folder) || path.Clean(folder) == "/" {
			return placement, fmt.Errorf("--outputs %q must be an absolute path in the container, below /", folder)
		}
	}
	if o.Overrides != "" {
		if err := yamldoc.CheckLimits(&textfile.File{Name: "--overrides", Text: o.Overrides}); err != nil {
			return placement, err
		}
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

// addCompanionsNode adds none unless a manifest has other objects beside its Jobs.
func (p *planner) addCompanionsNode(gate []graph.ID) []graph.ID {
	companions := p.companions
	if len(companions) == 0 {
		return gate
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Create, Name: "companions"}, Needs: gate, Fingerprint: fingerprint(companions)}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		return createCompanions(ctx, task.Owner(), companions, task.Track)
	}))}
}

// createCompanions uses one that exists with the same content, as `helm test` leaves its own. track is told of each workload.
// It waits for workloads alone: a Service, say, may select the Jobs' own pods.
func createCompanions(ctx context.Context, creator owner.Owner, companions []manifest.Object, track func(objects.Ref)) error {
	var workloads []objects.Ref
	hasService := false
	for _, object := range companions {
		r, err := creator.CreateOrBorrow(ctx, object)
		if err != nil {
			return err
		}
		hasService = hasService || isService(r)
		if r.IsWorkload() {
			workloads = append(workloads, r)
			track(r)
		}
	}
	if err := ready.Wait(ctx, creator.Client, workloads, ready.Options{AsDeployed: true}); err != nil {
		return err
	}
	if hasService && len(workloads) > 0 {
		return ready.AwaitRoutes(ctx, creator.Client)
	}
	return nil
}
