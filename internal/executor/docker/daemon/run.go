package daemon

import (
	"context"
	"regexp"
	"strings"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// Run returns the verdict once the container is gone. Its events go to sink,
// and scope gets the removal of what the run's containers share.
func (e *Engine) Run(ctx context.Context, spec Spec, scope *runner.Scope, sink result.Sink) (verdict result.Verdict) {
	limited := ctx
	if spec.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, spec.Timeout)
		defer cancel()
	}
	stopped := func(started bool, blocker *result.Diagnosis) result.Verdict {
		switch {
		case ctx.Err() != nil:
			return result.Verdict{Outcome: result.Cancelled}
		case limited.Err() != nil:
			return diag.OutOfTime(diag.Ending{Timeout: spec.Timeout}, started, blocker)
		}
		return result.Verdict{Outcome: result.Error, Diagnosis: blocker}
	}
	if blocker := e.ensureImage(limited, spec.Container, sink); blocker != nil {
		return stopped(false, blocker)
	}
	if spec.CommandFor != nil {
		entrypoint, cmd, err := e.ImageCommand(limited, spec.Container.Image)
		if err != nil {
			return stopped(false, refused("read the image's entrypoint", err))
		}
		spec.Container.Command, spec.Container.Args = spec.CommandFor(entrypoint, cmd), nil
	}
	sink.Enter(result.Starting)
	networkName, err := e.sharedNetwork(ctx, scope)
	if err != nil {
		return stopped(false, refused("set up the Docker network", err))
	}
	services := &serviceSet{Engine: e, test: spec, network: networkName, sink: sink}
	defer services.dispose(ctx, &verdict)
	if unready := services.startAll(limited); unready != nil {
		verdict = stopped(false, unready.Diagnosis)
		verdict.LastLines = unready.LastLines
		return verdict
	}
	spec.hosts = services.hosts

	id, resource, blocker := e.createAnnounced(ctx, spec, networkName, sink)
	if resource != nil {
		defer e.dispose(ctx, spec.Keep, *resource, networkName, &verdict, sink)
	}
	if blocker != nil {
		return stopped(false, blocker)
	}
	if spec.OnCreated != nil {
		spec.OnCreated(id)
	}
	if err := e.copyIn(ctx, spec, id); err != nil {
		return stopped(false, refused("copy the test's files into the container", err))
	}
	ended := e.follow(limited, spec, id, sink)
	sink.Enter(result.Finishing)
	verdict = ended.verdict
	if verdict.Outcome == result.Cancelled {
		verdict = stopped(ended.started, nil)
		verdict.LastLines = ended.verdict.LastLines
	}
	if ended.started && spec.OutputsDir != "" {
		verdict.Losses = e.copyOut(ctx, spec, id, sink)
	}
	return verdict
}

// createAnnounced gives a resource if the container may exist. That goes by name, since a create whose reply was lost gave no id.
func (e *Engine) createAnnounced(
	ctx context.Context, spec Spec, networkName string, sink result.Sink,
) (id string, resource *result.Resource, blocker *result.Diagnosis) {
	name := strings.TrimLeft(notInName.ReplaceAllString(spec.Test, "-"), "_.-")
	name = "verify-" + name[:min(len(name), 40)] + "-" + k8sjob.NewID()
	resource = &result.Resource{
		Kind: "Docker container", Name: name,
		Inspect: []string{"docker logs " + shell.Operand(name), "docker inspect " + shell.Operand(name)},
		Remove:  "docker rm --force --volumes " + shell.Operand(name),
	}
	sink(result.Event{Kind: result.Creating, Resource: resource})
	id, err := e.create(ctx, spec, name, networkName)
	if err == nil {
		return id, resource, nil
	}
	if !isUnreachable(err) {
		sink(result.Event{Kind: result.Released, Resource: resource})
		resource = nil
	}
	return "", resource, refused("create the container", err)
}

func (e *Engine) create(ctx context.Context, spec Spec, name, networkName string) (id string, err error) {
	options := client.ContainerCreateOptions{Name: name}
	options.Config, options.HostConfig = spec.config()
	options.Config.Labels, options.HostConfig.NetworkMode = e.labels(), container.NetworkMode(networkName)
	// As with Skaffold, containers reach each other by their names.
	if options.HostConfig.NetworkMode.IsUserDefined() && !spec.isUnlisted {
		options.NetworkingConfig = &network.NetworkingConfig{
			EndpointsConfig: map[string]*network.EndpointSettings{networkName: {Aliases: []string{spec.Container.Name}}},
		}
	}
	created, err := call(ctx, func(ctx context.Context) (client.ContainerCreateResult, error) {
		return e.client.ContainerCreate(ctx, options)
	})
	return created.ID, err
}

func (e *Engine) dispose(ctx context.Context, keep k8sjob.Keep, resource result.Resource, networkName string, verdict *result.Verdict, sink result.Sink) {
	if keep.Keeps(verdict.Outcome) {
		verdict.Kept = append(verdict.Kept, resource)
		// One that is still running would keep the run's network from being removed.
		_, _ = call(ctx, func(ctx context.Context) (client.NetworkDisconnectResult, error) {
			return e.client.NetworkDisconnect(ctx, networkName, client.NetworkDisconnectOptions{Container: resource.Name, Force: true})
		})
		return
	}
	if err := e.removeContainer(ctx, resource.Name); err != nil {
		verdict.Leftovers = append(verdict.Leftovers, result.Leftover{Resource: resource, Cause: refused("remove the container", err).Cause})
		return
	}
	sink(result.Event{Kind: result.Released, Resource: &resource})
}

// removeContainer returns once it is gone, also if someone else is removing it.
func (e *Engine) removeContainer(ctx context.Context, id string) error {
	_, err := call(ctx, func(ctx context.Context) (removed client.ContainerRemoveResult, err error) {
		for backoff := (kube.Backoff{}); ; {
			removed, err = e.client.ContainerRemove(ctx, id, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
			if !cerrdefs.IsConflict(err) || !kube.Sleep(ctx, backoff.Next()) {
				return removed, err
			}
		}
	})
	return unlessGone(err)
}
