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
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Options say what to remove.
type Options struct {
	// Namespace is empty for all.
	Namespace string
	// NamespaceIsChosen says that the user named it. What is outside any namespace then has to come from a run in that one.
	NamespaceIsChosen bool
	// RunID, if set, picks that run, which then need not be provably dead.
	RunID string
	// OlderThan spares runs that were active more recently.
	OlderThan time.Duration
	DryRun    bool
	Retry     kube.Retry
	// Warn hears of what a removal leaves, such as an object that its chart asks to keep.
	Warn func(string)
	// CleanRelease uninstalls a dead run's Helm release, or undoes what that run left pending on another's.
	CleanRelease func(context.Context, objects.Client, owner.Key, *owner.Found) error
}

// Run removes what the options pick, and tells out about every run that it finds.
func Run(ctx context.Context, cluster *kube.Connection, options Options, out io.Writer) error {
	client, err := objects.NewClient(cluster, options.Namespace, options.Retry.Patience)
	if err != nil {
		return err
	}
	defer client.Endings.Close()
	client.Hurry = true
	client.Sink = func(event result.Event) {
		if event.Kind == result.Warning {
			options.Warn(event.Text)
		}
	}
	left, err := takeSurvey(ctx, client, options)
	if err != nil {
		return err
	}
	// Another job of a pipeline may have been given the same id, and still be running on its own machine.
	if options.RunID != "" && left.hasUnknownRun() {
		_, _ = fmt.Fprintf(out, "waiting %s for a sign of life from run %s, which is not on this machine\n", listeningTime, options.RunID)
		if left, err = listen(ctx, client, options, left); err != nil {
			return err
		}
	}
	if len(left.runs)+len(left.remnants) == 0 {
		_, _ = fmt.Fprintln(out, "nothing to clean")
	}
	return errors.Join(removeJobs(ctx, cluster, left, options, out), sweep(ctx, left.remnants, left.isBeating, options, out))
}

func removeJobs(ctx context.Context, cluster *kube.Connection, left survey, options Options, out io.Writer) error {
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
	for _, r := range left.runs {
		signs := r.signs(marks.OfOwner(r.owner), left.now)
		signs.isBeating = left.isBeating[r.owner]
		d := decide(r.id, options, signs)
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
