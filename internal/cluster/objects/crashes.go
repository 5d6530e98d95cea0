package objects

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// CrashPolicy says what a command does about a container of the application that crashes.
type CrashPolicy struct {
	// IsTailed says that the application's output is printed as it comes, so that a crash has none to add.
	IsTailed bool
	// EndsWait gives up on a deployment at a crash, and does not wait for the restarts.
	EndsWait bool
	// ForgivesOne leaves each container one restart even so. It is for when the whole application starts.
	ForgivesOne bool
}

// ShownCrashes holds what the user has been shown of crashes. Its methods may be called concurrently.
type ShownCrashes struct {
	// Since is when the command began.
	Since time.Time

	containers, outputs sync.Map
}

// AddContainer reports whether this is the first crash of the pod's container.
func (s *ShownCrashes) AddContainer(pod types.UID, container string) (isFirst bool) {
	_, isKnown := s.containers.LoadOrStore(string(pod)+"/"+container, true)
	return !isKnown
}

// AddOutput reports whether a crash's output is new. Replicas and restarts usually print the same.
func (s *ShownCrashes) AddOutput(output string) (isNew bool) {
	_, isKnown := s.outputs.LoadOrStore(output, true)
	return !isKnown
}

// HasOutput reports whether a crash has printed just that.
func (s *ShownCrashes) HasOutput(output string) bool {
	_, isKnown := s.outputs.Load(output)
	return isKnown
}
