package plan

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/stage/build/builder"
)

// leavesRoutesToTests reports whether the tests, and not the wait for the Services, see to the nodes' routes.
// A step that could use a Service before the tests rules that out.
func (p *planner) leavesRoutesToTests() bool {
	mayUseRoutes := func(s *step) bool { return s.Config.Forward == nil }
	return len(p.warmTests()) > 0 && p.plan.Settings.Build.Mode() != builder.ModeDev && !slices.ContainsFunc(p.setup, mayUseRoutes)
}

// areNew reports whether this run has created all of the Services. A route to any other may work, and yet still lead to an older pod.
func areNew(task work.Task, services []objects.Ref) bool {
	ledger := task.Ledger.For(task.ID)
	return !slices.ContainsFunc(services, func(r objects.Ref) bool { return !ledger.Holds(owner.KeyOf(r)) })
}

// expectRoutes is for Services whose pods are ready.
func expectRoutes(ctx context.Context, task work.Task, refs []objects.Ref) error {
	var services []*corev1.Service
	for _, r := range refs {
		found, err := task.Objects().Require(ctx, r)
		if err != nil {
			return err
		}
		service, err := objects.As[corev1.Service](found[0])
		if err != nil {
			return err
		}
		services = append(services, service)
	}
	task.Routes.Expect(services, time.Now().Add(task.Objects().RouteDelay))
	return nil
}
