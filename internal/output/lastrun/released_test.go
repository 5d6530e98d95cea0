//go:build linux

package lastrun

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/verify/verify/pkg/result"
)

func TestAReleasedLastRunIsReadAndCarriedOn(t *testing.T) {
	const config = "/project/verify.yaml"
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	if err := os.CopyFS(filepath.Join(cache, "verify", "last-run-v1"), os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	wantUnpassed := func(want ...string) {
		t.Helper()
		got, err := Unpassed(config)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
	wantUnpassed("fails", "no-image", "skipped")

	mended := result.Task{Name: "fails", Role: result.Test, Verdict: result.Verdict{Outcome: result.Passed}}
	if err := Note(config, result.Run{Tasks: []result.Task{mended}}); err != nil {
		t.Fatal(err)
	}
	wantUnpassed("no-image", "skipped")
}
