package objects

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/result"
)

// HeldError says that the server has accepted a deletion, and that only some controller's finalizer delays it.
type HeldError struct {
	// What names the object and the finalizer.
	What   string
	Waited time.Duration
}

func (e *HeldError) Error() string {
	return fmt.Sprintf("still there after %s: %s", e.Waited.Round(time.Second), e.What)
}

// WarnIfHeld is for a last removal, after which nothing depends on the object being gone. It turns each HeldError into a warning.
func WarnIfHeld(sink result.Sink, err error) error {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		var others []error
		for _, each := range joined.Unwrap() {
			others = append(others, WarnIfHeld(sink, each))
		}
		return errors.Join(others...)
	}
	held, isHeld := errors.AsType[*HeldError](err)
	if !isHeld {
		return err
	}
	sink.Warnf("%s is deleted, but has not gone after %s; that is up to the finalizer's controller", held.What, held.Waited.Round(time.Second))
	return nil
}

// remnant is something that is left of a deleted object.
type remnant struct {
	// what is empty if nothing is left.
	what string
	// isHeld says that it waits for a finalizer.
	isHeld bool
}

// remnantOf describes an object that is still there after its deletion.
func remnantOf(r Ref, live manifest.Object) remnant {
	finalizers := live.GetFinalizers()
	if len(finalizers) > 0 {
		// These two wait for the object's dependents, which are ours as well.
		isOthers := func(name string) bool {
			return name != metav1.FinalizerDeleteDependents && name != metav1.FinalizerOrphanDependents
		}
		isHeld := live.GetDeletionTimestamp() != nil && slices.ContainsFunc(finalizers, isOthers)
		return remnant{fmt.Sprintf("%s (held by finalizer %s)", r, strings.Join(finalizers, ", ")), isHeld}
	}
	if r.Is("", "Namespace") {
		namespace, _ := As[corev1.Namespace](live) // the server wrote it
		for _, condition := range namespace.Status.Conditions {
			if condition.Type == corev1.NamespaceFinalizersRemaining && condition.Status == corev1.ConditionTrue {
				return remnant{fmt.Sprintf("%s (%s)", r, condition.Message), true}
			}
		}
	}
	return remnant{what: r.String()}
}
