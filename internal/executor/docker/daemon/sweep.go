package daemon

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/k8sjob"
)

// Remnants lists the containers and then the networks of every run, which is the order to remove them in.
func (e *Engine) Remnants(ctx context.Context) ([]marks.Remnant, error) {
	ours := client.Filters{}.Add("label", k8sjob.ManagedByLabel+"="+k8sjob.ManagedBy, k8sjob.RunIDLabel)
	containers, err := e.client.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: ours})
	if err != nil {
		return nil, errors.New(refused("list containers", err).Cause)
	}
	networks, err := e.client.NetworkList(ctx, client.NetworkListOptions{Filters: ours})
	if err != nil {
		return nil, errors.New(refused("list networks", err).Cause)
	}
	var remnants []marks.Remnant
	add := func(kind, name, id string, labels map[string]string, created time.Time, remove func(context.Context, string) error) {
		// A container also inherits the labels of an image that was committed from one of ours.
		name = strings.TrimPrefix(name, "/")
		if strings.HasPrefix(name, "verify-") {
			remnants = append(remnants, marks.Remnant{
				What: "Docker " + kind + " " + name, RunID: labels[k8sjob.RunIDLabel], Owner: labels[marks.OwnerAnnotation], Created: created,
				Remove: func(ctx context.Context) error { return remove(ctx, id) },
			})
		}
	}
	for _, c := range containers.Items {
		add("container", strings.Join(c.Names, " "), c.ID, c.Labels, time.Unix(c.Created, 0), e.removeContainer)
	}
	for _, n := range networks.Items {
		add("network", n.Name, n.ID, n.Labels, n.Created, e.removeNetwork)
	}
	return remnants, nil
}
