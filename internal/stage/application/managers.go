package application

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/pkg/k8sjob"
)

// The API server records who has set each field of an object, and when that manager last changed any of its fields.
// That is the only account of when a ConfigMap or a template changed, and by whose hand.

const helmManager = "helm"

// gitOpsManagers are the field managers of Argo CD, Flux, Fleet, Config Sync and kapp-controller.
var gitOpsManagers = []string{
	"argocd-controller", "argocd-application-controller", "kustomize-controller", "helm-controller",
	"fleetagent", "configsync.gke.io", "kapp",
}

func isGitOps(manager string) bool { return slices.Contains(gitOpsManagers, manager) }

// isDeployTool tells those who deploy config from controllers that renew it, such as one for certificates.
func isDeployTool(manager string) bool {
	return manager == k8sjob.ManagedBy || manager == helmManager || strings.HasPrefix(manager, "kubectl") || isGitOps(manager)
}

// fieldSet is the tree of fields that a manager owns. A field's key is "f:" and its name.
type fieldSet map[string]fieldSet

func (f fieldSet) has(path []string) bool {
	for _, name := range path {
		below, found := f["f:"+name]
		if !found {
			return false
		}
		f = below
	}
	return true
}

// write is a manager's latest change of an object.
type write struct {
	manager string
	time    time.Time
	// fields are those that it owns. They can shrink with no new time, when someone else removes one.
	fields string
}

// writesOf lists those of the managers that own a field at or below one of the paths, the latest first.
func writesOf(entries []metav1.ManagedFieldsEntry, paths ...[]string) []write {
	var writes []write
	for _, entry := range entries {
		// An apply that has changed nothing has no time.
		if entry.Time == nil || entry.FieldsV1 == nil || entry.Subresource != "" {
			continue
		}
		var fields fieldSet
		_ = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) // the server wrote it
		if slices.ContainsFunc(paths, fields.has) {
			writes = append(writes, write{entry.Manager, entry.Time.UTC(), string(entry.FieldsV1.GetRawBytes())})
		}
	}
	slices.SortStableFunc(writes, func(a, b write) int { return b.time.Compare(a.time) })
	return writes
}

// latest keeps the writes of the last second that has any. The server's times are no finer.
func latest(writes []write) []write {
	return slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return w.time.Before(writes[0].time) })
}

// dataPaths lead to those keys of a ConfigMap or Secret, or to all if none is given.
func dataPaths(keys ...string) [][]string {
	var paths [][]string
	for _, field := range []string{"data", "binaryData", "stringData"} {
		if len(keys) == 0 {
			paths = append(paths, []string{field})
		}
		for _, key := range keys {
			paths = append(paths, []string{field, key})
		}
	}
	return paths
}

var (
	templatePath   = []string{"spec", "template"}
	containersPath = []string{"spec", "containers"}
)

// String reads like "by helm at 2026-01-02 15:04:05 UTC".
func (w write) String() string {
	at := "at " + w.time.UTC().Format(time.DateTime+" MST")
	if w.manager == "" {
		return at
	}
	return "by " + w.manager + " " + at
}
