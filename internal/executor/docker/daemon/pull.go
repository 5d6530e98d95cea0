package daemon

import (
	"context"
	"fmt"
	"sync"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/go-units"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/moby/moby/api/pkg/authconfig"
	"github.com/moby/moby/api/types/jsonstream"
	"github.com/moby/moby/api/types/registry"
	"github.com/moby/moby/client"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const progressPeriod = 3 * time.Second

// ensureImage returns nil once the engine has the image. If ctx ends, it says what was in the way.
func (e *Engine) ensureImage(ctx context.Context, c corev1.Container, sink result.Sink) *result.Diagnosis {
	if c.ImagePullPolicy != corev1.PullAlways {
		_, err := e.client.ImageInspect(ctx, c.Image)
		switch {
		case err == nil:
			return nil
		case isUnreachable(err):
			return refused("look for the image", err)
		case c.ImagePullPolicy == corev1.PullNever && cerrdefs.IsNotFound(err):
			return diag.NeverPulled(c.Image, c.Name)
		}
	}
	sink.Enter(result.Pulling)
	blocker := diag.Pulling(c.Image)
	for began, told := time.Now(), ""; ; {
		err := e.pullOnce(ctx, c.Image, sink)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return blocker
		case client.IsErrConnectionFailed(err):
			return refused("pull the image", err)
		}
		blocker = diag.Pull(c.Image, c.Name, engineMessage(err))
		if e.has(ctx, c.Image) {
			blocker.Fix += " The engine has an image of that name: `useLocalImages: true` uses it without pulling."
		}
		if blocker.State == result.Hopeless || time.Since(began) >= e.options.Patience {
			return blocker
		}
		if told != blocker.Code {
			told = blocker.Code
			sink(result.Event{Kind: result.Blocked, Diagnosis: blocker})
		}
		if !kube.Sleep(ctx, progressPeriod) {
			return blocker
		}
	}
}

func (e *Engine) has(ctx context.Context, image string) bool {
	_, err := e.client.ImageInspect(ctx, image)
	return err == nil
}

func (e *Engine) pullOnce(ctx context.Context, image string, sink result.Sink) error {
	_, err := e.pulls.Get(ctx, image, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, e.download(ctx, image, sink)
	})
	return err
}

func (e *Engine) download(ctx context.Context, image string, sink result.Sink) error {
	var meter pullMeter
	defer meter.report(ctx, image, sink)()
	credentials, err := credentialsFor(ctx, image)
	if err != nil {
		sink.Warnf("pulling %s without credentials: %v", image, err)
	}
	response, err := e.client.ImagePull(ctx, image, client.ImagePullOptions{RegistryAuth: credentials})
	if err != nil {
		return err
	}
	for message, err := range response.JSONMessages(ctx) {
		if err != nil {
			return err
		} else if message.Error != nil {
			return message.Error
		}
		meter.note(message)
	}
	return ctx.Err()
}

// credentialsFor asks Docker's config and credential helpers.
func credentialsFor(ctx context.Context, image string) (string, error) {
	reference, err := name.ParseReference(image)
	if err != nil {
		return "", nil //nolint:nilerr // the pull says what is wrong with the name
	}
	authenticator, err := authn.Resolve(ctx, authn.DefaultKeychain, reference.Context())
	if err != nil {
		return "", err
	}
	found, err := authn.Authorization(ctx, authenticator)
	if err != nil {
		return "", err
	}
	return authconfig.Encode(registry.AuthConfig{
		Username: found.Username, Password: found.Password, IdentityToken: found.IdentityToken, RegistryToken: found.RegistryToken,
	})
}

// pullMeter sums the progress of an image's layers.
type pullMeter struct {
	mu     sync.Mutex
	layers map[string]jsonstream.Progress
}

func (m *pullMeter) note(message jsonstream.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.layers == nil {
		m.layers = map[string]jsonstream.Progress{}
	}
	if message.Status == "Downloading" && message.Progress != nil {
		m.layers[message.ID] = *message.Progress
	} else if layer, known := m.layers[message.ID]; known && message.Status == "Download complete" {
		m.layers[message.ID] = jsonstream.Progress{Current: layer.Total, Total: layer.Total}
	}
}

func (m *pullMeter) String() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var current, total int64
	for _, layer := range m.layers {
		current, total = current+layer.Current, total+layer.Total
	}
	if total == 0 {
		return "waiting for the registry"
	}
	return fmt.Sprintf("%s of %s", units.HumanSize(float64(current)), units.HumanSize(float64(total)))
}

// report tells of the progress until stop is called.
func (m *pullMeter) report(ctx context.Context, image string, sink result.Sink) (stop func()) {
	sink.Progressf("pulling %s", image)
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(safe.Func(ctx, func() {
		for kube.Sleep(ctx, progressPeriod) {
			sink.Progressf("pulling %s: %s", image, m)
		}
	}))
	return func() { cancel(); reporting.Wait() }
}
