// Package application looks at the application under test. It checks that no pod runs older code before the tests,
// watches for crashes and other versions during them, and records what was tested.
//
// It trusts none of the mechanisms that keep the application fresh, such as cache keys, config digests and rollouts.
// It goes only by what the cluster says is running.
package application

import (
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// Subject is what a run knows of its application.
type Subject struct {
	// Refs pick what the run has deployed, set up or waited for.
	Refs []objects.Ref
	// Written are the objects that the run has sent to the cluster, the earliest first.
	Written []Written
	// Images maps the names of the images that the run built or was given to their references.
	Images map[string]string
	// Awaited has the workloads and Services of the rollouts that the run has waited for, each with any images that it has to run.
	Awaited map[owner.Key][]string
	// Selector knows the fields whose images the config wants left as they are written.
	Selector manifest.Selector
	// LoopID names this run on the pods into which it syncs files.
	LoopID string
	// Synced are the images in whose place the run has synced newer files.
	Synced []string
	// IsDeployed reports whether this project's `verify deploy` created the object.
	IsDeployed func(manifest.Object) bool
	// IsHandedOver reports whether an earlier run of this project created the object, and left it for a workload.
	IsHandedOver func(manifest.Object) bool
}

// Written is an object as the run sent it.
type Written struct {
	Key    owner.Key
	Object manifest.Object
	// Ledger is the account of the node that sent it. It is nil for a chart's object, which only Helm creates.
	Ledger owner.Account
	// RoundBegan is when the round that sent it did.
	RoundBegan time.Time
	// ByDeployment says that the object is from the config's manifests or charts, and not from a step.
	ByDeployment bool
}

// lastWrite returns the run's latest write of an object, and its position among all writes. That is -1 if there was none.
func (s Subject) lastWrite(key owner.Key) (written Written, position int) {
	for i := len(s.Written) - 1; i >= 0; i-- {
		if s.Written[i].Key == key {
			return s.Written[i], i
		}
	}
	return Written{}, -1
}

func (s Subject) hasWritten(key owner.Key) bool {
	_, position := s.lastWrite(key)
	return position >= 0
}

func (s Subject) hasDeployed(key owner.Key) bool {
	written, _ := s.lastWrite(key)
	return written.ByDeployment
}

func keyOf(object manifest.Object) owner.Key {
	kind := object.GroupVersionKind()
	return owner.Key{Group: kind.Group, Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// nameOf reads like deployment/shop.
func nameOf(key owner.Key) string { return strings.ToLower(key.Kind) + "/" + key.Name }
