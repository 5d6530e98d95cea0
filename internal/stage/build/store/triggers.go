package store

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// triggersFormat names the folder in which each image's triggers are kept, as a JSON list.
const triggersFormat = "triggers-v1"

// Triggers lists the ONBUILD steps of an image.
// They cannot change, and reading them counts as a pull, so they are kept in the user's cache if there is one.
func (r Registry) Triggers(ctx context.Context, repository, digest, platform string) ([]string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return r.fetchTriggers(ctx, repository+"@"+digest, platform)
	}
	path := filepath.Join(cache, "verify", triggersFormat, url.QueryEscape(digest+"-"+platform)+".json")
	triggers, err := readTriggers(path)
	if err == nil {
		return triggers, nil
	}
	triggers, err = r.fetchTriggers(ctx, repository+"@"+digest, platform)
	if err != nil {
		return nil, err
	}
	_ = writeTriggers(path, triggers) // they can be fetched again
	return triggers, nil
}

func (r Registry) fetchTriggers(ctx context.Context, reference, platform string) ([]string, error) {
	image, err := r.Fetch(ctx, reference, platform)
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return file.Config.OnBuild, nil
}

func readTriggers(path string) (triggers []string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &triggers)
	return triggers, err
}

func writeTriggers(path string, triggers []string) error {
	data, err := json.Marshal(triggers)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o600)
}
