package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
)

type jobOptions struct {
	plan.JobOptions
	image, name, from string
	helmTests         bool
}

func newJobCommand(o *options) *cobra.Command {
	var job jobOptions
	cmd := &cobra.Command{
		Use:   "job (FILE | - | --from cronjob/NAME | --image IMAGE [-- COMMAND...])",
		Short: "Run Jobs as tests, with no config",
		Long: `Runs every Job and Pod in a manifest side by side, or one Job from an image. The manifest's
other objects are created first, and removed afterwards. No config is read.`,
		Example: `  verify job --image busybox -- wget -qO- http://shop    run one command
  verify job k8s/migrate.yaml --timeout 5m               run a manifest's Jobs
  verify job --from cronjob/report                       run a CronJob once
  helm get hooks shop | verify job - --helm-tests        run a release's tests`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd, func() (*plan.Plan, error) {
				tests, err := job.tests(o, cmd, args)
				if err != nil {
					return nil, err
				}
				return o.planFor(cmd, &config.Pipeline{Warnings: noEffectWarnings(cmd.Flags())}, plan.Request{Tests: tests})
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&job.image, "image", "", "the `image` to run, in place of a manifest")
	flags.StringVar(&job.from, "from", "", "run the template of a CronJob, given as `cronjob/NAME`, once")
	flags.StringVar(&job.name, "name", "", "the `name` of the test that --image makes (default the image's name)")
	flags.BoolVar(&job.helmTests, "helm-tests", false, "run only the manifest's Helm test hooks, in order of weight")
	flags.StringVar(&job.Overrides, "overrides", "", "a `patch` to apply to each Job, as JSON or YAML")
	flags.Var(choice(&job.OverrideType, "merge", "strategic", "json"), "override-type",
		"the kind of patch that --overrides is (default merge)")
	flags.StringVar(&job.ServiceAccount, "service-account", "", "the service `account` that the pods run as")
	flags.Var(choice(&job.PodSecurity, config.Restricted), "pod-security", "fill in the fields that this Pod Security Standard demands")
	flags.StringSliceVar(&job.Sidecars, "sidecars", nil, "`containers` whose exit does not decide whether the Job passes")
	flags.StringSliceVar(&job.Outputs, "outputs", nil, "`folders` to copy out of each Job's pod into --report-dir")
	flags.Var(count(&job.Retries, 0), "retries", "how many more attempts a Job that does not pass gets")
	o.addJobFlags(flags)
	o.addRunFlags(flags)
	o.addSuiteFlags(flags)
	return cmd
}

func (j jobOptions) tests(o *options, cmd *cobra.Command, args []string) (plan.Tests, error) {
	switch {
	case j.from != "" && (len(args) > 0 || j.image+j.name != "" || j.helmTests):
		return nil, errors.New("--from takes no manifest, --image, --name or --helm-tests")
	case j.from != "":
		job, err := o.jobOfCronJob(cmd, j.from)
		return plan.ManifestJobs{Input: jobfile.Input{Jobs: []jobfile.Job{job}}, Options: j.JobOptions}, err
	case j.image != "" && (j.helmTests || len(args) > 0 && cmd.ArgsLenAtDash() != 0):
		return nil, errors.New("--image takes no manifest; put the command after --")
	case j.image != "":
		return plan.ImageJob{Name: j.name, Image: j.image, Command: args, Options: j.JobOptions}, nil
	case len(args) != 1:
		return nil, errors.New("give one manifest, - for stdin, --from or --image; see `verify job --help`")
	case j.name != "":
		return nil, errors.New("--name goes with --image; a manifest's Jobs have their own")
	}
	file, err := textfile.Open(cmd.Context(), args[0], cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	input, err := jobfile.Read(file, j.helmTests)
	if err != nil {
		return nil, err
	}
	return plan.ManifestJobs{Input: input, Options: j.JobOptions}, nil
}
