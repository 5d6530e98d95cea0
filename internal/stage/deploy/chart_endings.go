package deploy

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// chartEndings follows the Jobs and Pods of one Helm command that may be deleted as soon as they end: hooks, and Jobs with a TTL.
// As the command's Editor, it learns of them before Helm creates them.
type chartEndings struct {
	helm.Editor
	client objects.Client
	// since is when the command began. A hook that is older is about to be replaced.
	since time.Time

	mu    sync.Mutex
	hooks []*endings.Record
}

// Edit implements helm.Editor.
func (c *chartEndings) Edit(ctx context.Context, release helm.Release, all []manifest.Object) error {
	if err := c.Editor.Edit(ctx, release, all); err != nil {
		return err
	}
	return c.follow(ctx, release, all)
}

// CheckHooks implements helm.Editor.
func (c *chartEndings) CheckHooks(ctx context.Context, release helm.Release, command string, hooks []manifest.Object) error {
	if err := c.Editor.CheckHooks(ctx, release, command, hooks); err != nil {
		return err
	}
	return c.follow(ctx, release, hooks)
}

func (c *chartEndings) follow(ctx context.Context, release helm.Release, all []manifest.Object) error {
	runOnce := slices.DeleteFunc(slices.Clone(all), func(object manifest.Object) bool { return !runsOnce(object) })
	for _, object := range manifest.InNamespace(runOnce, release.Namespace) {
		r, err := c.client.RefOf(ctx, object)
		if err != nil {
			return err
		}
		if helm.IsHook(object) {
			c.followHooks(ctx, []objects.Ref{r})
		} else {
			c.client.ExpectEnding(ctx, r, object)
		}
	}
	return nil
}

// followHooks passes over those that are followed already, and those that print nothing.
func (c *chartEndings) followHooks(ctx context.Context, hooks []objects.Ref) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range hooks {
		isFollowed := slices.ContainsFunc(c.hooks, func(record *endings.Record) bool { return record.Target == r.Target() })
		if (r.Is("batch", "Job") || r.Is("", "Pod")) && r.Name != "" && !isFollowed {
			c.hooks = append(c.hooks, c.client.Endings.Follow(ctx, r.Target(), c.since))
		}
	}
}

// failedHookOutput is empty if no hook has failed. Helm runs none after one that has.
func (c *chartEndings) failedHookOutput(ctx context.Context) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range c.hooks {
		if output := record.FailureOutput(ctx); len(output) > 0 {
			return output
		}
	}
	return nil
}

func (c *chartEndings) forgetHooks() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range c.hooks {
		c.client.Endings.Forget(record.Target)
	}
}
