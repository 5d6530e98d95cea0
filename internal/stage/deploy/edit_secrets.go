package deploy

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// editSecrets sees to it that a key which has left a chart's Secret also leaves the cluster.
func (e *Editor) editSecrets(ctx context.Context, release helm.Release, all []manifest.Object) error {
	for _, object := range all {
		if !manifest.IsSecret(object) {
			continue
		}
		manifest.EncodeStringData(object)
		if helm.IsHook(object) {
			continue
		}
		wanted := manifest.InNamespace([]manifest.Object{object}, release.Namespace)[0]
		if err := e.removeDroppedKeys(ctx, release, wanted); err != nil {
			return err
		}
	}
	return nil
}

// removeDroppedKeys is for a revision that wrote stringData. Helm does not know that those keys are in data, and would leave them.
func (e *Editor) removeDroppedKeys(ctx context.Context, release helm.Release, wanted manifest.Object) error {
	live, err := e.live(ctx, wanted)
	if err != nil || live == nil || !belongsTo(live, release) {
		return err
	}
	extra := slices.DeleteFunc(keysOf(live, "data"), func(key string) bool { return slices.Contains(keysOf(wanted, "data"), key) })
	if len(extra) == 0 {
		return nil
	}
	written, err := e.previousStringKeys(ctx, release, live)
	if err != nil {
		return err
	}
	// In a merge patch, nil removes a key. Those that the chart never had are someone else's.
	dropped := map[string]*string{}
	for _, key := range extra {
		if slices.Contains(written, key) {
			dropped[key] = nil
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	r, err := e.Owner.RefOf(ctx, live)
	if err != nil {
		return err
	}
	patch, err := json.Marshal(map[string]map[string]*string{"data": dropped})
	if err != nil {
		return err
	}
	_, err = e.Owner.Patch(ctx, r, marks.Manager, types.MergePatchType, patch)
	return err
}

// previousStringKeys lists the keys of the Secret's stringData in the release's latest revision, if it has one.
func (e *Editor) previousStringKeys(ctx context.Context, release helm.Release, secret manifest.Object) ([]string, error) {
	h := helm.Helm{Cluster: e.Owner.Connection}
	exists, err := h.Exists(ctx, release, "")
	if err != nil || !exists {
		return nil, err
	}
	previous, err := h.Objects(ctx, release, helm.Manifest)
	for _, object := range previous {
		if manifest.IsSecret(object) && object.GetName() == secret.GetName() && object.GetNamespace() == secret.GetNamespace() {
			return keysOf(object, "stringData"), nil
		}
	}
	return nil, err
}

func keysOf(secret manifest.Object, field string) []string {
	entries, _, _ := unstructured.NestedMap(secret.Object, field) // the server refuses another shape
	return slices.Collect(maps.Keys(entries))
}
