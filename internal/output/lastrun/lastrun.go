// Package lastrun remembers which tests of a config did not pass when they were last selected.
package lastrun

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"github.com/verify/verify/pkg/result"
)

const schemaVersion = 1

type state struct {
	SchemaVersion int                       `json:"schemaVersion"`
	Config        string                    `json:"config"`
	Unpassed      map[string]result.Outcome `json:"unpassed"`
}

// read gives an empty state if there is none. It keeps to the user's cache, so that no project gains a file.
func read(config string) (s state, path string, err error) {
	s = state{SchemaVersion: schemaVersion, Unpassed: map[string]result.Outcome{}}
	s.Config, _ = filepath.Abs(config) // without a working directory, all configs share one state
	cache, err := os.UserCacheDir()
	if err != nil {
		return s, "", err
	}
	path = filepath.Join(cache, "verify", "last-run-v1", fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(s.Config))))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, path, nil
	}
	var stored state
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err == nil && stored.SchemaVersion != schemaVersion {
		err = fmt.Errorf("its schemaVersion is %d", stored.SchemaVersion)
	}
	if err != nil {
		return s, path, fmt.Errorf("%s: %w", path, err)
	}
	maps.Copy(s.Unpassed, stored.Unpassed)
	return s, path, nil
}

// Unpassed names the tests that failed, ended in error, were skipped or were cancelled. There is at least one.
func Unpassed(config string) ([]string, error) {
	s, _, err := read(config)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the last run: %w", err)
	case len(s.Unpassed) == 0:
		return nil, fmt.Errorf("there is nothing to rerun: no test of %s is known not to have passed", config)
	}
	return slices.Sorted(maps.Keys(s.Unpassed)), nil
}

// Note takes in a run's outcomes. Tests that it did not select keep theirs.
func Note(config string, run result.Run) error {
	s, path, err := read(config)
	if path == "" {
		return nil // Unpassed says so, to those who ask
	}
	before := maps.Clone(s.Unpassed)
	for _, task := range run.Tasks {
		if task.Role == result.Test && (task.Outcome != result.Passed || len(task.Losses) > 0) {
			s.Unpassed[task.Name] = task.Outcome
		} else {
			delete(s.Unpassed, task.Name)
		}
	}
	if err == nil && maps.Equal(before, s.Unpassed) {
		return nil
	}
	data, err := json.Marshal(s)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(path, data, 0o600); err != nil {
		// An older state would have --rerun-failed pass without the tests that have just failed.
		_ = os.Remove(path)
		return err
	}
	return nil
}
