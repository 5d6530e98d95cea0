// Package pipeline turns a config into tasks and runs them. It is the one place that knows every stage.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/envfile"
	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/image"
	"github.com/verify/verify/internal/kube"
	"github.com/verify/verify/internal/textfile"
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

	// Images are built already. A later one wins.
	Images []image.Built
	// DefaultRepo, unless nil, replaces that of the Skaffold config at GlobalConfig.
	DefaultRepo  *string
	GlobalConfig string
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
	config   *config.Pipeline
	settings Settings
	// cluster is nil if the kubeconfig gives none, and noCluster then says why.
	cluster     *kube.Connection
	noCluster   error
	namespace   string
	noNamespace error
	// images maps the names of supplied images to their references.
	images map[string]string

	units    []unit
	failFast bool
	// Warnings name their test, if they have one.
	Warnings []string
}

// New makes a plan that has a cluster and a namespace, if the settings give them, and nothing to do yet.
func New(pipeline *config.Pipeline, settings Settings) (*Plan, error) {
	settings.Target.Context = cmp.Or(settings.Target.Context, pipeline.KubeContext)
	settings.RunID = cmp.Or(settings.RunID, k8sjob.NewID())
	if len(validation.IsValidLabelValue(settings.RunID)) > 0 {
		return nil, fmt.Errorf("--run-id %q is not a valid label value: use up to 63 letters, digits and inner dashes, dots or underscores", settings.RunID)
	}
	p := &Plan{config: pipeline, settings: settings, namespace: settings.Namespace, images: map[string]string{}, Warnings: pipeline.Warnings}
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

func (p *Plan) supplyImages() error {
	if len(p.settings.Images) == 0 {
		return nil
	}
	registry, err := image.ReadSettings(p.settings.GlobalConfig, p.settings.Target.ContextName())
	if err != nil {
		return err
	}
	if p.settings.DefaultRepo != nil {
		registry.DefaultRepo = *p.settings.DefaultRepo
	}
	for _, built := range p.settings.Images {
		if p.images[built.Name], err = registry.Relocate(built.Tag); err != nil {
			return err
		}
	}
	return nil
}

// AddTests plans the named tests and those that they need, or all tests if none is named.
func (p *Plan) AddTests(names []string) error {
	tests, err := selectTests(p.config, names)
	if err != nil {
		return err
	}
	return p.add(tests, nil)
}

// AddAction plans one of the custom actions.
func (p *Plan) AddAction(name string) error {
	action, err := selectAction(p.config, name)
	if err != nil {
		return err
	}
	p.failFast = action.FailFast == nil || *action.FailFast
	return p.add(nil, []config.Action{action})
}

// AddAll plans all that the config holds, which may be nothing, to be looked at rather than run.
func (p *Plan) AddAll() error { return p.add(p.config.Tests, p.config.Actions) }

func (p *Plan) add(tests []config.Test, actions []config.Action) error {
	vars := map[string]string{}
	maps.Copy(vars, p.settings.Environ)
	for _, variable := range p.settings.Env {
		vars[variable.Name] = variable.Value
	}
	c := composer{Plan: p, vars: vars, warn: func(name, text string) { p.Warnings = append(p.Warnings, name+": "+text) }}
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
