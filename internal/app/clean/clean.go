// Package clean removes what dead runs have left in a cluster.
package clean

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

// Options say what to remove.
type Options struct {
	// Namespace is empty for all.
	Namespace string
	// RunID, if set, picks that run, which then need not be provably dead.
	RunID string
	// OlderThan spares runs that were active more recently.
	OlderThan time.Duration
	DryRun    bool
	Retry     kube.Retry
}

// Run removes what the options pick, and tells out about every run that it finds.
func Run(ctx context.Context, cluster *kube.Connection, options Options, out io.Writer) error {
	runs, now, err := find(ctx, cluster, options)
	if err != nil {
		d := diag.Refused("list Jobs and pods", err, diag.Siblings{})
		return fmt.Errorf("%s\n  %w\n  fix: %s", d.Cause, err, d.Fix)
	}
	client, err := objects.NewClient(cluster, options.Namespace, options.Retry.Patience)
	if err != nil {
		return err
	}
	client.Hurry = true
	remnants, err := applicationRemnants(ctx, client)
	if err != nil {
		return err
	}
	if len(runs)+len(remnants) == 0 {
		_, _ = fmt.Fprintln(out, "nothing to clean")
	}
	return errors.Join(removeJobs(ctx, cluster, runs, now, options, out), sweep(ctx, remnants, options, out))
}

func removeJobs(ctx context.Context, cluster *kube.Connection, runs []*run, now time.Time, options Options, out io.Writer) error {
	jobs, err := k8sjob.NewRunner(cluster.Config, k8sjob.Options{Patience: options.Retry.Patience})
	if err != nil {
		return err
	}
	defer jobs.Close()
	var (
		mu       sync.Mutex
		failures []error
		removals errgroup.Group
	)
	say := func(failure error, format string, args ...any) {
		mu.Lock()
		defer mu.Unlock()
		if failure != nil {
			failures = append(failures, failure)
		} else {
			_, _ = fmt.Fprintf(out, format+"\n", args...)
		}
	}
	removals.SetLimit(32)
	for _, r := range runs {
		d := decide(r.id, options, r.signs(marks.OfOwner(r.owner), now))
		if d.alive && options.RunID != "" {
			say(fmt.Errorf("run %s was left alone: %s", r.id, d.why), "")
			continue
		} else if !d.remove {
			say(nil, "left run %s in %s alone: %s", r.id, r.namespace, d.why)
			continue
		}
		for _, job := range r.jobs {
			what := fmt.Sprintf("Job %s/%s and its pods (run %s: %s)", job.Namespace, job.Name, r.id, d.why)
			if options.DryRun {
				say(nil, "would remove %s", what)
				continue
			}
			removals.Go(func() error {
				return safe.Call(func() error {
					err := jobs.Delete(ctx, job)
					if err != nil {
						err = fmt.Errorf("cannot remove %s: %w", what, err)
					}
					say(err, "removed %s", what)
					return nil
				})
			})
		}
	}
	panicked := removals.Wait() // failures has every other error
	return errors.Join(append(failures, panicked)...)
}

// find also returns the server's time, so that no other clock matters.
func find(ctx context.Context, cluster *kube.Connection, options Options) (runs []*run, now time.Time, err error) {
	ours := metav1.ListOptions{LabelSelector: k8sjob.ManagedByLabel + "=" + k8sjob.ManagedBy + "," + k8sjob.RunIDLabel}
	if options.RunID != "" {
		ours.LabelSelector += "=" + options.RunID
	}
	// Pods first: the Job of a pod that has one is then certain to be listed.
	pods, err := kube.Fetch(ctx, options.Retry, func(ctx context.Context) (*corev1.PodList, error) {
		list, err := cluster.Client.CoreV1().Pods(options.Namespace).List(ctx, ours)
		now = kube.ReplyOf(ctx).Date
		return list, err
	})
	if err != nil {
		return nil, now, err
	}
	jobs, err := kube.Fetch(ctx, options.Retry, func(ctx context.Context) (*batchv1.JobList, error) {
		return cluster.Client.BatchV1().Jobs(options.Namespace).List(ctx, ours)
	})
	if err != nil {
		return nil, now, err
	}
	return groupRuns(jobs.Items, pods.Items), cmp.Or(now, time.Now()), nil
}
