package ready

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/diag"
)

func degraded(status string) *diag.Unready { return &diag.Unready{Status: status, Degraded: true} }

func TestKindsWithAStatusOfTheirOwn(t *testing.T) {
	const (
		second      = "metadata: {name: a, generation: 2}\n"
		application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\n" + second
		rollout     = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\n" + second
		release     = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n" + second
		repository  = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\n" + second
		widget      = "apiVersion: example.com/v1\nkind: Widget\n" + second
		sound       = "health: {status: Healthy}, sync: {status: Synced}"
		comparedV1  = "status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {source: {targetRevision: v1}}}}"
		isReady     = "{type: Ready, status: 'True', observedGeneration: 2}"
	)
	notCompared := inProgress("Argo CD has not yet compared it with its current source")
	for name, c := range map[string]struct {
		object string
		want   *diag.Unready
	}{
		"a new Application":  {application, inProgress(notSeenYet)},
		"healthy and synced": {application + "status: {" + sound + ", operationState: {phase: Succeeded}}", nil},
		"out of sync": {
			application + "status: {health: {status: Healthy}, sync: {status: OutOfSync}}",
			inProgress("its health is Healthy, and its sync status OutOfSync"),
		},
		"degraded": {
			application + "status: {health: {status: Degraded, message: down}, sync: {status: Synced}}",
			degraded("its health is Degraded, and its sync status Synced: down"),
		},
		"a source that cannot be read": {
			application + "status: {conditions: [{type: ComparisonError, message: no repo}]}",
			degraded("its health is Unknown, and its sync status Unknown; ComparisonError: no repo"),
		},
		"a sync that was asked for": {application + "operation: {sync: {}}\nstatus: {" + sound + "}", inProgress("a sync is under way")},
		"a running sync": {
			application + "status: {" + sound + ", operationState: {phase: Running}}", inProgress("a sync is under way"),
		},
		"a failed sync": {
			application + "status: {" + sound + ", operationState: {phase: Failed, message: hook}}",
			degraded("its last sync has failed: hook"),
		},
		"synced with an earlier source": {application + "spec: {source: {targetRevision: v2}}\n" + comparedV1, notCompared},
		"synced before it had several":  {application + "spec: {sources: [{targetRevision: v2}]}\n" + comparedV1, notCompared},
		"synced with this source":       {application + "spec: {source: {targetRevision: v1, directory: {recurse: false}}}\n" + comparedV1, nil},

		"a new Rollout":          {rollout, inProgress(notSeenYet)},
		"a healthy Rollout":      {rollout + "status: {observedGeneration: '2', phase: Healthy}", nil},
		"healthy before an edit": {rollout + "status: {observedGeneration: '1', phase: Healthy}", inProgress(notSeenYet)},
		"a paused Rollout":       {rollout + "status: {observedGeneration: '2', phase: Paused, message: step}", inProgress("it is Paused: step")},
		"an aborted Rollout":     {rollout + "status: {observedGeneration: '2', phase: Degraded}", failed("it is Degraded")},

		"a new Flux object": {release, inProgress(notSeenYet)},
		"a ready one":       {release + "status: {conditions: [" + isReady + "]}", nil},
		"ready before an edit": {
			release + "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}", inProgress(notSeenYet),
		},
		"a suspended one": {release + "spec: {suspend: true}", degraded("it is suspended, so its current spec is not reconciled")},
		"one that is retried": {
			release + "status: {observedGeneration: -1, conditions: [{type: Ready, status: 'False', observedGeneration: 2, reason: NoChart}]}",
			inProgress("NoChart"),
		},
		"one with a new revision": {
			release + "status: {observedGeneration: 2, conditions: [" + isReady + ", {type: Reconciling, status: 'True', reason: Progressing}]}",
			inProgress("Progressing"),
		},
		"a stalled one": {
			release + "status: {observedGeneration: 2, conditions: [{type: Stalled, status: 'True', reason: RetriesExceeded}]}",
			failed("RetriesExceeded"),
		},
		"one that never has a status": {repository + "spec: {type: oci}", nil},

		"another kind whose generation is a string": {widget + "status: {observedGeneration: '2'}", nil},
		"and is behind": {
			widget + "status: {observedGeneration: '1'}",
			inProgress("Widget generation is 2, but latest observed generation is 1"),
		},
		"or is a hash": {widget + "status: {observedGeneration: 5d4f}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := judgeByKind(parse(t, c.object))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
