package deploy

import (
	"cmp"
	"context"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/pkg/config"
)

// AfterHook is a container hook that has run after a deployment. Pods that replace those in which it ran need it too.
type AfterHook struct {
	id   string
	hook config.ContainerHook
	in   hooks.InContainers
	wait ready.Options
}

// CatchUp runs the hook in the containers that have started since. It waits for those that are about to.
func (h AfterHook) CatchUp(ctx context.Context, client objects.Client) error {
	pods, err := client.PodsUnder(ctx, h.in.Application, h.isStarting)
	if err != nil {
		return err
	}
	for _, pod := range pods {
		r, err := client.Resolve(ctx, "pod/"+pod.Name, "", pod.Namespace)
		if err != nil {
			return err
		}
		if err := ready.Wait(ctx, client, []objects.Ref{r}, h.wait); err != nil {
			return err
		}
	}
	h.in.Client, h.in.IsCatchingUp = client, true
	_, err = h.in.Run(ctx, h.id, h.hook)
	return err
}

func (h AfterHook) isStarting(pod *corev1.Pod) bool {
	isNamed, _ := path.Match(cmp.Or(h.hook.PodName, "*"), pod.Name) // a broken glob has been refused
	return isNamed && pod.Status.Phase == corev1.PodPending && pod.DeletionTimestamp == nil
}
