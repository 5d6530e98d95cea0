package rollout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// revisionStatus has the fields of all three kinds that name a revision.
type revisionStatus struct {
	Status struct {
		Sync struct {
			Revision  string   `json:"revision"`
			Revisions []string `json:"revisions"`
		} `json:"sync"`
		LastApplied       string `json:"lastAppliedRevision"`
		LastAppliedOrigin string `json:"lastAppliedOriginRevision"`
		LastAttempted     string `json:"lastAttemptedRevision"`
		// History has the latest release first.
		History []struct {
			ChartVersion string `json:"chartVersion"`
			OCIDigest    string `json:"ociDigest"`
			Status       string `json:"status"`
		} `json:"history"`
	} `json:"status"`
}

// revisionsOf gives, for each kind that deploys others, the names of the revision that it is at.
// For Argo CD that is the one last compared, which is in the cluster only once the Application is Synced.
var revisionsOf = map[schema.GroupKind]func(revisionStatus) []string{
	argoApplication: func(s revisionStatus) []string { return append(s.Status.Sync.Revisions, s.Status.Sync.Revision) },
	fluxKustomization: func(s revisionStatus) []string {
		return []string{s.Status.LastApplied, s.Status.LastAppliedOrigin}
	},
	fluxHelmRelease: func(s revisionStatus) []string {
		history := s.Status.History
		if len(history) == 0 {
			return []string{s.Status.LastApplied}
		}
		if history[0].Status != "deployed" {
			return nil
		}
		return []string{history[0].ChartVersion, history[0].OCIDigest}
	},
}

// otherRevision is empty if the object is at the wanted revision, and otherwise says where it is.
func otherRevision(object manifest.Object, wanted string) (string, error) {
	status, err := objects.As[revisionStatus](object)
	if err != nil {
		return "", err
	}
	revisions := revisionsOf[object.GroupVersionKind().GroupKind()](*status)
	revisions = slices.DeleteFunc(revisions, func(revision string) bool { return revision == "" })
	if slices.ContainsFunc(revisions, func(revision string) bool { return names(wanted, revision) }) {
		return "", nil
	}
	other := fmt.Sprintf("wanted revision %s, got %s", wanted, cmp.Or(strings.Join(revisions, ", "), "none yet"))
	if names(wanted, status.Status.LastAttempted) {
		other += "; Flux is applying the wanted one, or has failed to"
	}
	return other, nil
}

var (
	hash    = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	version = regexp.MustCompile(`^v?\d+\.\d+\.\d+`)
	// separators are those of main@sha1:HASH, main/HASH and 1.2.3+HASH.
	separators = regexp.MustCompile(`@sha\d+:|^sha\d+:|[/+]`)
)

// names reports whether what the user wrote stands for that revision and no other. A branch does not: it is also an earlier commit's.
func names(wanted, revision string) bool {
	if wanted == revision {
		return true
	}
	wanted = strings.TrimPrefix(strings.TrimPrefix(wanted, "sha1:"), "sha256:")
	parts := separators.Split(revision, -1)
	last := parts[len(parts)-1]
	if hash.MatchString(wanted) && hash.MatchString(last) && (strings.HasPrefix(last, wanted) || strings.HasPrefix(wanted, last)) {
		return true
	}
	// A tag comes before the hash that it stands for.
	tag, _, hasHash := strings.Cut(revision, "@")
	tag = strings.TrimPrefix(tag, "refs/tags/")
	return hasHash && tag == wanted && (version.MatchString(tag) || hash.MatchString(tag))
}
