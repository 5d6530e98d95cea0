package helm

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/internal/sys/tool"
)

// dependenciesIn reads a file of the chart. Helm reports one that is broken.
func dependenciesIn(chart, file string) []*yamldoc.Node {
	documents, _ := yamldoc.ReadFile(filepath.Join(chart, file))
	if len(documents) == 0 {
		return nil
	}
	return documents[0].Get("dependencies").Elements()
}

// directLocalDependencies are the folders that the chart names with file://.
func directLocalDependencies(chart string) []string {
	var folders []string
	for _, dependency := range slices.Concat(dependenciesIn(chart, "Chart.yaml"), dependenciesIn(chart, "requirements.yaml")) {
		folder, isLocal := strings.CutPrefix(dependency.Get("repository").Str(), "file://")
		if !isLocal {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(chart, folder)
		}
		folders = append(folders, folder)
	}
	return folders
}

// localDependencies adds those of those folders in turn. Each comes after the ones that it depends on.
func localDependencies(chart string) []string {
	var ordered []string
	var seen []os.FileInfo
	var visit func(folder string)
	visit = func(folder string) {
		info, err := os.Stat(folder)
		if err == nil && slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return
		}
		if err == nil {
			seen = append(seen, info)
		}
		for _, dependency := range directLocalDependencies(folder) {
			visit(dependency)
		}
		ordered = append(ordered, folder)
	}
	visit(chart)
	return ordered[:len(ordered)-1]
}

// chartsToBuild lists the charts whose dependencies have to be packed, in order.
func chartsToBuild(chart string) []string {
	// Helm packs a local dependency as it finds it, with whatever was last packed into that one.
	charts := slices.DeleteFunc(localDependencies(chart), func(folder string) bool { return len(directLocalDependencies(folder)) == 0 })

	// A chart of Helm 2's form that comes with its packed dependencies needs no repository to be reachable.
	_, err := os.Stat(filepath.Join(chart, "charts"))
	lacksRequirements := err != nil && len(dependenciesIn(chart, "requirements.yaml")) > 0
	if lacksRequirements || len(dependenciesIn(chart, "Chart.yaml")) > 0 || len(directLocalDependencies(chart)) > 0 {
		charts = append(charts, chart)
	}
	return charts
}

func (h Helm) buildDependencies(ctx context.Context, r Release) error {
	if r.dependenciesOf == "" {
		return nil
	}
	for _, chart := range chartsToBuild(r.dependenciesOf) {
		_, err := h.output(ctx, tool.Runner{}, r, slices.Concat([]string{"dependency", "build", chart}, r.flags.DepBuild)...)
		if err != nil {
			return err
		}
	}
	return nil
}
