package marks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func releasedObject(t *testing.T, file string) *metav1.PartialObjectMetadata {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "released", file))
	if err != nil {
		t.Fatal(err)
	}
	var object metav1.PartialObjectMetadata
	if err := json.Unmarshal(data, &object); err != nil {
		t.Fatal(err)
	}
	return &object
}

func TestAReleasedCreatedMarkNamesItsObject(t *testing.T) {
	object := releasedObject(t, "configmap.json")
	got, want := object.Annotations[CreatedAnnotation], Created("deploy", object.Kind, object.Name)
	if got != want {
		t.Errorf("the object is marked %q, but %q is looked for", got, want)
	}
}

func TestAReleasedOwnerIsJudged(t *testing.T) {
	here, _ := identify()
	for _, file := range []string{"configmap.json", "job.json"} {
		owner := releasedObject(t, file).Annotations[OwnerAnnotation]
		if got := OfOwner(owner); got != Unknown {
			t.Errorf("%q is of another machine, but its status is %d", owner, got)
		}
		if here == unknownMachine {
			continue
		}
		// No process here has both the sample's id and its start time.
		local := strings.Replace(owner, "0123456789abcdef", here, 1)
		if got := OfOwner(local); got != Dead {
			t.Errorf("%q has ended, but its status is %d", local, got)
		}
	}
}

func TestAReleasedHeartbeatKeepsItsLease(t *testing.T) {
	const lease = 5 * time.Minute
	job := []metav1.Object{releasedObject(t, "job.json")}
	lastBeat := time.Date(2026, 12, 25, 19, 41, 36, 0, time.UTC)
	for _, after := range []time.Duration{lease, lease + time.Second} {
		silence, expired := Silence(job, lastBeat.Add(after))
		if silence != after || expired != (after > lease) {
			t.Errorf("%s after the heartbeat: silent for %s, expired %t", after, silence, expired)
		}
	}
}
