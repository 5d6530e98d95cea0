// Package engine turns a config into tasks and runs them. It is the one place that knows every stage.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// Plan is what a run will do. Making one creates nothing and needs no cluster.
type Plan struct {
	// ctx is for reading manifests while planning.
	ctx      context.Context
	config   *config.Pipeline
	settings Settings
	// cluster is nil if the kubeconfig gives none, and noCluster then says why.
	cluster     *kube.Connection
	noCluster   error
	namespace   string
	noNamespace error
	// images maps the names of supplied images to their references.
	images map[string]string

	registry  image.Settings
	artifacts []build.Artifact

	// used holds the names of the images that will run.
	used            map[string]bool
	toBuild         []build.Artifact
	buildsAreGoal   bool
	deploying       Deploying
	deployments     []deployment
	setup, teardown []config.Step
	// yields names the variables that the steps set, and stepUnits are the containers of their actions.
	yields    []string
	stepUnits []unit
	units     []unit
	selected  []config.Test
	// setupUses holds the images that the setup runs, and placeholder if it names one that is not known yet.
	setupUses map[string]bool
	session   *Session
	// digests stand for the inputs as they were when the session made this plan.
	digests map[watch.Input]string
	// companions are the objects beside the Jobs of `verify job`.
	companions []manifest.Object
	manifests  *config.Manifests
	// shipments holds each test's files, as they were when the plan was made.
	shipments *shipments
	// Warnings name their test, if they have one.
	Warnings []string
	made     []image.Built
}

// New makes a plan that has a cluster and a namespace, if the settings give them, and nothing to do yet.
func New(ctx context.Context, pipeline *config.Pipeline, settings Settings) (*Plan, error) {
	settings.Target.Context = cmp.Or(settings.Target.Context, pipeline.KubeContext)
	settings.RunID = cmp.Or(settings.RunID, k8sjob.NewID())
	if len(validation.IsValidLabelValue(settings.RunID)) > 0 {
		return nil, fmt.Errorf("--run-id %q is not a valid label value: use up to 63 letters, digits and inner dashes, dots or underscores", settings.RunID)
	}
	if settings.Ephemeral && settings.Namespace != "" {
		return nil, errors.New("--ephemeral-namespace and -n exclude each other")
	} else if settings.Ephemeral {
		settings.Namespace = "verify-" + k8sjob.NewID()
	}
	for _, resource := range settings.WaitFor {
		if kind, name, _ := strings.Cut(resource, "/"); kind == "" || name == "" {
			return nil, fmt.Errorf("--wait-for %q is not of the form KIND/NAME", resource)
		}
	}
	p := &Plan{
		ctx: ctx, config: pipeline, settings: settings, namespace: settings.Namespace, Warnings: pipeline.Warnings,
		images: map[string]string{}, artifacts: build.Artifacts(pipeline), used: map[string]bool{},
		manifests: &config.Manifests{}, shipments: &shipments{read: map[string][]k8sjob.Shipment{}},
	}
	if p.namespace == "" {
		// Its template may need a variable that a run without a cluster can do without.
		p.namespace, p.noNamespace = pipeline.Namespace()
	}
	if p.cluster, p.noCluster = settings.Target.Resolve(); p.cluster != nil {
		p.namespace = cmp.Or(p.namespace, p.cluster.Namespace)
	}
	if p.namespace != "" && len(validation.IsDNS1123Label(p.namespace)) > 0 {
		return nil, fmt.Errorf("%q is not a valid namespace name", p.namespace)
	}
	return p, p.supplyImages()
}

// contextName is empty if there is no cluster.
func (p *Plan) contextName() string {
	if p.cluster != nil {
		return p.cluster.Context
	}
	return p.settings.Target.Context
}

func (p *Plan) supplyImages() (err error) {
	if len(p.settings.Images)+len(p.artifacts) == 0 {
		return nil
	}
	if p.registry, err = image.ReadSettings(p.settings.GlobalConfig, p.contextName()); err != nil {
		return err
	}
	if p.settings.DefaultRepo != nil {
		p.registry.DefaultRepo = *p.settings.DefaultRepo
	}
	for _, built := range p.settings.Images {
		if p.images[built.Name], err = p.registry.Relocate(built.Tag); err != nil {
			return err
		}
	}
	return nil
}

// Cluster is the connection that the plan uses.
func (p *Plan) Cluster() (*kube.Connection, error) {
	if errors.Is(p.noCluster, kube.ErrNoCluster) {
		return nil, exit.With(exit.Trouble, p.noCluster)
	}
	return p.cluster, cmp.Or(p.noCluster, p.noNamespace)
}

// Namespace is that of the Jobs that name none. It is empty if nothing gives one.
func (p *Plan) Namespace() string { return p.namespace }

// RunID is the id in the run's labels.
func (p *Plan) RunID() string { return p.settings.RunID }

// Jobs lists the Jobs that the plan would create.
func (p *Plan) Jobs() []*k8sjob.Plan {
	var jobs []*k8sjob.Plan
	for _, u := range slices.Concat(p.units, p.stepUnits) {
		if u.job != nil {
			jobs = append(jobs, u.job)
		}
	}
	return jobs
}
