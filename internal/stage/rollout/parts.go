package rollout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

var (
	argoApplication   = schema.GroupKind{Group: "argoproj.io", Kind: "Application"}
	argoRollout       = schema.GroupKind{Group: "argoproj.io", Kind: "Rollout"}
	fluxKustomization = schema.GroupKind{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	fluxHelmRelease   = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}

	// servingKinds are those that can answer a test. A Job that has ended keeps its image for ever.
	servingKinds = []schema.GroupKind{
		{Group: "apps", Kind: "Deployment"},
		{Group: "apps", Kind: "StatefulSet"},
		{Group: "apps", Kind: "DaemonSet"},
		{Kind: "Service"},
		argoRollout,
	}
)

func deploysOthers(kind schema.GroupKind) bool { return revisionsOf[kind] != nil }

func (w *waiting) kind() schema.GroupKind {
	if w.object == nil {
		return schema.GroupKind{}
	}
	return w.object.GroupVersionKind().GroupKind()
}

// part is an object that a GitOps controller has applied.
type part struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	IsHook    bool   `json:"hook"`
}

// deployer has the fields of all three kinds that say what they have applied, and where.
type deployer struct {
	Spec struct {
		Destination struct {
			Server string `json:"server"`
			Name   string `json:"name"`
		} `json:"destination"`
		KubeConfig      *struct{} `json:"kubeConfig"`
		TargetNamespace string    `json:"targetNamespace"`
	} `json:"spec"`
	Status struct {
		Resources []part `json:"resources"`
		Inventory *struct {
			Entries []struct {
				// ID reads NAMESPACE_NAME_GROUP_KIND.
				ID string `json:"id"`
			} `json:"entries"`
		} `json:"inventory"`
	} `json:"status"`
}

func (d deployer) isForAnotherCluster() bool {
	destination := d.Spec.Destination
	isElsewhere := destination.Server != "" && !strings.HasPrefix(destination.Server, "https://kubernetes.default.svc") ||
		destination.Name != "" && destination.Name != "in-cluster"
	return isElsewhere || d.Spec.KubeConfig != nil
}

func (d deployer) listedParts() []part {
	parts := slices.Clone(d.Status.Resources)
	if d.Status.Inventory != nil {
		for _, entry := range d.Status.Inventory.Entries {
			// A name with more underscores is that of an RBAC object.
			if fields := strings.Split(entry.ID, "_"); len(fields) == 4 {
				parts = append(parts, part{Namespace: fields[0], Name: fields[1], Group: fields[2], Kind: fields[3]})
			}
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool {
		kind := schema.GroupKind{Group: p.Group, Kind: p.Kind}
		return p.IsHook || !slices.Contains(servingKinds, kind) && !deploysOthers(kind)
	})
}

// partsOf lists the workloads and Services that the object has applied, and the objects that apply more.
func (l *look) partsOf(ctx context.Context, r objects.Ref, object manifest.Object) ([]objects.Ref, error) {
	d, err := objects.As[deployer](object)
	switch {
	case err != nil:
		return nil, err
	case d.isForAnotherCluster():
		return nil, l.skipOtherCluster(r)
	case r.GroupVersionKind.GroupKind() == fluxHelmRelease && d.Status.Inventory == nil:
		return l.labelledParts(ctx, r, d.Spec.TargetNamespace)
	}
	var refs []objects.Ref
	for _, p := range d.listedParts() {
		ref, err := l.client.RefOfKind(ctx, schema.GroupKind{Group: p.Group, Kind: p.Kind}, p.Namespace)
		if err != nil {
			return nil, err
		}
		ref.Name = p.Name
		refs = append(refs, ref)
	}
	return refs, nil
}

func (l *look) skipOtherCluster(r objects.Ref) error {
	if len(l.visited) == 1 && l.Image != "" {
		return fmt.Errorf("%s deploys to another cluster, whose pods cannot be seen from here; wait for a revision, or use its context", r)
	}
	l.unchecked = append(l.unchecked, fmt.Sprintf("%s deploys to another cluster, so only its own status was checked, and no pod", r))
	return nil
}

// labelledParts is for a HelmRelease with no inventory. Flux labels all that it installs.
func (l *look) labelledParts(ctx context.Context, release objects.Ref, namespace string) (refs []objects.Ref, err error) {
	if namespace == "" {
		namespace = release.Namespace
	}
	for _, kind := range servingKinds {
		if kind == argoRollout && !l.client.Serves(kind) {
			continue
		}
		r, err := l.client.RefOfKind(ctx, kind, namespace)
		if err != nil {
			return nil, err
		}
		r.Selector = fmt.Sprintf("helm.toolkit.fluxcd.io/name=%s,helm.toolkit.fluxcd.io/namespace=%s", release.Name, release.Namespace)
		found, err := l.client.Find(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, object := range found {
			refs = append(refs, r.One(object))
		}
	}
	return refs, nil
}
