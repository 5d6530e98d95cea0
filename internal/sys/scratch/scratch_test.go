package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSweepRemovesOnlyWhatNoProcessHolds(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	filled := func() *Folder {
		folder, err := New()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(folder.Remove)
		if err := os.WriteFile(filepath.Join(folder.Path, "config"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		return folder
	}
	held, abandoned := filled(), filled()
	// This is what the end of a process does.
	if err := abandoned.lock.Unlock(); err != nil {
		t.Fatal(err)
	}

	Sweep()

	if _, err := os.Stat(held.Path); err != nil {
		t.Errorf("a folder in use: %v", err)
	}
	if _, err := os.Stat(abandoned.Path); err == nil {
		t.Error("the abandoned folder is still there")
	}
}
