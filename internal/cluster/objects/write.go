package objects

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/repeats"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// SendCreate makes one request to create an object. It is for use inside a retry.
func (c Client) SendCreate(ctx context.Context, r Ref, object manifest.Object) (manifest.Object, error) {
	defer c.passOnWarnings(ctx, r)
	options := metav1.CreateOptions{FieldManager: k8sjob.ManagedBy, FieldValidation: metav1.FieldValidationStrict}
	return c.resource(r).Create(ctx, object, options)
}

// SendApply makes one server-side apply. It is for use inside a retry.
func (c Client) SendApply(ctx context.Context, r Ref, object manifest.Object) (manifest.Object, error) {
	// Only an update names a UID.
	if c.BeforeUpdate != nil && object.GetUID() != "" {
		c.BeforeUpdate(ctx, r, object)
	}
	defer c.passOnWarnings(ctx, r)
	return c.apply(ctx, r, object, metav1.ApplyOptions{FieldManager: k8sjob.ManagedBy, Force: true})
}

func (c Client) apply(ctx context.Context, r Ref, object manifest.Object, options metav1.ApplyOptions) (manifest.Object, error) {
	if repeats.In(object) {
		return c.applyWithRepeats(ctx, r, object, options)
	}
	return c.resource(r).Apply(ctx, r.Name, object, options)
}

// SendFirstApply is SendApply for an object that does not exist. If it does, that is a conflict, and nothing changes.
// Unlike SendCreate, it leaves the fields that the server fills in without a manager, as any later apply would.
func (c Client) SendFirstApply(ctx context.Context, r Ref, object manifest.Object) (manifest.Object, error) {
	if repeats.In(object) {
		return c.SendCreate(ctx, r, object)
	}
	// The server ignores this precondition when it creates, and no stored object has so low a version.
	first := object.DeepCopy()
	first.SetResourceVersion("1")
	return c.SendApply(ctx, r, first)
}

// Patch changes an object under that field manager.
func (c Client) Patch(ctx context.Context, r Ref, manager string, kind types.PatchType, patch []byte) (manifest.Object, error) {
	return Call(ctx, c, "patch "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return c.resource(r).Patch(ctx, r.Name, kind, patch, metav1.PatchOptions{FieldManager: manager})
	})
}

// Update writes an object back under that field manager. It fails with a conflict if the object has changed since it was read.
func (c Client) Update(ctx context.Context, r Ref, manager string, object manifest.Object) (manifest.Object, error) {
	return Call(ctx, c, "update "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return c.resource(r).Update(ctx, object, metav1.UpdateOptions{FieldManager: manager})
	})
}

func (c Client) passOnWarnings(ctx context.Context, r Ref) {
	for _, warning := range kube.ReplyOf(ctx).Warnings {
		// repeats.Warnings has told of these, also where the server does not.
		if !strings.Contains(warning, "duplicate port definition") && !strings.Contains(warning, "hides previous definition") {
			c.Sink.Warnf("%s: %s", r, warning)
		}
	}
}

// Preview returns the object as it would be after an apply, and changes nothing.
func (c Client) Preview(ctx context.Context, r Ref, object manifest.Object) (manifest.Object, error) {
	// A manager of its own only adds fields, where ours would also drop those that it set earlier.
	return c.PreviewAs(ctx, r, object, "verify-compare")
}

// PreviewAs is Preview for an apply by that field manager.
func (c Client) PreviewAs(ctx context.Context, r Ref, object manifest.Object, manager string) (manifest.Object, error) {
	options := metav1.ApplyOptions{FieldManager: manager, Force: true, DryRun: []string{metav1.DryRunAll}}
	return Call(ctx, c, "compare "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return c.apply(ctx, r, object, options)
	})
}

// SendDryRun makes one request to create or update the object, which goes through admission and changes nothing.
// It is for use inside a retry.
func (c Client) SendDryRun(ctx context.Context, r Ref, object manifest.Object) (manifest.Object, error) {
	dryRun := []string{metav1.DryRunAll}
	if r.Name == "" {
		return c.resource(r).Create(ctx, object, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict})
	}
	return c.resource(r).Apply(ctx, r.Name, object, metav1.ApplyOptions{FieldManager: "verify-dry-run", Force: true, DryRun: dryRun})
}

// Describe is the object as a user is told of it.
func (c Client) Describe(r Ref) result.Resource {
	kubectl := strings.TrimSpace("kubectl " + c.Connection.Flags)
	if r.Namespace != "" {
		kubectl += " -n " + shell.Join(r.Namespace)
	}
	return result.Resource{
		Kind: r.Kind(), Namespace: r.Namespace, Name: r.Name,
		Remove: kubectl + " delete " + shell.Join(r.Resource.GroupResource().String()) + " " + shell.Operand(r.Name),
	}
}
