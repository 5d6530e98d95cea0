//go:build linux

package build

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAReleasedCacheEntryIsRead(t *testing.T) {
	const (
		key  = "7317bb0d03e39a5483a7aa5caa693b93d7c20b7776f99fbe1d6dc87da04b5160"
		want = "sha256:7624acf925343ded88efd8b2426c3e4a80324afe8fd587d1d7543bbf618d8aae"
	)
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	if err := os.CopyFS(filepath.Join(cache, "verify", "builds-v1"), os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	got, err := readEntry(key)
	if err != nil || got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
