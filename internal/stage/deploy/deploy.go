// Package deploy puts an application into a cluster and takes it out again, and knows what of it is ours.
package deploy

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// Deployer deploys one module.
type Deployer struct {
	owner.Owner
	Helm helm.Helm
	// Wait has the deadline, which also holds while Helm waits.
	Wait ready.Options
	// Track is told of each object of the application.
	Track func(objects.Ref)
	// OnInstalled is told of each object of a release that has been installed or upgraded.
	OnInstalled func(objects.Ref, manifest.Object)
	// DropsUnknownFields is for a config that has turned kubectl's validation off.
	DropsUnknownFields bool
	// Edit changes the plain objects, once the releases are in place.
	Edit func(context.Context, []manifest.Object) error
}

func isNamespace(object manifest.Object) bool {
	return object.GetKind() == "Namespace" && object.GetAPIVersion() == "v1"
}

// Deploy puts the module into the cluster. Releases come first, since they often bring the kinds that plain objects are of.
func (d Deployer) Deploy(ctx context.Context, module Rendered) error {
	var namespaces, others []manifest.Object
	for _, object := range module.Objects {
		if isNamespace(object) {
			namespaces = append(namespaces, object)
		} else {
			others = append(others, object)
		}
	}
	err := module.around(ctx, helmOf(module.config).Hooks, func() error {
		if err := d.apply(ctx, namespaces); err != nil {
			return err
		}
		return d.installAll(ctx, module.Releases)
	})
	if err != nil {
		return err
	}
	return module.around(ctx, kubectlOf(module.config).Hooks, func() error {
		if err := d.Edit(ctx, others); err != nil {
			return err
		}
		return d.apply(ctx, others)
	})
}

func (d Deployer) apply(ctx context.Context, all []manifest.Object) error {
	for _, object := range all {
		if d.DropsUnknownFields {
			if err := d.DropUnknownFields(ctx, object); err != nil {
				return err
			}
		}
		r, err := d.Apply(ctx, object)
		if err != nil {
			return err
		}
		d.Track(r)
	}
	return nil
}

func (d Deployer) ensureNamespace(ctx context.Context, name string) error {
	isNew, err := d.Ensure(ctx, namespaceObject(name))
	if err != nil || !isNew {
		return err
	}
	return awaitServiceAccount(ctx, d.Client, name)
}

// CreateNamespace returns once pods can be made in the new namespace.
func CreateNamespace(ctx context.Context, o owner.Owner, name string) error {
	if _, err := o.Create(ctx, namespaceObject(name)); err != nil {
		return err
	}
	return awaitServiceAccount(ctx, o.Client, name)
}

func namespaceObject(name string) manifest.Object {
	namespace := &unstructured.Unstructured{}
	namespace.SetAPIVersion("v1")
	namespace.SetKind("Namespace")
	namespace.SetName(name)
	return namespace
}

func awaitServiceAccount(ctx context.Context, c objects.Client, namespace string) error {
	account, err := c.Resolve(ctx, "serviceaccount/default", "", namespace)
	if err != nil {
		return err
	}
	return ready.Wait(ctx, c, []objects.Ref{account}, ready.Options{})
}
