package cli

import (
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/app/shells"
	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/cluster/kube/kubeflags"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/archive"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// options holds the flags that several commands share.
type options struct {
	config                      config.Options
	settings                    plan.Settings
	where                       engine.EnvOptions
	push, cache, statusCheck    bool
	portForward                 portForwardFlag
	logLevel                    string
	checkNodes                  bool
	autoActivation, propagation bool
	envFiles                    []string
	envVars                     []string
	builds, defaultRepo         string
	images                      []string
	manifests                   manifestFlags
	// recording says that the command runs a plan, and has taken charge of the reports.
	recording   bool
	record      record.Options
	output      string
	logs        console.Logs
	rerunFailed bool
	sync        bool
	// user gets the shells, of which shellOnFailure asks for one at each failure.
	user           *shells.User
	shellOnFailure bool
	// terminationLog gets the causes of ended, which is nil until a run has.
	terminationLog string
	ended          *result.Run

	// typed has the flags that are on the command line, and not just in the environment.
	typed map[string]bool

	// masker hides the secrets in all that the command says.
	masker *mask.Masker
	// env is opened by openEnv, and session by run.
	env     *engine.Env
	session *engine.Session
}

func newOptions() *options {
	// The variable is a secret also when --token takes its place.
	masker := mask.New(os.Getenv("VERIFY_KUBE_TOKEN"))
	return &options{masker: masker, settings: plan.Settings{Masker: masker}, record: record.Options{Masker: masker}, user: shells.NewUser()}
}

func (o *options) addGlobalFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.config.File, "filename", "f", "", "the config `file` or URL, or - for stdin (default verify.yaml, else skaffold.yaml)")
	flags.StringVarP(&o.where.Namespace, "namespace", "n", "", "the `namespace` to run in (default the config's, else the context's)")
	kubeflags.Bind(flags, &o.where.Target)
	flags.StringVarP(&o.logLevel, "verbosity", "v", "warning", "the diagnostic log's `level`: warning, info, debug or trace; -v alone is debug")
	flags.StringSliceVarP(&o.config.Profiles, "profile", "p", nil, "the `profiles` to activate; a leading - turns one off")
	flags.StringSliceVarP(&o.config.Modules, "module", "m", nil, "use only the `configs` with these names, and those that they require")
	flags.BoolVar(&o.autoActivation, "profile-auto-activation", true, "activate the profiles whose conditions hold")
	flags.BoolVar(&o.propagation, "propagate-profiles", true, "apply -p to required configs too")
	flags.StringVar(&o.config.CacheDir, "remote-cache-dir", "", "the `folder` for required git repositories")
	o.config.Sync = config.SyncAlways
	flags.Var(choice(&o.config.Sync, config.SyncAlways, config.SyncMissing, config.SyncNever), "sync-remote-cache", "when to fetch required git repositories")
	addNoEffectFlags(flags)
}

// addJobFlags adds the flags that change any Job, with or without a config.
func (o *options) addJobFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.envFiles, "env-file", nil, "a `file` of variables for every test; may be repeated")
	flags.StringArrayVar(&o.envVars, "env", nil, "a variable for every test, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&o.where.RunID, "run-id", "", "the run's `id`, put in its labels (default random)")
	o.settings.Keep = k8sjob.KeepNever
	flags.Var(choice(&o.settings.Keep, k8sjob.KeepNever, k8sjob.KeepFailed, k8sjob.KeepAlways), "keep", "which tests to leave for inspection")
	flags.StringVar(&o.settings.HelperImage, "helper-image", k8sjob.DefaultHelperImage, "an `image` with sh, sleep and tar, through which outputs are copied")
}

// addPlanFlags adds the flags that change what a test's Job or container looks like.
func (o *options) addPlanFlags(flags *pflag.FlagSet) {
	o.addJobFlags(flags)
	flags.StringVarP(&o.builds, "build-artifacts", "a", "", "the `file` of built images that a build's --file-output wrote, or - for stdin")
	flags.StringSliceVarP(&o.images, "images", "i", nil, "built `images`, as IMAGE:TAG or NAME=IMAGE:TAG")
	o.addRegistryFlags(flags)
	o.addModeFlag(flags)
}

func (o *options) addRegistryFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.defaultRepo, "default-repo", "d", "", "the `repository` that the project's images are in (default that of Skaffold's global config)")
	flags.StringVarP(&o.settings.GlobalConfig, "config", "c", "", "Skaffold's global config `file` (default ~/.skaffold/config)")
}

func (o *options) addBuildFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.settings.Build.Tag, "tag", "t", "", "the `tag` for built images, in place of the tag policy")
	flags.BoolVar(&o.push, "push", false, "whether to push built images (default unless the cluster is a local one, or none is used)")
	flags.StringSliceVar(&o.settings.Build.Platforms, "platform", nil, "the `platforms` to build for, such as linux/arm64")
	flags.BoolVar(&o.checkNodes, "check-cluster-node-platforms", false,
		"whether to build for the platforms of the cluster's nodes (default unless the command is build)")
	flags.StringSliceVar(&o.settings.Build.Insecure, "insecure-registry", nil, "`registries` without TLS")
	flags.BoolVar(&o.cache, "cache-artifacts", true, "skip a build whose inputs have not changed")
	flags.BoolVar(&o.settings.SkipTests, "skip-tests", false,
		"leave out the checks under the config's test key, and tell Jib and custom builds to skip theirs")
}

