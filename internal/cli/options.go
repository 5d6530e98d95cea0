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
	flags.StringVarP(&o.config.File, "filename", "f", "",
		"the config `file` or URL, or - for stdin (default verify.yaml, else skaffold.yaml)")
	flags.StringVarP(&o.where.Namespace, "namespace", "n", "", "the `namespace` to run in (default the config's, else the context's)")
	kubeflags.Bind(flags, &o.where.Target)
	flags.StringVarP(&o.logLevel, "verbosity", "v", "warning",
		"the `level` of verify's own log: warning, info, debug or trace; -v alone is debug")
	flags.StringSliceVarP(&o.config.Profiles, "profile", "p", nil, "activate these `profiles` of the config; a leading - turns one off")
	flags.StringSliceVarP(&o.config.Modules, "module", "m", nil, "use only the `configs` with these names, and those that they require")
	flags.BoolVar(&o.autoActivation, "profile-auto-activation", true, "activate each profile whose activation conditions hold")
	flags.BoolVar(&o.propagation, "propagate-profiles", true, "activate the profiles of --profile in required configs too")
	flags.StringVar(&o.config.CacheDir, "remote-cache-dir", "",
		"the `folder` that caches the git repositories under the config's requires")
	o.config.Sync = config.SyncAlways
	flags.Var(choice(&o.config.Sync, config.SyncAlways, config.SyncMissing, config.SyncNever), "sync-remote-cache",
		"when to fetch the git repositories under the config's requires")
	addNoEffectFlags(flags)
}

// addJobFlags adds the flags that change any Job, with or without a config.
func (o *options) addJobFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.envFiles, "env-file", nil,
		"a `file` of variables for every test and for the config's templates; may be repeated")
	flags.StringArrayVar(&o.envVars, "env", nil,
		"a variable for every test and for the config's templates, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&o.where.RunID, "run-id", "", "the `id` that labels this run's Jobs and pods (default random)")
	o.settings.Keep = k8sjob.KeepNever
	flags.Var(choice(&o.settings.Keep, k8sjob.KeepNever, k8sjob.KeepFailed, k8sjob.KeepAlways), "keep",
		"when to leave Jobs, containers and the application in place for inspection")
	flags.StringVar(&o.settings.HelperImage, "helper-image", k8sjob.DefaultHelperImage,
		"the `image` of the containers that verify adds to pods; it needs sh, sleep, tar and gunzip")
}

// addPlanFlags adds the flags that change what a test's Job or container looks like.
func (o *options) addPlanFlags(flags *pflag.FlagSet) {
	o.addJobFlags(flags)
	flags.StringVarP(&o.builds, "build-artifacts", "a", "",
		"use the images in this `file` from verify build --file-output, and do not build them; - is stdin")
	flags.StringSliceVarP(&o.images, "images", "i", nil, "use these `images`, as IMAGE:TAG or NAME=IMAGE:TAG, and do not build them")
	o.addRegistryFlags(flags)
	o.addModeFlag(flags)
}

func (o *options) addRegistryFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.defaultRepo, "default-repo", "d", "",
		"the registry and `repository` for built images, such as ghcr.io/acme (default from Skaffold's global config)")
	flags.StringVarP(&o.settings.GlobalConfig, "config", "c", "", "Skaffold's global config `file` (default ~/.skaffold/config)")
}

func (o *options) addBuildFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.settings.Build.Tag, "tag", "t", "", "the `tag` for built images, in place of the tag policy")
	flags.BoolVar(&o.push, "push", false, "push built images (default true, unless the cluster is a local one or none is used)")
	flags.StringSliceVar(&o.settings.Build.Platforms, "platform", nil, "the `platforms` to build for, such as linux/arm64")
	flags.BoolVar(&o.checkNodes, "check-cluster-node-platforms", false,
		"build for the platforms of the cluster's nodes (default true, except in verify build)")
	flags.StringSliceVar(&o.settings.Build.Insecure, "insecure-registry", nil, "image `registries` to reach without TLS")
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
	flags.BoolVar(&o.settings.Warm, "warm", false,
		"start the tests' pods early, and hold each test until the application is ready (default true in dev)")
	addArgsFlag(flags)
}

func (o *options) addTailFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&o.settings.Tail, "tail", false, "stream the application's logs (default true in dev if the config has no tests)")
}

func (o *options) addSelectionFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.settings.Selection.Tags, "tags", nil, "select only the tests with one of these `tags`")
	flags.StringSliceVar(&o.settings.Selection.Exclude, "exclude", nil, "leave out the tests that match these `names`, globs or tags")
	flags.BoolVar(&o.rerunFailed, "rerun-failed", false, "select only the tests that did not pass when they last ran")
}

