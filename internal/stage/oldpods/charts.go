package oldpods

import (
	"context"
	"slices"
	"sync"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/safe"
)

const helmManager = "helm"

// Charts ends the old pods of the workloads that Helm upgrades. As Helm's Editor, it learns of them before Helm writes them.
type Charts struct {
	helm.Editor
	client objects.Client

	ctx       context.Context
	stop      context.CancelFunc
	following sync.WaitGroup

	mu sync.Mutex
	// hookEvents has those of each release's hooks.
	hookEvents map[owner.Key][]string
	// whenDone has what BeforeApply has returned.
	whenDone []func()
}

// FollowCharts wraps an Editor. What it returns must be closed.
func FollowCharts(ctx context.Context, c objects.Client, editor helm.Editor) *Charts {
	charts := &Charts{Editor: editor, client: c, hookEvents: map[owner.Key][]string{}}
	charts.ctx, charts.stop = context.WithCancel(ctx)
	return charts
}

// Close is for when Helm has ended.
func (c *Charts) Close() {
	c.stop()
	c.following.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, done := range c.whenDone {
		done()
	}
}

// CheckHooks implements helm.Editor.
func (c *Charts) CheckHooks(ctx context.Context, release helm.Release, command string, hooks []manifest.Object) error {
	c.noteHooks(release, hooks)
	return c.Editor.CheckHooks(ctx, release, command, hooks)
}

// Edit implements helm.Editor.
func (c *Charts) Edit(ctx context.Context, release helm.Release, all []manifest.Object) error {
	if err := c.Editor.Edit(ctx, release, all); err != nil {
		return err
	}
	hookEvents := c.noteHooks(release, all)
	for _, wanted := range manifest.InNamespace(all, release.Namespace) {
		if wanted.GroupVersionKind().Group != "apps" || helm.IsHook(wanted) {
			continue
		}
		r, live := c.liveOf(ctx, release, wanted)
		if live == nil {
			continue
		}
		if mayGetAhead(r, hookEvents) {
			c.beforeApply(ctx, r, wanted)
			// A pause is a generation too.
			_, live = c.liveOf(ctx, release, wanted)
			if live == nil {
				continue
			}
		}
		// Helm may go on until the rollout has finished, by when the controller would have deleted the old pods.
		c.following.Go(safe.Func(c.ctx, func() { endOnceObserved(c.ctx, c.client, r, live.GetGeneration()) }))
	}
	return nil
}

// mayGetAhead is false where that would disturb the release's hooks. One before the upgrade may need the old pods, and its failure
// leaves them in place. One after it may need the new pods, and Helm does not wait for a Deployment that is paused.
func mayGetAhead(r objects.Ref, hookEvents []string) bool {
	waitsForRollout := r.Is("apps", "Deployment") && slices.Contains(hookEvents, "post-upgrade")
	return !slices.Contains(hookEvents, "pre-upgrade") && !waitsForRollout
}

func (c *Charts) beforeApply(ctx context.Context, r objects.Ref, wanted manifest.Object) {
	done := BeforeApply(ctx, c.client, r, wanted, helmManager)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.whenDone = append(c.whenDone, done)
}

// liveOf finds no object unless it is a workload of that release. Helm refuses to write anyone else's.
func (c *Charts) liveOf(ctx context.Context, release helm.Release, wanted manifest.Object) (objects.Ref, manifest.Object) {
	r, err := c.client.RefOf(ctx, wanted)
	if err != nil || !r.RollsOut() {
		return r, nil
	}
	found, _ := c.client.Find(ctx, r) // Helm explains what is wrong
	if len(found) == 0 || owner.ReleaseKeyOf(found[0]) != owner.ReleaseKey(release.Namespace, release.Name) {
		return r, nil
	}
	return r, found[0]
}

// noteHooks gives the events of the release's hooks, among these objects and earlier ones.
func (c *Charts) noteHooks(release helm.Release, all []manifest.Object) []string {
	key := owner.ReleaseKey(release.Namespace, release.Name)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, object := range all {
		c.hookEvents[key] = append(c.hookEvents[key], helm.HookEvents(object)...)
	}
	return c.hookEvents[key]
}
