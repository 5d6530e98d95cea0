package engine

import (
	"testing"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

func TestTheFateOfWhatARunCreated(t *testing.T) {
	passed := []result.Outcome{result.Passed, result.Passed}
	failed := []result.Outcome{result.Passed, result.Failed}
	stopped := []result.Outcome{result.Passed, result.Cancelled}
	for _, c := range []struct {
		application plan.Application
		keep        k8sjob.Keep
		outcomes    []result.Outcome
		want        fate
	}{
		{plan.DeployForRun, k8sjob.KeepNever, passed, isRemoved},
		{plan.DeployForRun, k8sjob.KeepNever, failed, isRemoved},
		{plan.DeployForRun, k8sjob.KeepFailed, passed, isRemoved},
		{plan.DeployForRun, k8sjob.KeepFailed, stopped, isRemoved},
		{plan.DeployForRun, k8sjob.KeepFailed, failed, isKept},
		{plan.DeployForRun, k8sjob.KeepAlways, passed, isKept},
		{plan.DeployToStay, k8sjob.KeepNever, passed, staysDeployed},
		{plan.DeployToStay, k8sjob.KeepAlways, passed, staysDeployed},
		{plan.DeployToStay, k8sjob.KeepNever, stopped, isRemoved},
		{plan.DeployToStay, k8sjob.KeepFailed, failed, isKept},
	} {
		if got := fateOf(c.application, c.keep, c.outcomes); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
