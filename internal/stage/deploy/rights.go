package deploy

import (
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/pkg/config"
)

// RightsOfRelease are what Helm and this program need for a release, beside the rights to its objects.
func RightsOfRelease(release helm.Release, objects []manifest.Object) (needs []rights.Need) {
	if records := owner.RecordResource(); records != "" {
		needs = append(needs, rights.OnResource(records, release.Namespace).To("get", "list", "create", "update", "delete"))
	}
	if release.CreateNamespace {
		needs = slices.Concat(rights.ToPut(rights.OnResource("namespaces", "")), needs,
			rights.ToAwait(rights.OnResource("serviceaccounts", release.Namespace)))
	}
	// Helm watches what it waits for.
	for _, object := range objects {
		needs = append(needs, rights.OnObject(object).OrIn(release.Namespace).To("watch"))
	}
	return append(needs, rights.OnResource("pods", release.Namespace).To("list", "watch"),
		rights.OnResource("replicasets", release.Namespace).To("list", "watch"))
}

// RightsOfHooks are for the module's container hooks.
func RightsOfHooks(module config.Module) []rights.Need {
	for _, around := range hooksOf(module) {
		all := slices.Concat(around.Before, around.After)
		if len(hooks.OnHost(all)) < len(all) {
			return []rights.Need{rights.OnResource("pods", "").To("list"), rights.Need{}.Beside("pods/exec", "get", "create")}
		}
	}
	return nil
}
