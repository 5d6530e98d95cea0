//go:build integration

package integration

import (
	"maps"
	"testing"
)

// TestEveryEditGetsTheVerdictOfAFreshBuild is the short form of TestSoakSync.
func TestEveryEditGetsTheVerdictOfAFreshBuild(t *testing.T) {
	counts := newSyncCounts()
	t.Cleanup(func() { t.Logf("\n%s", counts) })
	// The 30 edits of this seed have every kind of edit and of upset.
	const seed = 26
	playSyncStory(newProject(t), drawSyncStory(seed, 0, 30), counts)
	if counts.of(countOfSynced) == 0 {
		t.Error("no round was synced")
	}
}

func TestTheSyncSoakKnowsAWrongVerdict(t *testing.T) {
	t.Parallel()
	passing := syncExpectation{own: "test;", answer: "new;", passes: true}
	failing := syncExpectation{own: "test;", answer: "new;"}
	broken := syncExpectation{isAppBroken: true}
	const began = syncTestBegan + "[check] own test;\n"
	const fresh, stale = "[check] answer new;\n", "[check] answer old;\n"
	for _, c := range []struct {
		name, line, output string
		want               syncExpectation
		isRight            bool
	}{
		{"a pass", "1 passed", began + fresh, passing, true},
		{"a failure", "0 passed, 1 failed", began + fresh, failing, true},
		{"a test that was started again", "1 passed", began + stale + began + fresh, passing, true},
		{"a syntax error", "deploy failed; 1 test not run", "", broken, true},
		{"a pass on older code", "1 passed", began + stale, passing, false},
		{"one stale replica", "1 passed", began + fresh + stale + fresh, passing, false},
		{"a pass of an older test", "1 passed", syncTestBegan + "[check] own older;\n" + fresh, passing, false},
		{"a pass with no test", "1 passed", "", passing, false},
		{"a pass for a failure", "1 passed", began + fresh, failing, false},
		{"a failure on older code", "0 passed, 1 failed", began + stale, failing, false},
		{"an error for a failure", "0 passed, 1 in error", began + fresh, failing, false},
		{"older pods in place of a syntax error", "0 passed, 1 failed", began + stale, broken, false},
	} {
		difference := syncVerdict{syncOutcomeOf(c.line), readSyncEvidence(c.output)}.differenceFrom(c.want)
		if isRight := difference == ""; isRight != c.isRight {
			t.Errorf("%s: the difference is %q", c.name, difference)
		}
	}
}

// TestTheSyncSoaksEditsDoWhatItsModelSays replays stories on disk, where a change that the model gets wrong fails or leaves other files.
func TestTheSyncSoaksEditsDoWhatItsModelSays(t *testing.T) {
	t.Parallel()
	for index := range 20 {
		story := drawSyncStory(1, index, 50)
		disk := projectDisk{t.TempDir(), t.TempDir()}
		changes, files := modelFiles{}.changesTo(story.first), story.first
		for _, edit := range story.edits {
			for _, save := range edit.saves {
				changes, files = append(changes, save.change), save.after
			}
		}
		for _, change := range changes {
			if err := change.applyToDisk(disk); err != nil {
				t.Fatalf("story %d: %s: %v", index, change, err)
			}
		}
		if found := must(disk.readAll()); !maps.Equal(found, files) {
			t.Errorf("story %d: the disk still needs %v", index, found.changesTo(files))
		}
	}
}
