package steps

import (
	"cmp"
	"slices"

	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Rights are what the step takes. Those with no namespace are for the run's. sink is told of objects that cannot be known yet.
func (s *Step) Rights(sink result.Sink) (needs []rights.Need) {
	if _, hasObjects := sourceOf(s.Config); hasObjects && (len(s.Objects) == 0 || s.fileTemplates.Deferred() > 0) {
		sink.Warnf("some objects of a %s step are known only during the run, so the rights to them are left out", s.Config.Kind())
	}
	for _, object := range s.Objects {
		if s.Config.Delete != nil {
			needs = append(needs, rights.ToDelete(rights.OnObject(object))...)
		} else {
			needs = append(needs, rights.ToPut(rights.OnObject(object))...)
		}
	}
	return append(needs, rightsOfTarget(s.Config)...)
}

func needOn(target config.Target) rights.Need {
	return rights.OnResource(target.Resource, target.Namespace)
}

func rightsOfTarget(step config.Step) []rights.Need {
	switch {
	case step.Get != nil:
		return []rights.Need{needOn(step.Get.Target).To("get", "list")}
	case step.Delete != nil && step.Delete.Resource+step.Delete.Selector != "":
		return rights.ToDelete(needOn(step.Delete.Target))
	case step.Run != nil:
		return rightsToRun(*step.Run)
	case step.Expose != nil:
		exposed := rights.OnResource(step.Expose.Resource, step.Expose.Namespace)
		return append(rights.ToPut(exposed.Beside("services")), exposed.To("get"))
	case step.Forward != nil:
		return slices.Concat(rights.ToForward(needOn(step.Forward.Target)), rights.ToAwait(needOn(step.Forward.Target)))
	case step.Wait != nil && step.Wait.Istio == "":
		return rollout.Rights(needOn(step.Wait.Target), step.Wait.IsForRollout())
	case step.Event != nil && step.Event.Node+step.Event.Nodes != "":
		// Events about a node go into the default namespace.
		return []rights.Need{rights.OnResource("nodes", "").To("get", "list"), rights.OnResource("events", "default").To("create")}
	case step.Event != nil:
		return []rights.Need{needOn(step.Event.Target).To("get", "list"), needOn(step.Event.Target).Beside("events", "create")}
	}
	return nil
}

func rightsToRun(step config.RunStep) []rights.Need {
	kind := cmp.Or(string(step.Kind), "Deployment")
	if step.Schedule != "" {
		kind = "CronJob"
	}
	workload := rights.OnResource(kind, step.Namespace)
	if step.Expose {
		return slices.Concat(rights.ToPut(workload), rights.ToPut(workload.Beside("services")))
	}
	return rights.ToPut(workload)
}
