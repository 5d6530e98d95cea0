package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
)

// jobOfCronJob reads the template of the CronJob that --from names.
func (o *options) jobOfCronJob(cmd *cobra.Command, from string) (jobfile.Job, error) {
	kind, name, _ := strings.Cut(from, "/")
	if name == "" || !slices.Contains([]string{"cronjob", "cronjobs", "cj"}, strings.TrimSuffix(strings.ToLower(kind), ".batch")) {
		return jobfile.Job{}, fmt.Errorf("--from %q is not of the form cronjob/NAME", from)
	}
	if o.where.Ephemeral {
		return jobfile.Job{}, errors.New("--from runs the Job in its CronJob's namespace, and so excludes --ephemeral-namespace")
	}
	target, err := o.target(cmd, &config.Pipeline{})
	if err != nil {
		return jobfile.Job{}, err
	}
	cluster, err := o.env.Cluster()
	if err != nil {
		return jobfile.Job{}, err
	}
	action := "read cronjob/" + name
	var cronJob *batchv1.CronJob
	err = supervise.Interruptibly(cmd.Context(), func(ctx context.Context) (err error) {
		cronJob, err = kube.Fetch(ctx, kube.Retry{Patience: o.where.Patience}, func(ctx context.Context) (*batchv1.CronJob, error) {
			return cluster.Client.BatchV1().CronJobs(target.Namespace).Get(ctx, name, metav1.GetOptions{})
		})
		if apierrors.IsNotFound(err) {
			return fmt.Errorf("there is no cronjob/%s in namespace %s", name, target.Namespace)
		}
		return exit.With(exit.Trouble, fault.Refused(action, err))
	})
	if err != nil {
		return jobfile.Job{}, err
	}
	// With no owner, the CronJob neither counts the Job nor removes it.
	template := cronJob.Spec.JobTemplate
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Labels: template.Labels, Annotations: template.Annotations}, Spec: template.Spec}
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, "cronjob.kubernetes.io/instantiate", "manual")
	return jobfile.Job{Name: name, Manifest: job}, nil
}
