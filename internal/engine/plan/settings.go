package plan

import (
	"time"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// Target is where a run goes.
type Target struct {
	RunID string
	// Context is the kube context. It is empty if there is none.
	Context string
	// Local says which product runs its cluster, if that is on this machine.
	Local site.Local
	// Surveyor may be nil. It serves only while a plan is made, which does not keep it.
	Surveyor build.Surveyor
	// Namespace is that of the objects that name none. It is empty if nothing gives one.
	Namespace string
	// NamespaceErr says why the config's namespace could not be worked out. A run without a cluster can do without it.
	NamespaceErr error
	// NamespaceIsChosen says that a flag gave it, and IsEphemeral that the run makes it.
	NamespaceIsChosen, IsEphemeral bool
	// NamespaceLabels are for an ephemeral one.
	NamespaceLabels map[string]string
	// UserEnv points the user's own commands at the context and the namespace. It may be nil.
	UserEnv  process.UserEnv
	Warnings []string
}

// Settings are the caller's choices.
type Settings struct {
	// Mode, if set, is where every container runs.
	Mode executor.Place
	// Env is given to every test. A later variable wins.
	Env []envfile.Var
	// Environ is the caller's environment, which only templates and host commands see.
	Environ map[string]string
	// Masker is the command's, and learns of the plan's secrets. If it is nil, the plan gets one of its own.
	Masker *mask.Masker
	Keep   k8sjob.Keep
	// Events records each test's start and outcome in the cluster.
	Events bool
	// ShellOnFailure, unless nil, gets a shell in the container of each test that fails.
	ShellOnFailure hold.User

	// Sync lets the dev loop put changed files into running containers, in place of a build.
	Sync bool
	// Warm has the Jobs of tests started ahead of their turn.
	Warm bool

	// Args go to the commands of the tests that are asked for.
	Args []string

	Selection Selection
	Suite     Suite
	// HelperImage and OutputsLimit are as in k8sjob.Spec.
	HelperImage  string
	OutputsLimit int64
	// WillNotRun says that the plan is only looked at, and so can do without the values of secrets.
	WillNotRun bool

	// OmitsModules says that the config holds only the modules that a flag has picked.
	OmitsModules bool

	// Images are built already. A later one wins.
	Images []image.Built
	// DefaultRepo, unless nil, replaces that of the Skaffold config at GlobalConfig.
	DefaultRepo  *string
	GlobalConfig string
	// Build has the caller's part of the options.
	Build     build.Options
	SkipTests bool
	// CheckNodePlatforms, unless nil, says whether to build for the platforms of the cluster's nodes.
	CheckNodePlatforms *bool

	// Set has values for every Helm release, and for the from-param fields of manifests.
	Set map[string]string
	// ResourceSelector goes over the config's.
	ResourceSelector config.ResourceSelector
	// Files are those that these settings were read from.
	Files []string

	// WaitFor lists resources, as KIND/NAME or KIND/NAME=IMAGE, that must be ready before setup.
	WaitFor []string
	// PortForward says which ports to forward. A host test gets the config's own entries in any case.
	PortForward forward.Modes
	// StaysAttached leaves the port-forwards and the tail running after the run, until the session is detached.
	StaysAttached bool
	// StatusCheck, unless nil, says whether to wait for what is deployed.
	StatusCheck *bool
	// Force lets Undeploy remove what someone else created.
	Force bool
	// Tail prints the application's output as it comes.
	Tail bool
}

// Suite says how the tests are run together. Its fields are as in runner.Options and runner.Task.
type Suite struct {
	Parallel, Repeat      int
	FailFast, FailOnFlaky bool
	Timeout               time.Duration
	// Began, if set, is when planning began, which Timeout covers too.
	Began time.Time
}
