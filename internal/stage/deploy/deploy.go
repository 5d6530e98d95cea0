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
	Edit  func(context.Context, []manifest.Object) error
	Hooks HookSupport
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
	// To Skaffold, the charts under manifests.helm are among what kubectl applies, so its hooks come before them.
	first, second := helmHooks(module.config), []keyedHooks{kubectlHooks(module.config)}
	if module.config.Deploy.Helm == nil && len(module.Releases) > 0 {
		first, second = append(second, first...), nil
	}
	return inTurn(
		func() error { return d.runBefore(ctx, module, first...) },
		func() error { return d.apply(ctx, namespaces) },
		func() error { return d.installAll(ctx, module.Releases) },
		func() error { return d.runAfter(ctx, module, helmHooks(module.config)...) },
		func() error { return d.runBefore(ctx, module, second...) },
		func() error { return d.Edit(ctx, others) },
		func() error { return d.apply(ctx, others) },
		func() error { return d.runAfter(ctx, module, kubectlHooks(module.config)) },
	)
}

// inTurn stops at the first step that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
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
func CreateNamespace(ctx context.Context, o owner.Owner, name string, labels map[string]string) error {
	namespace := namespaceObject(name)
	namespace.SetLabels(labels)
	if _, err := o.Create(ctx, namespace); err != nil {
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
