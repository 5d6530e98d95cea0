// Package marks lets a run leave marks on its objects from which another
// process can later prove that the run is dead.
package marks

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// OwnerAnnotation names the process that made an object, as "v1 MACHINE PID START". More may follow.
	OwnerAnnotation = "verify/owner"
	// CreatedAnnotation marks an object that this program created, as "v1 LIFETIME KIND/NAME".
	// It names the object because controllers and people copy annotations to others.
	CreatedAnnotation = "verify/created"
	// HeartbeatAnnotation reads "v1 COUNT LEASE". A live run writes it again within LEASE.
	HeartbeatAnnotation = "verify/heartbeat"
	// HeartbeatManager is the field manager of that write, under which the server records its own time of it.
	HeartbeatManager = "verify-heartbeat"
)

// Status is what can be said of a run.
type Status int

// The statuses.
const (
	// Unknown is not proof of anything.
	Unknown Status = iota
	Alive
	Dead
)

// Owner is this process's value for OwnerAnnotation.
func Owner() string {
	machine, start := identify()
	return fmt.Sprintf("v1 %s %d %s", machine, os.Getpid(), start)
}

// Created is a value for CreatedAnnotation.
func Created(lifetime, kind, name string) string {
	return fmt.Sprintf("v1 %s %s/%s", lifetime, kind, name)
}

// Heartbeat is a value for HeartbeatAnnotation.
func Heartbeat(count int, lease time.Duration) string { return fmt.Sprintf("v1 %d %s", count, lease) }

// OfOwner is Unknown unless the process ran on this machine, among the processes that we can see.
func OfOwner(owner string) Status {
	var (
		machine, start string
		pid            int
	)
	if _, err := fmt.Sscanf(owner, "v1 %s %d %s", &machine, &pid, &start); err != nil || pid <= 0 || machine == unknownMachine {
		return Unknown
	}
	if here, _ := identify(); here != machine {
		return Unknown
	}
	return ofProcess(pid, start)
}

const unknownMachine = "-"

// Silence is how long the objects' run has given no sign of life, by the API server's
// clock, and whether that breaks the promise of a heartbeat. Without one, nothing does.
func Silence(objects []metav1.Object, now time.Time) (silence time.Duration, expired bool) {
	var (
		lastSign time.Time
		lease    time.Duration
	)
	note := func(at time.Time) {
		if at.After(lastSign) {
			lastSign = at
		}
	}
	for _, object := range objects {
		note(object.GetCreationTimestamp().Time)
		fields := strings.Fields(object.GetAnnotations()[HeartbeatAnnotation])
		for _, write := range object.GetManagedFields() {
			if write.Manager == HeartbeatManager && write.Time != nil && len(fields) == 3 && fields[0] == "v1" {
				promised, _ := time.ParseDuration(fields[2]) // zero promises nothing
				lease = max(lease, promised)
				note(write.Time.Time)
			}
		}
	}
	silence = now.Sub(lastSign)
	return silence, lease > 0 && silence > lease
}

// Remnant is something without a heartbeat that some run created.
type Remnant struct {
	// What names it in a sentence.
	What         string
	RunID, Owner string
	Created      time.Time
	Remove       func(context.Context) error
}
