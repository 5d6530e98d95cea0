//go:build integration && soak

package integration

import (
	"flag"
	"fmt"
	"testing"
	"time"
)

const (
	fullSyncSoak      = 1000
	editsInASyncStory = 50
)

var soakEdits = flag.Int("soak.edits", fullSyncSoak, "how many edits the sync soak makes")

// TestSoakSync makes seeded edits under dev loops, and wants each verdict to be the one that a fresh build would get.
func TestSoakSync(t *testing.T) {
	began := time.Now()
	counts := newSyncCounts()
	t.Cleanup(func() {
		t.Logf("seed %d, %d lanes, %s:\n%s", *soakSeed, *soakLanes, time.Since(began).Round(time.Second), counts)
		if counts.of(countOfEdits) >= fullSyncSoak {
			wantEveryKindOfSyncEvent(t, counts)
		}
	})
	for lane := range *soakLanes {
		t.Run(fmt.Sprint("lane-", lane), func(t *testing.T) {
			t.Parallel()
			for index := lane; index*editsInASyncStory < *soakEdits; index += *soakLanes {
				t.Run(fmt.Sprint("story-", index), func(t *testing.T) {
					edits := min(editsInASyncStory, *soakEdits-index*editsInASyncStory)
					playSyncStory(newSerialProject(t), drawSyncStory(*soakSeed, index, edits), counts)
				})
			}
		})
	}
}

// wantEveryKindOfSyncEvent keeps a soak from passing because what it is about never happened.
func wantEveryKindOfSyncEvent(t *testing.T, counts *soakCounts) {
	wanted := []string{countOfSynced, countOfRebuilt, countOfFreshBuilds}
	for _, upset := range syncUpsets {
		wanted = append(wanted, upset.countName())
	}
	for _, name := range wanted {
		if counts.of(name) == 0 {
			t.Errorf("the count of %q is 0", name)
		}
	}
}
