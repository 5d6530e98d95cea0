package ready

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// finding is a diagnosis with the pod whose output belongs to it, if any.
type finding struct {
	*result.Diagnosis
	pod *corev1.Pod
	// record, if any, has kept the output of a Job whose pods may be gone.
	record *endings.Record
}

func (w *wait) outputOf(ctx context.Context, f finding) []string {
	output := lastLines(ctx, w.Client, f.pod, 20)
	if len(output) == 0 && f.record != nil {
		return f.record.FailureOutput(ctx)
	}
	return output
}

// diagnose returns the finding that leaves the least hope.
func (w *wait) diagnose(ctx context.Context, waiting []pending) finding {
	parts := make([]podsAndControllers, len(waiting))
	subjectsIn := map[string][]types.UID{}
	for i, p := range waiting {
		parts[i] = w.partsOf(ctx, p)
		subjectsIn[p.ref.Namespace] = append(subjectsIn[p.ref.Namespace], parts[i].uids()...)
	}
	var facts diag.Facts
	for namespace, subjects := range subjectsIn {
		facts.Events = append(facts.Events, w.Events(ctx, namespace, subjects...)...)
	}

	var findings []finding
	for i, p := range waiting {
		own := finding{Diagnosis: diag.NotReady(p.Unready)}
		if p.ref.RESTMapping != nil {
			own.record = w.Endings.Of(p.ref.Target())
		}
		ofPods := diagnosePods(p, parts[i], facts)
		for _, f := range ofPods {
			if f.pod == nil || !p.ref.Is("", "Pod") {
				f.Cause = p.Name + ": " + f.Cause
			}
		}
		if pods := parts[i].pods; len(pods) > 0 {
			own.pod = slices.MaxFunc(pods, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		}
		findings = append(findings, ofPods...)
		// A Service whose pods are on their way lacks nothing itself.
		if !p.Service || len(ofPods) == 0 {
			findings = append(findings, own)
		}
	}
	return slices.MinFunc(findings, func(a, b finding) int { return rank(a) - rank(b) })
}

func rank(f finding) int {
	order := 2 * slices.Index([]result.State{result.Hopeless, result.MayHeal, result.Progressing}, f.State)
	if diag.Routine(f.Diagnosis) {
		order++
	}
	return order
}

// podsAndControllers are the objects whose state and Events can say why a workload or a Service is not ready.
type podsAndControllers struct {
	pods        []*corev1.Pod
	controllers []types.UID
}

func (parts podsAndControllers) uids() []types.UID {
	uids := slices.Clone(parts.controllers)
	for _, pod := range parts.pods {
		uids = append(uids, pod.UID)
	}
	return uids
}

func (w *wait) partsOf(ctx context.Context, p pending) podsAndControllers {
	var parts podsAndControllers
	// Until the controller has seen the change, its current pods are the old ones, which may well be broken.
	if p.object == nil || objects.IsStale(p.object) {
		return parts
	}
	// Without the right to see more, the object's own status has to do.
	if p.Service {
		parts.pods, _ = w.Selected(ctx, p.ref, p.object)
	} else if p.ref.IsWorkload() {
		parts.pods, _ = w.PodsOf(ctx, p.ref, p.object)
		parts.controllers, _ = w.Controllers(ctx, p.ref, p.object, true)
	}
	return parts
}

func diagnosePods(p pending, parts podsAndControllers, facts diag.Facts) []finding {
	var findings []finding
	for _, controller := range parts.controllers {
		if d := diag.RefusedPod(controller, facts); d != nil {
			findings = append(findings, finding{Diagnosis: d})
		}
	}
	for _, pod := range parts.pods {
		if pod.DeletionTimestamp != nil {
			continue
		}
		facts.Pod = pod
		if d := diag.Worst(unstartable(facts), diag.Blocked(facts)); d != nil && (p.ref.Kind() != "Job" || !diag.ProbeFailing(d)) {
			findings = append(findings, finding{Diagnosis: d, pod: pod})
		}
	}
	return findings
}

// unstartable finds a container whose command cannot be run, which no restart will change.
func unstartable(facts diag.Facts) *result.Diagnosis {
	for _, status := range slices.Concat(facts.Pod.Status.InitContainerStatuses, facts.Pod.Status.ContainerStatuses) {
		if exit, exited := diag.ExitOf(facts, status.Name, nil); exited && exit.Reason == "StartError" && status.State.Running == nil {
			return diag.Judge(exit).Diagnosis
		}
	}
	return nil
}
