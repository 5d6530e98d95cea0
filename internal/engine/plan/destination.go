package plan

import (
	"cmp"
	"context"

	"github.com/verify/verify/internal/stage/build"
)

// chooseDestination settles what all builds share. It is the only part of planning that may ask the cluster.
func (p *planner) chooseDestination(ctx context.Context, surveyor build.Surveyor) error {
	plan := p.plan
	options := plan.Settings.Build
	options.Registry = plan.values.registry
	options.Destination = build.Destination{Docker: plan.Requires.Docker}
	// A build by itself is for a cluster, even if there is none at hand.
	isBuildOnly := plan.Request.Builds == BuildAll
	if plan.Requires.Cluster || isBuildOnly {
		options.Destination.KubeContext = cmp.Or(plan.Target.Context, build.NoContext)
		options.Destination.Local = plan.Target.Local
	}
	if surveyor != nil && len(p.toBuild) > 0 {
		survey := build.Survey{
			Cluster:       surveyor,
			ChecksNodes:   *cmp.Or(plan.Settings.CheckNodePlatforms, new(!isBuildOnly)),
			HasRepository: plan.Settings.DefaultRepo != nil || options.Registry.DefaultRepo != "",
			Warnf:         p.warnf,
		}
		var err error
		options, err = survey.Complete(ctx, p.toBuild, options)
		if err != nil {
			return err
		}
	}
	plan.values.registry = options.Registry
	p.sharedBuild = options
	return nil
}
