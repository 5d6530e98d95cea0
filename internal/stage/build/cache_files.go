package build

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
)

// cacheFormat names the folder of entries, so that another format can live beside it.
const cacheFormat = "builds-v1"

// cacheEntry says which image a key's inputs gave. It is stored as KEY.json.
type cacheEntry struct {
	// Identity is the digest of a pushed image, or else its id.
	Identity string `json:"identity"`
}

func cacheDir() (string, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "verify", cacheFormat)
	return dir, os.MkdirAll(dir, 0o750)
}

func readEntry(key string) (identity string, err error) {
	dir, err := cacheDir()
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(filepath.Join(dir, key+".json"))
	if err != nil {
		return "", err
	}
	var entry cacheEntry
	if err := json.Unmarshal(data, &entry); err != nil {
		return "", err
	}
	if entry.Identity == "" {
		return "", errors.New("the cache's entry names no image")
	}
	return entry.Identity, nil
}

func writeEntry(key, identity string) error {
	dir, err := cacheDir()
	if err != nil {
		return err
	}
	data, err := json.Marshal(cacheEntry{Identity: identity})
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(dir, key+".json"), data, 0o600)
}

// archivesOf keeps an artifact's archives beside the entries.
func archivesOf(repository, contextDir string) store.Archives {
	dir, err := cacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return store.Archives{Prefix: filepath.Join(dir, inputs.SumOf(repository, contextDir)[:16]+"-")}
}
