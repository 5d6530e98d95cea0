package helm

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/sys/tool"
)

// chartIndex is where chartArgs have the chart, after the release's name.
const chartIndex = 1

// prepare does what has to come before a release is rendered. The release that it returns needs the files that it leaves in scratch.
func (h Helm) prepare(ctx context.Context, r Release, scratch string) (Release, error) {
	if err := hideDecrypted(ctx, r); err != nil {
		return r, err
	}
	if err := h.buildDependencies(ctx, r); err != nil {
		return r, err
	}
	r.chartArgs = slices.Clone(r.chartArgs)
	if r.packageArgs != nil {
		archive, err := h.packageChart(ctx, r, filepath.Join(scratch, "package"))
		if err != nil {
			return r, err
		}
		r.chartArgs[chartIndex] = archive
	}
	if r.overrides == "" || !r.usesSecrets {
		return r, nil
	}
	// The secrets plugin takes no values from stdin, which the last argument names.
	const name = "overrides.yaml"
	r.chartArgs[len(r.chartArgs)-1] = filepath.Join(scratch, name)
	return r, writeFiles(scratch, map[string]string{name: r.overrides})
}

func (h Helm) packageChart(ctx context.Context, r Release, folder string) (archive string, err error) {
	args := slices.Concat([]string{"package", r.chartArgs[chartIndex], "--destination", folder}, r.packageArgs)
	_, err = h.output(ctx, tool.Runner{}, r, args...)
	if err != nil {
		return "", err
	}
	archives, err := filepath.Glob(filepath.Join(folder, "*.tgz"))
	if err != nil || len(archives) != 1 {
		return "", fmt.Errorf("release %s: `helm package` has left no archive in %s", r.Name, folder)
	}
	return archives[0], nil
}
