package daemon

import (
	"context"

	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

func (e *Engine) labels() map[string]string {
	return map[string]string{
		k8sjob.ManagedByLabel: k8sjob.ManagedBy, k8sjob.RunIDLabel: e.options.RunID, "skaffold.dev/run-id": e.options.RunID,
		marks.OwnerAnnotation: marks.Owner(),
	}
}

// sharedNetwork names the run's network. The first task to ask creates it, and has it removed when the run ends.
// If that fails, the next task tries again.
func (e *Engine) sharedNetwork(ctx context.Context, scope *runner.Scope) (string, error) {
	return e.network.Get(ctx, func(ctx context.Context) (string, error) {
		if e.options.Network == "" {
			return e.createNetwork(ctx, scope)
		}
		_, err := call(ctx, func(ctx context.Context) (client.NetworkInspectResult, error) {
			return e.client.NetworkInspect(ctx, e.options.Network, client.NetworkInspectOptions{})
		})
		return e.options.Network, err
	})
}

func (e *Engine) createNetwork(ctx context.Context, scope *runner.Scope) (string, error) {
	name := "verify-" + k8sjob.NewID()
	resource := result.Resource{Kind: "Docker network", Name: name, Remove: "docker network rm " + shell.Operand(name)}
	scope.Emit(result.Event{Kind: result.Creating, Resource: &resource})
	created, err := call(ctx, func(ctx context.Context) (client.NetworkCreateResult, error) {
		return e.client.NetworkCreate(ctx, name, client.NetworkCreateOptions{Labels: e.labels()})
	})
	if err != nil {
		scope.Emit(result.Event{Kind: result.Released, Resource: &resource})
		return "", err
	}
	scope.Defer(resource, func(ctx context.Context) error { return e.removeNetwork(ctx, created.ID) })
	return name, nil
}

func (e *Engine) removeNetwork(ctx context.Context, id string) error {
	_, err := call(ctx, func(ctx context.Context) (client.NetworkRemoveResult, error) {
		return e.client.NetworkRemove(ctx, id, client.NetworkRemoveOptions{})
	})
	return unlessGone(err)
}
