// Package deploy puts an application into a cluster and takes it out again, and knows what of it is ours.
package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/sys/safe"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// The labels of a release that this program installed: its owner.Lifetime, and a token of the installing run.
const (
	lifetimeLabel = "verify-created-v1"
	tokenLabel    = "verify-install"
)

// Deployer deploys one module.
type Deployer struct {
	owner.Owner
	Helm helm.Helm
	// Track is told of each object of the application.
	Track func(objects.Ref)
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

// ReleaseKey is a release's key in the ledger.
func ReleaseKey(release helm.Release) owner.Key {
	return owner.Key{Group: "helm.sh", Kind: helm.ReleaseKind, Namespace: release.Namespace, Name: release.Name}
}

func (d Deployer) apply(ctx context.Context, all []manifest.Object) error {
	for _, object := range all {
		r, err := d.Apply(ctx, object)
		if err != nil {
			return err
		}
		d.Track(r)
	}
	return nil
}

func (d Deployer) installAll(ctx context.Context, releases []helm.Release) error {
	for _, release := range releases {
		if err := d.install(ctx, release); err != nil {
			return err
		}
		refs, err := refsOf(ctx, d.Client, d.Helm, release, helm.Manifest)
		if err != nil {
			return err
		}
		for _, r := range refs {
			d.Track(r)
		}
	}
	return nil
}

func (d Deployer) install(ctx context.Context, release helm.Release) error {
	if release.CreateNamespace {
		if err := d.ensureNamespace(ctx, release.Namespace); err != nil {
			return err
		}
	}
	since, err := d.Now(ctx)
	if err != nil {
		return err
	}
	switch exists, err := d.Helm.Exists(ctx, release, ""); {
	case err != nil:
		return err
	case exists && d.Ledger.Holds(ReleaseKey(release)):
		d.Sink.Progressf("upgrading release %s", release.Name)
		return d.watched(ctx, release, since, func(ctx context.Context) error { return d.Helm.Upgrade(ctx, release, true) })
	case exists && !release.Upgrades:
		d.Sink.Warnf("release %s exists and is not upgraded, as upgradeOnChange is false; it may not hold this run's images", release.Name)
		return nil
	case exists:
		d.Sink.Progressf("upgrading release %s, which existed before and will be left", release.Name)
		return d.watched(ctx, release, since, func(ctx context.Context) error { return d.Helm.Upgrade(ctx, release, false) })
	}
	// A failed install leaves a release too. The token tells ours from one that another run got in first.
	token := tokenLabel + "=" + k8sjob.NewID()
	resource := d.Helm.Describe(release)
	d.Sink(result.Event{Kind: result.Creating, Resource: &resource})
	d.Enter(owner.Entry{Key: ReleaseKey(release), Resource: resource, Remove: func(ctx context.Context) error {
		if ours, err := d.Helm.Exists(ctx, release, token); err != nil || !ours {
			return err
		}
		return uninstall(ctx, d.Client, d.Helm, release, since)
	}})
	d.Sink.Progressf("installing release %s", release.Name)
	return d.watched(ctx, release, since, func(ctx context.Context) error {
		return d.Helm.Install(ctx, release, fmt.Sprintf("%s=%s,%s", lifetimeLabel, d.Identity.Lifetime, token))
	})
}

func (d Deployer) ensureNamespace(ctx context.Context, name string) error {
	r, err := d.Resolve(ctx, "namespace/"+name, "", "")
	if err != nil {
		return err
	}
	if found, err := d.Find(ctx, r); err != nil || len(found) > 0 {
		return err
	}
	return CreateNamespace(ctx, d.Owner, name)
}

// CreateNamespace returns once pods can be made in the new namespace.
func CreateNamespace(ctx context.Context, o owner.Owner, name string) error {
	namespace, err := objects.From(&corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: name}})
	if err != nil {
		return err
	}
	if _, err := o.Create(ctx, namespace); err != nil {
		return err
	}
	account, err := o.Resolve(ctx, "serviceaccount/default", "", name)
	if err != nil {
		return err
	}
	return ready.Wait(ctx, o.Client, []objects.Ref{account}, ready.Options{})
}

func refsOf(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release, part helm.Part) (refs []objects.Ref, err error) {
	all, err := h.Objects(ctx, release, part)
	for _, object := range all {
		r, err := c.RefOf(ctx, object)
		if err != nil {
			return refs, err
		}
		refs = append(refs, r)
	}
	return refs, err
}

// watched runs helm, and stops it if the pods that it is waiting for, such as a hook's, are stuck.
func (d Deployer) watched(ctx context.Context, release helm.Release, since time.Time, helmCommand func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(safe.Func(ctx, func() {
		var refs []objects.Ref
		for len(refs) == 0 && kube.Sleep(ctx, 2*time.Second) {
			// Helm records the release before it runs any hook. Until then there is nothing to read.
			hooks, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Hooks)
			own, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Manifest)
			refs = slices.DeleteFunc(append(hooks, own...), func(r objects.Ref) bool { return !r.IsWorkload() })
		}
		err := ready.Wait(ctx, d.Client, refs, ready.Options{Since: since})
		if stuck, is := errors.AsType[*fault.Error](err); is && stuck.Err == nil {
			stop(stuck)
		}
	}))
	err := helmCommand(ctx)
	stop(nil)
	watching.Wait()
	// The next revision may not know of this one's hooks.
	if err != nil && d.Ledger.Holds(ReleaseKey(release)) {
		ctx := context.WithoutCancel(ctx)
		hooks, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Hooks)
		if err := removeHooks(ctx, d.Client, release, hooks, since); err != nil {
			d.Sink.Warnf("a hook of release %s may remain: %v", release.Name, err)
		}
	}
	return err
}
