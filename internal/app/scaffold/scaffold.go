// Package scaffold writes a first config for the project in the working directory.
//
// A survey lists what the folder holds. From that, one way to deploy is chosen, its images are paired with the
// Dockerfiles and Go programs, and the tests follow from its Services and from the suites that were found.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Config is a first config, with what its user should know of it.
type Config struct {
	Text string
	// Summary has a line for each thing that it builds, deploys or tests.
	Summary []string
	// Doubts are what the user has to check.
	Doubts []string
	// BuildsForCluster says that a run of it has images to get to a cluster, and UsesCluster that it needs one at all.
	BuildsForCluster, UsesCluster bool
	// Wraps is the Skaffold config that it requires, if any.
	Wraps string
}

// Compose reads the working directory, and writes nothing.
func Compose(ctx context.Context) (Config, error) {
	for _, name := range []string{"skaffold.yaml", "skaffold.yml"} {
		if exists(name) {
			return Config{Text: fmt.Sprintf(wrapper, name), Wraps: name}, nil
		}
	}
	found, err := survey(ctx)
	if err != nil {
		return Config{}, err
	}
	return draftFrom(ctx, found).config(), ctx.Err()
}

const wrapper = `apiVersion: verify/v1
requires:
  - path: %[1]s
# Keys here reach the tests of %[1]s too.
defaults: {}
# Add tests, or keys to one of the same name.
verify: []
`

// FileName is the file that -f means, which may be empty.
func FileName(chosen string) (string, error) {
	if chosen == "" && exists("verify.yml") {
		return "verify.yml", nil
	}
	if filepath.Dir(chosen) != "." {
		return "", fmt.Errorf("a config's paths start from its folder: run `verify init` in %s", filepath.Dir(chosen))
	}
	return cmp.Or(chosen, "verify.yaml"), nil
}

// Write never replaces a file.
func (c Config) Write(file string) error {
	created, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // a config is no secret
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is; `verify init -f -` prints what would be written", file)
	}
	if err != nil {
		return err
	}
	_, err = created.WriteString(c.Text)
	return errors.Join(err, created.Close())
}
