package helm

import (
	"fmt"
	"slices"
	"strings"
)

// forInstall picks those of `helm template`'s flags that an install needs in order to give the same objects.
// It leaves out the ones that only stand in for a cluster.
func forInstall(templateFlags []string) ([]string, error) {
	switches := []string{"--include-crds", "--validate", "--is-upgrade", "--skip-tests", "--release-name", "--dry-run"}
	var flags []string
	for i := 0; i < len(templateFlags); i++ {
		name, _, hasValue := strings.Cut(templateFlags[i], "=")
		switch {
		case slices.Contains([]string{"--show-only", "-s", "--output-dir"}, name):
			return nil, fmt.Errorf("%s is not supported, since the release is installed whole", name)
		case slices.Contains([]string{"--api-versions", "-a", "--kube-version"}, name):
			if !hasValue {
				i++
			}
		case !slices.Contains(switches, name):
			flags = append(flags, templateFlags[i])
		}
	}
	return flags, nil
}
