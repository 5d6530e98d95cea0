package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/mesh"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/observe"
	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// EnvOptions say where a command works.
type EnvOptions struct {
	Target    kube.Target
	Namespace string
	// Ephemeral gives the run a namespace of its own.
	Ephemeral bool
	// EphemeralPrefix begins its name, and EphemeralLabels are its labels. Both may be empty.
	EphemeralPrefix string
	EphemeralLabels map[string]string
	RunID           string
	Patience        time.Duration
	RouteDelay      time.Duration
	DockerNetwork   string
}

// Env holds a command's clients for its whole life. Each is opened when a plan first requires it.
// An Env must be closed, and is not for concurrent use.
type Env struct {
	options EnvOptions
	// target stays as it is once there is a cluster, so that a loop cannot wander off and lose what it has created.
	target plan.Target
	// configContext is the context that the config named at that time.
	configContext string
	// cluster is nil if the kubeconfig gives none, and clusterErr then says why.
	cluster    *kube.Connection
	clusterErr error

	objects objects.Client
	jobs    *k8sjob.Runner
	docker  *daemon.Engine
}

// NewEnv only checks the options.
func NewEnv(options EnvOptions) (*Env, error) {
	options.RunID = cmp.Or(options.RunID, k8sjob.NewID())
	if len(validation.IsValidLabelValue(options.RunID)) > 0 {
		return nil, fmt.Errorf("--run-id %q is not a valid label value: use up to 63 letters, digits and inner dashes, dots or underscores",
			options.RunID)
	}
	if !options.Ephemeral && (options.EphemeralPrefix != "" || len(options.EphemeralLabels) > 0) {
		return nil, errors.New("--ephemeral-prefix and --ephemeral-labels go with --ephemeral-namespace")
	}
	if !options.Ephemeral {
		return &Env{options: options}, nil
	}
	if options.Namespace != "" {
		return nil, errors.New("--ephemeral-namespace and -n exclude each other")
	}
	options.Namespace = strings.TrimSuffix(cmp.Or(options.EphemeralPrefix, "verify"), "-") + "-" + k8sjob.NewID()
	if len(validation.IsDNS1123Label(options.Namespace)) > 0 {
		return nil, fmt.Errorf("--ephemeral-prefix %q cannot begin a namespace's name: use up to 54 lower-case letters, digits and dashes",
			options.EphemeralPrefix)
	}
	if problems := metavalidation.ValidateLabels(options.EphemeralLabels, field.NewPath("--ephemeral-labels")); len(problems) > 0 {
		return nil, problems[0]
	}
	return &Env{options: options}, nil
}

// Target works out the context and the namespace for a config. It reads the kubeconfig, and sends no request.
func (e *Env) Target(ctx context.Context, pipeline *config.Pipeline) (plan.Target, error) {
	if e.cluster != nil {
		return e.pinnedTarget(ctx, pipeline), nil
	}
	wanted := e.options.Target
	wanted.Context = cmp.Or(wanted.Context, pipeline.KubeContext)
	cluster, clusterErr := wanted.Resolve()

	target := plan.Target{
		RunID: e.options.RunID, Context: wanted.Context, NamespaceIsChosen: e.options.Namespace != "", IsEphemeral: e.options.Ephemeral,
		NamespaceLabels: e.options.EphemeralLabels,
	}
	target.Namespace, target.NamespaceErr = e.namespaceFor(ctx, pipeline, cluster)
	if target.NamespaceErr != nil && ctx.Err() != nil {
		return target, target.NamespaceErr
	}
	if cluster != nil {
		target.Context = cluster.Context
		target.UserEnv = userEnv(cluster.KubeconfigIn(target.Namespace), target.Namespace)
	} else {
		target.UserEnv = userEnv(wanted.UnreachableKubeconfig(), target.Namespace)
	}
	target.Local, target.Surveyor = site.Of(target.Context, cluster)
	if target.Namespace != "" && len(validation.IsDNS1123Label(target.Namespace)) > 0 {
		return target, fmt.Errorf("%q is not a valid namespace name", target.Namespace)
	}
	e.target, e.configContext, e.clusterErr = target, pipeline.KubeContext, cmp.Or(clusterErr, target.NamespaceErr)
	if e.clusterErr == nil {
		e.cluster = cluster
	}
	return target, nil
}

// namespaceFor takes the flag's, else the config's, else that of the cluster, which may be nil.
func (e *Env) namespaceFor(ctx context.Context, pipeline *config.Pipeline, cluster *kube.Connection) (string, error) {
	if e.options.Namespace != "" {
		return e.options.Namespace, nil
	}
	namespace, err := pipeline.NamespaceContext(ctx)
	if namespace == "" && cluster != nil {
		namespace = cluster.Namespace
	}
	return namespace, err
}

func (e *Env) pinnedTarget(ctx context.Context, pipeline *config.Pipeline) plan.Target {
	target := e.target
	namespace, _ := e.namespaceFor(ctx, pipeline, e.cluster) // it would not be used anyway
	if namespace != target.Namespace || pipeline.KubeContext != e.configContext {
		warning := fmt.Sprintf("the loop stays in context %s, namespace %s, until it is started again", target.Context, target.Namespace)
		target.Warnings = []string{warning}
	}
	return target
}

// Cluster is the connection that Target has found.
func (e *Env) Cluster() (*kube.Connection, error) {
	if errors.Is(e.clusterErr, kube.ErrNoCluster) {
		return nil, exit.With(exit.Trouble, e.clusterErr)
	}
	return e.cluster, e.clusterErr
}

// clients are for one round. What they remember of namespaces and pulled images does not outlast it.
func (e *Env) clients(requires plan.Requirements) (executor.Clients, error) {
	var clients executor.Clients
	if requires.Cluster {
		if err := e.openCluster(); err != nil {
			return clients, err
		}
		clients.Objects, clients.Jobs = e.objects, e.jobs
		clients.Observer, clients.Schemas, clients.Dialer = &observe.Observer{}, &apischema.Library{}, &forward.Dialer{}
		clients.Mesh = &mesh.Gate{Client: e.cluster.Client, Patience: e.options.Patience}
	}
	if requires.Docker {
		if err := e.openDocker(); err != nil {
			return clients, err
		}
		clients.Docker = e.docker.NewRound()
	}
	return clients, nil
}

func (e *Env) openCluster() error {
	if e.jobs != nil {
		return nil
	}
	cluster, err := e.Cluster()
	if err != nil {
		return err
	}
	if e.objects, err = objects.NewClient(cluster, e.target.Namespace, e.options.Patience); err != nil {
		return err
	}
	e.objects.RouteDelay = e.options.RouteDelay
	e.jobs, err = k8sjob.NewRunner(cluster.Config, k8sjob.Options{Patience: e.options.Patience, KubectlFlags: cluster.Flags})
	return err
}

func (e *Env) openDocker() (err error) {
	if e.docker == nil {
		e.docker, err = daemon.Open(daemon.Options{RunID: e.options.RunID, Network: e.options.DockerNetwork, Patience: e.options.Patience})
	}
	return exit.With(exit.Trouble, err)
}

// Close ends the watches and connections.
func (e *Env) Close() {
	if e.jobs != nil {
		e.jobs.Close()
		e.objects.Endings.Close()
	}
	if e.docker != nil {
		e.docker.Close()
	}
}
