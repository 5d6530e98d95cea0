package ready

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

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
	var findings []finding
	events := map[string][]*corev1.Event{}
	for _, p := range waiting {
		own := finding{Diagnosis: diag.NotReady(p.Unready)}
		if p.ref.RESTMapping != nil {
			own.record = w.Endings.Of(p.ref.Target())
		}
		if p.object == nil || !p.ref.IsWorkload() && !p.Service {
			findings = append(findings, own)
			continue
		}
		if events[p.ref.Namespace] == nil {
			events[p.ref.Namespace] = w.Events(ctx, p.ref.Namespace)
		}
		ofPods, pods := w.diagnosePods(ctx, p, diag.Facts{Events: events[p.ref.Namespace]})
		for _, f := range ofPods {
			if f.pod == nil || !p.ref.Is("", "Pod") {
				f.Cause = p.Name + ": " + f.Cause
			}
		}
		if len(pods) > 0 {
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

func (w *wait) diagnosePods(ctx context.Context, p pending, facts diag.Facts) (findings []finding, pods []*corev1.Pod) {
	// Until the controller has seen the change, its current pods are the old ones, which may well be broken.
	if objects.IsStale(p.object) {
		return nil, nil
	}
	// Without the right to see more, the object's own status has to do.
	if p.Service {
		pods, _ = w.Selected(ctx, p.ref, p.object)
	} else {
		pods, _ = w.PodsOf(ctx, p.ref, p.object)
		controllers, _ := w.Controllers(ctx, p.ref, p.object, true)
		for _, controller := range controllers {
			if d := diag.RefusedPod(controller, facts); d != nil {
				findings = append(findings, finding{Diagnosis: d})
			}
		}
	}
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil {
			continue
		}
		facts.Pod = pod
		if d := diag.Worst(unstartable(facts), diag.Blocked(facts)); d != nil && (p.ref.Kind() != "Job" || !diag.ProbeFailing(d)) {
			findings = append(findings, finding{Diagnosis: d, pod: pod})
		}
	}
	return findings, pods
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
