// Package loader copies images into the nodes of kind, k3d and minikube, with those programs.
package loader

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/result"
)

// attempts allows for k3d, which loses an image now and then.
const attempts = 2

// Loader loads into one cluster. Its zero value is none.
type Loader struct{ cluster site.Local }

// For gives none unless the cluster's product can load images.
func For(cluster site.Local) Loader {
	switch cluster.Product {
	case site.Kind, site.K3d, site.Minikube:
		return Loader{cluster: cluster}
	default:
		return Loader{}
	}
}

// Exists is false for the zero value.
func (l Loader) Exists() bool { return l != Loader{} }

func (l Loader) String() string {
	return fmt.Sprintf("%s cluster %s", l.cluster.Product, l.cluster.Name)
}

// Image is one that has been built and not pushed.
type Image struct {
	Name store.Name
	ID   string
	// Archive is the file that holds it, or empty if the engine does.
	Archive string
}

func (i Image) reference() string { return i.Name.Pinned(i.ID) }

// Load goes by what the nodes have, since k3d and minikube exit with 0 when a load fails.
func (l Loader) Load(ctx context.Context, image Image, sink result.Sink) error {
	// minikube lists an image that any one of its nodes has.
	if l.cluster.Product != site.Minikube && l.look(ctx, image.reference()).isEverywhere() {
		return nil
	}
	// The loaders read the engine with the docker command, or through its socket.
	if image.Archive == "" && store.EngineProgram() != "docker" {
		scratch, err := os.MkdirTemp("", "verify-build-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		image.Archive = filepath.Join(scratch, "image.tar")
		if err := store.SaveFromEngine(ctx, image.ID, image.Name, image.Archive); err != nil {
			return err
		}
	}

	// Two imports of k3d would share one container, and a file that is named by the second.
	unlock, err := store.Lock(ctx, l.String(), func() { sink.Progressf("waiting for another image to be loaded into %s", l) })
	if err != nil {
		return err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		err = l.loadOnce(ctx, image, sink)
		if !errors.Is(err, errLost) || attempt == attempts {
			break
		}
		sink.Warnf("the load will be tried again: %v", err)
	}
	if err != nil {
		return fmt.Errorf("cannot load %s into %s: %w", image.reference(), l, err)
	}
	return nil
}

var (
	errLost = errors.New("the loader exited with code 0, but the image was lost")
	// complaint matches the lines in which k3d and minikube tell of a failure.
	complaint = regexp.MustCompile(`ERRO\W|FATA\W|level=(error|fatal)|(?i)failed (to import|to load|pushing)|was not found`)
)

func (l Loader) loadOnce(ctx context.Context, image Image, sink result.Sink) error {
	sink.Progressf("loading %s into %s", image.Name.Tagged(), l)
	var complaints []string
	runner := tool.Runner{Sink: func(event result.Event) {
		if complaint.MatchString(event.Text) {
			complaints = append(complaints, strings.TrimPrefix(event.Text, "| "))
		}
		sink(event)
	}}
	if err := runner.Run(ctx, l.command(image)...); err != nil {
		return err
	}
	nodes := l.look(ctx, image.reference())
	switch {
	case len(nodes.lacking) > 0:
		return fmt.Errorf("%w: it is not on %s", errLost, strings.Join(nodes.lacking, ", "))
	case len(complaints) > 0 && (l.cluster.Product == site.Minikube || !nodes.isEverywhere()):
		return fmt.Errorf("%w: %s", errLost, complaints[0])
	}
	// If the nodes could not be asked, a pod that lacks the image is diagnosed. Under its name, it can get no other.
	return ctx.Err()
}

func (l Loader) command(image Image) []string {
	source := image.reference()
	if image.Archive != "" {
		source = image.Archive
	}
	switch {
	case l.cluster.Product == site.K3d:
		return []string{"k3d", "image", "import", source, "--cluster", l.cluster.Name}
	case l.cluster.Product == site.Minikube:
		return []string{"minikube", "image", "load", source, "--profile", l.cluster.Name}
	case image.Archive != "":
		return []string{"kind", "load", "image-archive", source, "--name", l.cluster.Name}
	}
	return []string{"kind", "load", "docker-image", source, "--name", l.cluster.Name}
}
