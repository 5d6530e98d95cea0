package marks

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// HeartbeatAnnotation is on a test's Job, and reads "v1 COUNT LEASE". A live run writes it again within LEASE.
	HeartbeatAnnotation = "verify/heartbeat"
	// HeartbeatManager is the field manager of that write, under which the server records its own time of it.
	HeartbeatManager = "verify-heartbeat"
	// HeartbeatPeriod is the time between two heartbeats.
	HeartbeatPeriod = 15 * time.Second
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
func Owner() string { return thisProcess() }

// thisProcess ends in a random word, which tells processes apart also where the machine is not known.
var thisProcess = sync.OnceValue(func() string {
	machine, start := identify()
	return fmt.Sprintf("v1 %s %d %s %s", machine, os.Getpid(), start, strings.ToLower(rand.Text()[:10]))
})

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

// Remnant is something other than a test's Job that some run has left.
type Remnant struct {
	// What names it in a sentence.
	What         string
	RunID, Owner string
	// HasEnded says that the run itself let go of it, as one with --keep does.
	HasEnded bool
	// Beat is its BeatLabel.
	Beat    string
	Created time.Time
	Remove  func(context.Context) error
}
