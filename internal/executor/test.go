package executor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// NamespaceVariable tells templates, hooks and host tests the run's namespace.
const NamespaceVariable = "VERIFY_NAMESPACE"

// Place is where a test runs.
type Place string

// The places.
const (
	OnCluster Place = "cluster"
	InDocker  Place = "local"
	OnHost    Place = "host"
)

// Settings hold for every test of a run.
type Settings struct {
	// Mode, if set, is where every container runs.
	Mode  Place
	RunID string
	// Namespace is that of the Jobs that name none. NamespaceErr says why the config's could not be worked out.
	Namespace    string
	NamespaceErr error
	// NamespaceIsChosen says that a flag gave it, rather than a default.
	NamespaceIsChosen bool
	// Mover is nil unless the namespace is ephemeral.
	Mover *manifest.Mover
	Keep  k8sjob.Keep
	// RunTimeout, HelperImage and OutputsLimit are as in k8sjob.Spec.
	RunTimeout   time.Duration
	HelperImage  string
	OutputsLimit int64
	// Events records each test's start and outcome in the cluster.
	Events bool
	// Manifests reads each Job manifest once.
	Manifests *config.Manifests
	// Shell is nil unless a test may get one. Attempt.Shell says whether an attempt does.
	Shell *hold.Request
}

// Test is anything that gives a verdict: an entry of the verify list, a container of an action,
// a check of an image, or a Job of `verify job`. It holds what is known so far, which is all once an attempt begins.
type Test struct {
	config.Test
	Settings Settings
	// Action is set for one of an action's containers.
	Action *config.Action
	// ContainerKey is where the container is written.
	ContainerKey string
	// Manifest, if set, takes the place of a jobManifestPath.
	Manifest *jobfile.Job

	// Images maps the names of images to what replaces them.
	Images map[string]string
	// Env has the caller's variables, and those that steps have set.
	Env []corev1.EnvVar
	// Secrets has the values of SecretEnv, and Shipments the content of Files.
	Secrets   map[string]string
	Shipments []k8sjob.Shipment
	Shard     k8sjob.Shard
	// CompiledImage is the name, among Images, of the one that a goTest has been compiled into.
	CompiledImage string
	// Args go to the end of its command.
	Args []string
	// Templates begins a pass over the templates in its files.
	Templates func() template.Expander
	// IsPlanned says that the templates whose variables do not exist before the run are still as they were written.
	IsPlanned bool
	// OutputsDir is where the attempt's outputs are copied to. If it is empty, they are not.
	OutputsDir string
}

// Errorf points at a key of the test, or into the manifest if there is no config.
func (t Test) Errorf(key, format string, args ...any) error {
	if t.Manifest != nil {
		return t.Manifest.Pos.Errorf(format, args...)
	}
	return t.Source.Errorf(key, format, args...)
}

// IsUnfinished reports whether a text of the test waits for a variable, and so cannot be checked yet.
func (t Test) IsUnfinished(text string) bool { return t.IsPlanned && template.In(text) }

// IsWrittenForCluster reports whether the config makes the test a Job, whatever the mode says.
func (t Test) IsWrittenForCluster() bool { return t.ExecutionMode.KubernetesCluster != nil }

// ContainerPlace is where the test's container runs, if it has one.
func (t Test) ContainerPlace() Place {
	if t.IsWrittenForCluster() {
		return cmp.Or(t.Settings.Mode, OnCluster)
	}
	return cmp.Or(t.Settings.Mode, InDocker)
}

// ManifestInputs has the test's Job manifest, if it names one.
func (t Test) ManifestInputs() []watch.Input {
	path := config.ManifestPath(t.Source, t.Placement)
	if path == "" {
		return nil
	}
	return watch.Paths(path)
}

// GuessInputs stands in for a `watch` that the test lacks, with paths of this machine that it can read.
func (t Test) GuessInputs(paths ...string) []watch.Input {
	if t.Watch != nil {
		return nil
	}
	var inputs []watch.Input
	for _, path := range paths {
		inputs = append(inputs, watch.Guess(path))
	}
	return inputs
}

// ShardAndSecretEnv is for the places where a secret is a plain variable.
func (t Test) ShardAndSecretEnv() []corev1.EnvVar {
	env := t.Shard.Env()
	for _, name := range slices.Sorted(maps.Keys(t.Secrets)) {
		env = append(env, corev1.EnvVar{Name: name, Value: t.Secrets[name]})
	}
	return env
}
