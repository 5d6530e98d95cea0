// Package pipeline turns a config into tasks and runs them. It is the one place that knows every stage.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/build"
	"github.com/verify/verify/internal/envfile"
	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/image"
	"github.com/verify/verify/internal/kube"
	"github.com/verify/verify/internal/manifest"
	"github.com/verify/verify/internal/textfile"
	"github.com/verify/verify/internal/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// Settings are the caller's choices.
type Settings struct {
	Target    kube.Target
	Namespace string
	// Mode, if set, is where every container runs.
	Mode Place
	// Env is given to every test. A later variable wins.
	Env []envfile.Var
	// Environ is the caller's environment, which only templates and host commands see.
	Environ  map[string]string
	RunID    string
	Keep     k8sjob.Keep
	Patience time.Duration
	// Events records each test's start and outcome in the cluster.
	Events        bool
	DockerNetwork string

	Selection Selection
	Suite     Suite
	// HelperImage and OutputsLimit are as in k8sjob.Spec.
	HelperImage  string
	OutputsLimit int64
	// Looking says that the plan will not be run, and so can do without the values of secrets.
	Looking bool

	// Images are built already. A later one wins.
	Images []image.Built
	// DefaultRepo, unless nil, replaces that of the Skaffold config at GlobalConfig.
	DefaultRepo  *string
	GlobalConfig string
	// Build has the caller's part of the options.
	Build     build.Options
	SkipTests bool

	// Ephemeral gives the run a namespace of its own.
	Ephemeral bool
	// WaitFor lists resources, as KIND/NAME, that must be ready before setup.
	WaitFor     []string
	PortForward bool
	// StatusCheck, unless nil, says whether to wait for what is deployed.
	StatusCheck *bool
	// Force lets Undeploying remove what someone else created.
	Force bool
	// Tail prints the application's output as it comes.
	Tail bool
}

// Suite says how the tests are run together. Its fields are as in runner.Options and runner.Task.
type Suite struct {
	Parallel, Repeat      int
	FailFast, FailOnFlaky bool
	Timeout               time.Duration
}

// Place is where a test runs.
type Place string

// The places.
const (
	OnCluster Place = "cluster"
	InDocker  Place = "local"
	OnHost    Place = "host"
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

// AddTests plans the tests that the names, if any, and the settings select, and those that they need.
func (p *Plan) AddTests(names []string) error {
	tests, err := p.selectTests(names)
	if err != nil {
		return err
	}
	p.selected = tests
	return p.add(tests, nil)
}

// TestsFrom names the config whose tests the plan runs. It is empty if it runs none.
func (p *Plan) TestsFrom() string {
	if len(p.selected) == 0 {
		return ""
	}
	return p.config.File
}

// AddAction plans one of the custom actions.
func (p *Plan) AddAction(name string) error {
	action, err := selectAction(p.config, name)
	if err != nil {
		return err
	}
	p.settings.Suite.FailFast = failsFast(action)
	return p.add(nil, []config.Action{action})
}

// AddAll plans all that the config holds, which may be nothing, to be looked at rather than run.
func (p *Plan) AddAll() error { return p.add(p.config.Tests, p.config.Actions) }

// AddAllStages is AddAll, with the steps, and with the builds and deployments that are of a kind that we can do.
func (p *Plan) AddAllStages() error {
	var problems textfile.Problems
	problems.Add(p.AddSteps())
	problems.Add(p.AddAll())
	for _, module := range p.config.Modules {
		if refuseUnsupported(module) == nil {
			_, err := p.planDeployment(module)
			problems.Add(err)
		}
	}
	for _, artifact := range p.artifacts {
		if artifact.Unsupported() == "" {
			problems.Add(artifact.Check())
		}
	}
	return problems.Err()
}

// newComposer composes with what is known before the run.
func (p *Plan) newComposer() *composer {
	return &composer{Plan: p, images: p.images, vars: p.plannedVars(), env: p.settings.Env, warn: func(name, text string) {
		p.Warnings = append(p.Warnings, name+": "+text)
	}}
}

func (p *Plan) add(tests []config.Test, actions []config.Action) error {
	c := p.newComposer()
	var problems textfile.Problems
	for _, test := range tests {
		u, err := c.test(test)
		problems.Add(err)
		p.units = append(p.units, u)
	}
	for _, action := range actions {
		units, err := c.action(action)
		problems.Add(err)
		p.units = append(p.units, units...)
	}
	for _, u := range p.units {
		for _, written := range u.images() {
			name, version, _ := image.Split(written) // the pull reports a bad name
			if version != "" && p.artifact(name) != nil && written != p.images[name] {
				c.warn(u.name, fmt.Sprintf("%s is run as it is written; only the bare name %s stands for the artifact's build", written, name))
			}
		}
	}
	return problems.Err()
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

// PlaceOf says where the containers of a test or action run.
func (s Settings) PlaceOf(placement config.Placement) Place {
	if placement.ExecutionMode.KubernetesCluster != nil {
		return cmp.Or(s.Mode, OnCluster)
	}
	return cmp.Or(s.Mode, InDocker)
}

// PlaceOfTest also knows of host commands, which --mode does not move.
func (s Settings) PlaceOfTest(test config.Test) Place {
	if test.Host != nil {
		return OnHost
	}
	return s.PlaceOf(test.Placement)
}

// Uses reports whether any test or action of the config runs in that place.
func (s Settings) Uses(pipeline *config.Pipeline, place Place) bool {
	return slices.ContainsFunc(pipeline.Tests, func(test config.Test) bool { return s.PlaceOfTest(test) == place }) ||
		slices.ContainsFunc(pipeline.Actions, func(action config.Action) bool { return s.PlaceOf(action.Placement) == place })
}
