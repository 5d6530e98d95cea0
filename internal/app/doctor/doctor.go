// Package doctor checks whether a cluster is fit to run a config, without changing anything in it.
package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Needs is what a config asks of a cluster.
type Needs struct {
	// Namespace is checked if there are no Jobs.
	Namespace string
	// IsEphemeral says that each run makes that namespace.
	IsEphemeral bool
	Jobs        []*k8sjob.Plan
	// Grants are the rights that all but the Jobs need.
	Grants []rights.Grant
	// Events says that the run records Events.
	Events bool
	// Shell says that shells are opened in the pods of the Jobs.
	Shell bool
}

func (n Needs) namespaces() []string {
	names := map[string]bool{}
	for _, plan := range n.Jobs {
		names[plan.Job.Namespace] = true
	}
	if len(names) == 0 {
		return []string{n.Namespace}
	}
	return sortedKeys(names)
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

type grade string

const (
	fine    grade = "ok"
	warning grade = "warn"
	unknown grade = "?"
	waiting grade = "wait"
	failure grade = "FAIL"
)

type doctor struct {
	client kubernetes.Interface
	// retry has the least patience: a doctor is asked when something is wrong.
	retry kube.Retry
	out   io.Writer
	unfit bool
}

// Examine prints a line for each check, and reports whether none failed.
func Examine(ctx context.Context, cluster *kube.Connection, needs Needs, out io.Writer) bool {
	d := &doctor{client: cluster.Client, out: out}
	d.retry.Stalled = d.noteLogin
	if !d.checkServer(ctx, cluster) {
		return false
	}
	for _, namespace := range needs.namespaces() {
		if needs.IsEphemeral && namespace == needs.Namespace {
			continue
		}
		var jobs []*batchv1.Job
		for _, plan := range needs.Jobs {
			if plan.Job.Namespace == namespace {
				jobs = append(jobs, plan.Job)
			}
		}
		d.checkNamespace(ctx, namespace, jobs)
	}
	grants := needs.grants()
	for _, namespace := range sortedKeys(grants) {
		d.checkRights(ctx, namespace, grants[namespace])
	}
	return !d.unfit
}

// noteLogin tells the user of the one stall that they can end.
func (d *doctor) noteLogin(err error) {
	if kube.IsLoggingIn(err) {
		d.report(waiting, "login", diag.Refused("log in", err, diag.Siblings{}).Cause)
	}
}

func (d *doctor) report(g grade, check, finding string, details ...string) {
	d.unfit = d.unfit || g == failure
	_, _ = fmt.Fprintf(d.out, "%-5s %-12s %s\n", g, check, finding)
	for _, detail := range details {
		_, _ = fmt.Fprintf(d.out, "%19s%s\n", "", detail)
	}
}

func (d *doctor) fail(check string, diagnosis *result.Diagnosis) {
	details := slices.Clone(diagnosis.Evidence)
	if diagnosis.Fix != "" {
		details = append(details, "fix: "+diagnosis.Fix)
	}
	d.report(failure, check, diagnosis.Cause, details...)
}

// cannotTell is no failure if the user merely may not look: tests do not need to.
func (d *doctor) cannotTell(check string, err error) {
	diagnosis := diag.Refused("check this", err, diag.Siblings{})
	if apierrors.IsForbidden(err) {
		d.report(unknown, check, "not checked ("+diagnosis.Cause+")")
	} else {
		d.fail(check, diagnosis)
	}
}

func (d *doctor) checkServer(ctx context.Context, cluster *kube.Connection) bool {
	body, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) ([]byte, error) {
		return d.client.Discovery().RESTClient().Get().AbsPath("/version").Do(ctx).Raw()
	})
	if err != nil {
		d.fail("connection", diag.Refused("reach context "+cluster.Context, err, diag.Siblings{}))
		return false
	}
	d.report(fine, "connection", fmt.Sprintf("context %s, at %s", cluster.Context, cluster.Config.Host))
	var info version.Info
	_ = json.Unmarshal(body, &info) // an unreadable version is reported as such
	switch parsed, err := utilversion.ParseGeneric(info.GitVersion); {
	case err != nil:
		d.report(unknown, "version", fmt.Sprintf("the server reports %q", info.GitVersion))
	case parsed.LessThan(utilversion.MajorMinor(1, 27)):
		d.report(failure, "version", "Kubernetes "+info.GitVersion+" lacks the pod labels by which Jobs are followed; 1.27 is the least")
	default:
		d.report(fine, "version", "Kubernetes "+info.GitVersion)
	}
	return true
}
