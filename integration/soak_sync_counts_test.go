//go:build integration

package integration

const (
	countOfEdits       = "edits"
	countOfSynced      = "rounds: synced"
	countOfRebuilt     = "rounds: rebuilt"
	countOfFreshBuilds = "fresh builds compared"
)

// newSyncCounts starts with the two that are worth showing even if they stay at 0.
func newSyncCounts() *soakCounts {
	return &soakCounts{counts: map[string]int{countOfSynced: 0, countOfRebuilt: 0}}
}