// addTestFlags adds all that the commands which run tests take.
func (o *options) addTestFlags(flags *pflag.FlagSet) {
	o.addPlanFlags(flags)
	o.addBuildFlags(flags)
	o.addRunFlags(flags)
	o.addConfigRunFlags(flags)
	o.addSelectionFlags(flags)
	o.addSuiteFlags(flags)
	o.addTailFlag(flags)
	flags.BoolVar(&o.settings.Warm, "warm", false, "start the tests' Jobs ahead of their turn, and hold them until then (default only in dev)")
	addArgsFlag(flags)
}

func (o *options) addTailFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&o.settings.Tail, "tail", false, "print the application's output as it comes (default only in dev with no tests)")
}

func (o *options) addSelectionFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.settings.Selection.Tags, "tags", nil, "select only the tests with one of these `tags`")
	flags.StringSliceVar(&o.settings.Selection.Exclude, "exclude", nil, "leave out the tests with these `names`, globs or tags")
	flags.BoolVar(&o.rerunFailed, "rerun-failed", false, "select only the tests that did not pass when they last ran")
}

func (o *options) addSuiteFlags(flags *pflag.FlagSet) {
	suite := &o.settings.Suite
	flags.Var(count(&suite.Parallel, 0), "parallel", "how many tests may run at once (default all)")
	flags.BoolVar(&suite.FailFast, "fail-fast", false, "cancel the other tests once one has not passed")
	flags.BoolVar(&suite.FailOnFlaky, "fail-on-flaky", false, "fail a test that passes only on a retry")
	flags.BoolVar(&o.shellOnFailure, "shell-on-failure", false, "open a shell in the container of each test that fails")
	suite.Repeat = 1
	flags.Var(count(&suite.Repeat, 1), "repeat", "run each test this many times in turn; it must pass every time")
	o.settings.OutputsLimit = archive.DefaultLimit
	flags.Var((*sizeFlag)(&o.settings.OutputsLimit), "outputs-limit", "how much is copied out of one pod or container")
	flags.BoolVar(&o.where.Ephemeral, "ephemeral-namespace", false, "run in a new namespace, and delete it afterwards")
	flags.StringVar(&o.where.EphemeralPrefix, "ephemeral-prefix", "", "the `text` that such a namespace's name begins with (default verify)")
	flags.StringToStringVar(&o.where.EphemeralLabels, "ephemeral-labels", nil, "its labels, as `NAME=VALUE`")
	flags.StringSliceVar(&o.settings.WaitFor, "wait-for", nil,
		"resources that must be ready before setup and the tests, as `KIND/NAME`; with =IMAGE, once all their pods run that")
}

func (o *options) addModeFlag(flags *pflag.FlagSet) {
	flags.Var(choice(&o.settings.Mode, executor.OnCluster, executor.InDocker), "mode", "run every container there, whatever its executionMode")
}

func (o *options) addRunFlags(flags *pflag.FlagSet) {
	o.addPatienceFlag(flags)
	o.where.RouteDelay = ready.DefaultRouteDelay
	flags.Var((*durationFlag)(&o.where.RouteDelay), "route-delay", "how long the nodes take to route to a Service's new pods")
	flags.BoolVar(&o.settings.Events, "events", false, "record each test's start and outcome as Kubernetes Events")
	flags.Var((*durationFlag)(&o.settings.Suite.Timeout), "timeout",
		"how long the whole run may take, planning included, teardown and clean-up aside (default no limit)")
	flags.StringVar(&o.record.ReportDir, "report-dir", "", "a `folder` for report.json, junit.xml, report.html, logs and outputs")
	flags.StringVar(&o.record.JUnit, "junit", "", "a `file` for the JUnit report")
	flags.StringVar(&o.record.EventLog, "event-log-file", "", "a `file` for the run's events, as JSON lines")
	flags.StringVar(&o.terminationLog, "termination-log", "", "a `file` for the cause of a failure (default that of the pod, inside one)")
	o.output, o.logs = "text", console.AllLogs
	flags.VarP(choice(&o.output, "text", "json"), "output", "o", "what stdout carries: lines and a summary, or one event a line")
	flags.Var(choice(&o.logs, console.AllLogs, console.FailedLogs, console.NoLogs), "logs", "whose output to print; reports get all of it")
}

// addConfigRunFlags adds those that only a config gives a meaning.
func (o *options) addConfigRunFlags(flags *pflag.FlagSet) {
	o.addDockerNetworkFlag(flags)
	flags.BoolVar(&o.statusCheck, "status-check", true, "wait until what is deployed is ready")
	flags.Var(&o.portForward, "port-forward",
		"the `modes` of forwarding: off, or a list of user, services, pods and debug; alone it is user,services (default user in dev, else off)")
	flags.Lookup("port-forward").NoOptDefVal = "true"
}

func (o *options) addDockerNetworkFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.where.DockerNetwork, "docker-network", "", "an existing Docker `network` to use (default one for this run)")
}

func (o *options) addPatienceFlag(flags *pflag.FlagSet) {
	o.where.Patience = k8sjob.DefaultPatience
	flags.Var((*durationFlag)(&o.where.Patience), "patience", "how long to wait for what may heal, such as a missing Secret or an API outage")
}

func flagAliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "context" {
		return "kube-context"
	}
	return pflag.NormalizedName(name)
}

// withLogLevel lets -v stand alone, and also take its level as the next word, as Skaffold's does.
func withLogLevel(args []string) []string {
	args = append([]string{}, args...) // not nil, for which cobra would read os.Args
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if slices.Contains([]string{"-v", "--verbosity"}, arg) && (i+1 == len(args) || !debuglog.IsLevel(args[i+1])) {
			args[i] = "--verbosity=debug"
		}
	}
	return args
}
