package plan

import (
	"context"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/oldpods"
	"github.com/verify/verify/pkg/k8sjob"
)

// deployEndingOldPods is the deployer's Deploy. In the dev loop, it also ends the old pods of each workload that it writes.
func deployEndingOldPods(ctx context.Context, deployer deploy.Deployer, rendered deploy.Rendered) error {
	client := deployer.Client
	if !client.EndsOldPods {
		return deployer.Deploy(ctx, rendered)
	}
	charts := oldpods.FollowCharts(ctx, client, deployer.Helm.Editor)
	defer charts.Close()
	deployer.Helm.Editor = charts

	var whenDone []func()
	defer func() {
		for _, done := range whenDone {
			done()
		}
	}()
	deployer.BeforeUpdate = func(ctx context.Context, r objects.Ref, wanted manifest.Object) {
		whenDone = append(whenDone, oldpods.BeforeApply(ctx, client, r, wanted, k8sjob.ManagedBy))
	}
	onPut, onInstalled := deployer.OnPut, deployer.OnInstalled
	deployer.OnPut = func(r objects.Ref, object manifest.Object) {
		onPut(r, object)
		oldpods.AfterApply(ctx, client, r)
	}
	deployer.OnInstalled = func(r objects.Ref, object manifest.Object) {
		onInstalled(r, object)
		oldpods.AfterApply(ctx, client, r)
	}
	return deployer.Deploy(ctx, rendered)
}
