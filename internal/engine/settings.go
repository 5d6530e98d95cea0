package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build"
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

// placeOf says where the containers of a test or action run.
func (s Settings) placeOf(placement config.Placement) Place {
	if placement.ExecutionMode.KubernetesCluster != nil {
		return cmp.Or(s.Mode, OnCluster)
	}
	return cmp.Or(s.Mode, InDocker)
}

// placeOfTest also knows of host commands, which --mode does not move.
func (s Settings) placeOfTest(test config.Test) Place {
	if test.Host != nil {
		return OnHost
	}
	return s.placeOf(test.Placement)
}

// Uses reports whether any test or action of the config runs in that place.
func (s Settings) Uses(pipeline *config.Pipeline, place Place) bool {
	return slices.ContainsFunc(pipeline.Tests, func(test config.Test) bool { return s.placeOfTest(test) == place }) ||
		slices.ContainsFunc(pipeline.Actions, func(action config.Action) bool { return s.placeOf(action.Placement) == place })
}
