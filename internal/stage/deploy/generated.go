package deploy

import (
	"context"
	"errors"
	"regexp"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// generatedName is that of a ConfigMap or Secret from a kustomize generator, which ends in a hash of its content.
var generatedName = regexp.MustCompile(`^(.+)-[2456789bcdfghkmt]{10}$`)

// isOtherVersion reports whether two names are of the same generated object, with different content.
func isOtherVersion(name, other string) bool {
	parts, otherParts := generatedName.FindStringSubmatch(name), generatedName.FindStringSubmatch(other)
	return parts != nil && otherParts != nil && parts[1] == otherParts[1] && name != other
}

// removeOtherVersions removes what this project's earlier deploys generated under names that the config no longer gives.
func (r Remover) removeOtherVersions(ctx context.Context, object manifest.Object) error {
	if !manifest.IsConfig(object) || !generatedName.MatchString(object.GetName()) {
		return nil
	}
	ref, err := r.RefOf(ctx, object)
	if err != nil {
		return err
	}
	ref.Name = ""
	all, err := r.Find(ctx, ref)
	if apierrors.IsForbidden(err) {
		r.Sink.Warnf("earlier versions of %s may remain: %v", ref.One(object), err)
		return nil
	}
	failures := []error{err}
	for _, other := range all {
		// Marks that name no project are not proof enough for an object that the config does not name.
		m := owner.MarksOf(other)
		if isOtherVersion(object.GetName(), other.GetName()) && m.Project != "" && r.Identity.HasDeployed(m) {
			failures = append(failures, r.removeObject(ctx, other, false))
		}
	}
	return errors.Join(failures...)
}
