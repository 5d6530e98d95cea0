package objects

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// Restart has a Deployment, StatefulSet or DaemonSet replace its pods, as `kubectl rollout restart` does.
func (c Client) Restart(ctx context.Context, r Ref) error {
	patch := fmt.Sprintf(`{"spec": {"template": {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": %q}}}}}`,
		time.Now().Format(time.RFC3339Nano))
	// Under the manager of our applies, the next apply would drop the annotation, and so restart the pods once more.
	options := metav1.PatchOptions{FieldManager: k8sjob.ManagedBy + "-restart"}
	_, err := Call(ctx, c, "restart "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return c.resource(r).Patch(ctx, r.Name, types.MergePatchType, []byte(patch), options)
	})
	return err
}
