// Package home resolves the paths that a config writes with a leading ~.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Expand replaces a leading ~ with the user's home folder. It leaves ~name alone, as Skaffold does.
func Expand(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	folder, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find %s: %w", path, err)
	}
	return filepath.Join(folder, path[1:]), nil
}
