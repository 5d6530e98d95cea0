// Package daemon runs a test as a container in a Docker engine.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	dockerconfig "github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/connhelper"
	dockercontext "github.com/docker/cli/cli/context/docker"
	"github.com/docker/cli/cli/context/store"
	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// callLimit ends a call to an engine that has hung.
const callLimit = time.Minute

// Options configure an Engine.
type Options struct {
	RunID string
	// Network is an existing network to use. By default the run gets its own.
	Network string
	// Patience is how long to retry a pull that may heal.
	Patience time.Duration
}

// Engine runs the containers of one run.
type Engine struct {
	options Options
	client  *client.Client

	// pulls lets the tests that share an image pull it once.
	pulls   memo.Map[string, struct{}]
	network memo.Value[string]
}

// Open finds the engine as the docker command does. It sends no request yet.
func Open(options Options) (*Engine, error) {
	c, err := NewClient()
	if err != nil {
		return nil, err
	}
	return &Engine{options: options, client: c}, nil
}

// NewRound returns an Engine that shares e's client but remembers no pulls and no network.
// Closing either of them ends the connection of both.
func (e *Engine) NewRound() *Engine {
	return &Engine{options: e.options, client: e.client}
}

// Close ends the connection.
func (e *Engine) Close() { _ = e.client.Close() }

// Host is where the engine is.
func (e *Engine) Host() string { return e.client.DaemonHost() }

// NewClient follows DOCKER_HOST, else DOCKER_CONTEXT, else the current context.
// If none of them names an engine, it takes Podman's socket where Docker has none.
func NewClient() (*client.Client, error) {
	options, err := clientOptions()
	if err != nil {
		return nil, err
	}
	c, err := client.New(options...)
	if err != nil {
		return nil, fmt.Errorf("cannot use the Docker engine: %w", err)
	}
	return c, nil
}

func clientOptions() ([]client.Opt, error) {
	host := os.Getenv(client.EnvOverrideHost)
	contextName := cmp.Or(os.Getenv("DOCKER_CONTEXT"), dockerconfig.LoadDefaultConfigFile(io.Discard).CurrentContext, "default")
	podman := podmanHost(os.Getenv("XDG_RUNTIME_DIR"), fileExists)
	switch {
	case host != "":
		return hostOptions(host), nil
	case contextName != "default":
		options, err := contextOptions(contextName)
		if err != nil {
			return nil, fmt.Errorf("cannot use Docker context %q: %w", contextName, err)
		}
		return options, nil
	case podman != "":
		return []client.Opt{client.FromEnv, client.WithHost(podman)}, nil
	}
	return []client.Opt{client.FromEnv}, nil
}

// hostOptions adds the dialer that an ssh:// host needs. The client explains a host that cannot be parsed.
func hostOptions(host string) []client.Opt {
	ssh, err := connhelper.GetConnectionHelper(host)
	if err != nil || ssh == nil {
		return []client.Opt{client.FromEnv}
	}
	return []client.Opt{client.FromEnv, client.WithHost(ssh.Host), client.WithDialContext(ssh.Dialer)}
}

func contextOptions(name string) ([]client.Opt, error) {
	endpointType := store.EndpointTypeGetter(dockercontext.DockerEndpoint, func() any { return &dockercontext.EndpointMeta{} })
	contexts := store.New(dockerconfig.ContextStoreDir(), store.NewConfig(func() any { return &struct{}{} }, endpointType))
	metadata, err := contexts.GetMetadata(name)
	if err != nil {
		return nil, err
	}
	meta, err := dockercontext.EndpointFromContext(metadata)
	if err != nil {
		return nil, err
	}
	endpoint, err := dockercontext.WithTLSData(contexts, name, meta)
	if err != nil {
		return nil, err
	}
	return endpoint.ClientOpts()
}

func isUnreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || client.IsErrConnectionFailed(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func refused(action string, err error) *result.Diagnosis {
	return diag.EngineRefused(diag.EngineCall{Action: action, Message: engineMessage(err), Unreachable: isUnreachable(err)})
}

func engineMessage(err error) string {
	return strings.TrimPrefix(err.Error(), "Error response from daemon: ")
}

// call is for requests that must not be cut off half-way, or the clean-up could not know what exists.
func call[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
	defer cancel()
	return request(ctx)
}

func unlessGone(err error) error {
	if cerrdefs.IsNotFound(err) {
		return nil
	}
	return err
}
