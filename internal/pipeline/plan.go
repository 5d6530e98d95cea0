// Package pipeline turns a config into tasks and runs them. It is the one place that knows every stage.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/envfile"
	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/kube"
	"github.com/verify/verify/internal/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// Settings are the caller's choices.
type Settings struct {
	Target    kube.Target
	Namespace string
	// Env is the caller's variables. A later one wins.
	Env      []envfile.Var
	RunID    string
	Keep     k8sjob.Keep
	Patience time.Duration
	// Events records each test's start and outcome in the cluster.
	Events bool
}

// Plan is what a run will do. Making one creates nothing and needs no cluster.
type Plan struct {
	settings Settings
	// cluster is nil if the kubeconfig gives none, and noCluster then says why.
	cluster   *kube.Connection
	noCluster error
	namespace string
	units     []unit
	// Warnings name their test, if they have one.
	Warnings []string
}

// unit is one test, ready to run.
type unit struct {
	name  string
	needs []string
	job   *k8sjob.Plan
}

// New plans the named tests and those that they need, or all tests if none is named.
func New(pipeline *config.Pipeline, names []string, settings Settings) (*Plan, error) {
	tests, err := selectTests(pipeline, names)
	if err != nil {
		return nil, err
	}
	return plan(pipeline, tests, settings)
}

// Survey plans all that the config holds, which may be nothing, to be looked at rather than run.
func Survey(pipeline *config.Pipeline, settings Settings) (*Plan, error) {
	return plan(pipeline, pipeline.Tests, settings)
}

// Locate plans nothing. It only works out the cluster and the namespace.
func Locate(pipeline *config.Pipeline, settings Settings) (*Plan, error) {
	return plan(pipeline, nil, settings)
}

func plan(pipeline *config.Pipeline, tests []config.Test, settings Settings) (*Plan, error) {
	p, err := newPlanner(pipeline, settings)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		p.addTest(test)
	}
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return p.Plan, nil
}

// Cluster is the connection that the plan uses.
func (p *Plan) Cluster() (*kube.Connection, error) {
	if errors.Is(p.noCluster, kube.ErrNoCluster) {
		return nil, exit.With(exit.Trouble, p.noCluster)
	}
	return p.cluster, p.noCluster
}

// Namespace is that of the Jobs that name none. It is empty if nothing gives one.
func (p *Plan) Namespace() string { return p.namespace }

// Jobs lists the Jobs that the plan would create.
func (p *Plan) Jobs() []*batchv1.Job {
	var jobs []*batchv1.Job
	for _, u := range p.units {
		if u.job != nil {
			jobs = append(jobs, u.job.Job)
		}
	}
	return jobs
}

type planner struct {
	*Plan
	manifests config.Manifests
	problems  textfile.Problems
}

func newPlanner(pipeline *config.Pipeline, settings Settings) (*planner, error) {
	settings.Target.Context = cmp.Or(settings.Target.Context, pipeline.KubeContext)
	settings.RunID = cmp.Or(settings.RunID, k8sjob.NewID())
	if faults := validation.IsValidLabelValue(settings.RunID); len(faults) > 0 {
		return nil, fmt.Errorf("--run-id %q is not a valid label value: use up to 63 letters, digits and inner dashes, dots or underscores", settings.RunID)
	}
	plan := &Plan{settings: settings, namespace: cmp.Or(settings.Namespace, pipeline.Namespace), Warnings: pipeline.Warnings}
	if plan.cluster, plan.noCluster = settings.Target.Resolve(); plan.cluster != nil {
		plan.namespace = cmp.Or(plan.namespace, plan.cluster.Namespace)
	}
	if plan.namespace != "" && len(validation.IsDNS1123Label(plan.namespace)) > 0 {
		return nil, fmt.Errorf("%q is not a valid namespace name", plan.namespace)
	}
	return &planner{Plan: plan}, nil
}

func (p *planner) warn(name, text string) { p.Warnings = append(p.Warnings, name+": "+text) }

func (p *planner) addTest(test config.Test) {
	if test.ExecutionMode.KubernetesCluster == nil {
		p.problems.Add(test.Errorf("executionMode", "test %q must run on a cluster: set `executionMode: {kubernetesCluster: {}}`", test.Name))
		return
	}
	spec := k8sjob.Spec{Name: test.Name, Timeout: time.Duration(test.Timeout)}
	if test.Container != nil {
		spec.Container = test.Container.JSON
	}
	job, err := p.composeJob(spec, test.Source, test.Placement)
	p.problems.Add(err)
	p.units = append(p.units, unit{name: test.Name, needs: test.Needs, job: job})
}

// composeJob completes a spec that has its name, container and timeout.
func (p *planner) composeJob(spec k8sjob.Spec, source config.Source, placement config.Placement) (*k8sjob.Plan, error) {
	manifest, err := p.manifests.Of(source, placement)
	if err != nil {
		return nil, err
	}
	if manifest != nil {
		spec.Manifest = manifest.Job
		if len(manifest.Ignored) > 0 {
			p.warn(spec.Name, fmt.Sprintf("only the Job in %s is created, not %s", manifest.Path, strings.Join(manifest.Ignored, ", ")))
		}
	}
	if placement.Pod != nil {
		spec.Pod = placement.Pod.JSON
	}
	if cluster := placement.ExecutionMode.KubernetesCluster; cluster != nil {
		spec.Overrides, spec.OverrideType = cluster.Overrides, k8sjob.OverrideType(cluster.OverrideType)
	}
	for _, variable := range p.settings.Env {
		spec.Env = append(spec.Env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
	}
	spec.Sidecars, spec.Restricted, spec.NoMesh = placement.Sidecars, placement.PodSecurity == config.Restricted, placement.Mesh == config.MeshOff
	spec.Namespace, spec.Keep, spec.RunID, spec.Suffix = p.namespace, p.settings.Keep, p.settings.RunID, k8sjob.NewID()
	job, err := k8sjob.Compose(spec)
	if fault, ok := errors.AsType[*k8sjob.SpecError](err); ok {
		return nil, source.Errorf(keyOf(fault.Part), "%s: %v", spec.Name, err)
	} else if err != nil {
		return nil, err
	}
	if p.settings.Namespace != "" && job.Job.Namespace != p.settings.Namespace {
		p.warn(spec.Name, fmt.Sprintf("the Job names its own namespace, %s, so it does not run in %s", job.Job.Namespace, p.settings.Namespace))
	}
	for _, warning := range job.Warnings {
		p.warn(spec.Name, warning)
	}
	return job, nil
}

func keyOf(part k8sjob.Part) string {
	switch part {
	case k8sjob.PartManifest:
		return "executionMode.kubernetesCluster.jobManifestPath"
	case k8sjob.PartOverrides:
		return "executionMode.kubernetesCluster.overrides"
	default:
		return string(part)
	}
}