func (o *options) addSuiteFlags(flags *pflag.FlagSet) {
	suite := &o.settings.Suite
	flags.Var(count(&suite.Parallel, 0), "parallel", "how many tests may run at once (default all)")
	flags.BoolVar(&suite.FailFast, "fail-fast", false, "cancel the other tests as soon as one does not pass")
	flags.BoolVar(&suite.FailOnFlaky, "fail-on-flaky", false, "fail a test that passes only on a retry")
	flags.BoolVar(&o.shellOnFailure, "shell-on-failure", false, "open a shell in the container of each test that fails")
	suite.Repeat = 1
	flags.Var(count(&suite.Repeat, 1), "repeat", "run each test this many times in turn; it must pass every time")
	o.settings.OutputsLimit = archive.DefaultLimit
	flags.Var((*sizeFlag)(&o.settings.OutputsLimit), "outputs-limit", "the most that is copied out of a test's outputs folders")
	flags.BoolVar(&o.where.Ephemeral, "ephemeral-namespace", false, "run in a new namespace, and delete it afterwards")
	flags.StringVar(&o.where.EphemeralPrefix, "ephemeral-prefix", "",
		"the `text` that the name of an --ephemeral-namespace begins with (default verify)")
	flags.StringToStringVar(&o.where.EphemeralLabels, "ephemeral-labels", nil, "labels for an --ephemeral-namespace, as `NAME=VALUE`")
	flags.Lookup("ephemeral-labels").DefValue = ""
	flags.StringSliceVar(&o.settings.WaitFor, "wait-for", nil,
		"wait for `KIND/NAME` to be ready before setup and tests; KIND/NAME=IMAGE also waits until all its pods run that image")
}

func (o *options) addModeFlag(flags *pflag.FlagSet) {
	flags.Var(choice(&o.settings.Mode, executor.OnCluster, executor.InDocker), "mode",
		"run all container tests in the cluster, or in local Docker, whatever the config says")
}

func (o *options) addRunFlags(flags *pflag.FlagSet) {
	o.addPatienceFlag(flags)
	o.where.RouteDelay = ready.DefaultRouteDelay
	flags.Var((*durationFlag)(&o.where.RouteDelay), "route-delay", "how long to wait for the nodes to route a Service to its new pods")
	flags.BoolVar(&o.settings.Events, "events", false, "record each test's start and outcome as Kubernetes Events")
	flags.Var((*durationFlag)(&o.settings.Suite.Timeout), "timeout",
		"how long the whole run may take, planning included, teardown and clean-up aside (default no limit)")
	flags.StringVar(&o.record.ReportDir, "report-dir", "", "a `folder` for report.json, junit.xml, report.html, logs and outputs")
	flags.StringVar(&o.record.JUnit, "junit", "", "a `file` for the JUnit report")
	flags.StringVar(&o.record.EventLog, "event-log-file", "", "a `file` for the run's events, as JSON lines")
	flags.StringVar(&o.terminationLog, "termination-log", "",
		"a `file` for the cause of a failure (default the pod's termination log, if verify runs in a pod)")
	o.output, o.logs = "text", console.AllLogs
	flags.VarP(choice(&o.output, "text", "json"), "output", "o", "the format of stdout: text for people, or one JSON event per line")
	flags.Var(choice(&o.logs, console.AllLogs, console.FailedLogs, console.NoLogs), "logs",
		"which tests' logs to print; reports always get all of them")
}

// addConfigRunFlags adds those that only a config gives a meaning.
func (o *options) addConfigRunFlags(flags *pflag.FlagSet) {
	o.addDockerNetworkFlag(flags)
	flags.BoolVar(&o.statusCheck, "status-check", true, "wait until the deployed objects are ready")
	flags.Var(&o.portForward, "port-forward",
		"forward local ports in these `modes`: user, services, pods, debug or off; the bare flag means user,services (default user in dev, else off)")
	flags.Lookup("port-forward").NoOptDefVal = "true"
}

func (o *options) addDockerNetworkFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.where.DockerNetwork, "docker-network", "",
		"an existing Docker `network` for the tests that run in Docker (default a new one)")
}

func (o *options) addPatienceFlag(flags *pflag.FlagSet) {
	o.where.Patience = k8sjob.DefaultPatience
	flags.Var((*durationFlag)(&o.where.Patience), "patience",
		"how long to wait for a problem that may pass, such as a missing Secret or an API outage")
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
