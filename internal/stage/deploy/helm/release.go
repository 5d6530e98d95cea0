package helm

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/cycle"
	"github.com/verify/verify/pkg/config"
)

// Release is a release with its templates filled in.
type Release struct {
	Name, Namespace string
	CreateNamespace bool
	// Upgrades says whether to upgrade it if it exists.
	Upgrades bool
	// Paths are its chart and the files of its values, where those are local.
	Paths []string

	flags config.HelmFlags
	// chartArgs say which release, chart and values. overrides go to stdin.
	chartArgs       []string
	overrides       string
	dependenciesOf  string
	wait, skipTests bool
}

// Namespaces are the choices for a release's.
type Namespaces struct {
	// Forced beats the release's own, and Default stands in for it.
	Forced, Default string
}

// Releases lists a module's, each after those that it depends on.
func Releases(module config.Module, namespaces Namespaces, expand template.Expander) ([]Release, error) {
	entries, err := inOrder(module)
	var problems textfile.Problems
	problems.Add(err)
	releases := make([]Release, len(entries))
	for i, entry := range entries {
		r := reader{module: module, entry: entry, expander: expand, problems: &problems, paths: new([]string)}
		releases[i] = r.release(namespaces)
		releases[i].Paths = *r.paths
	}
	return releases, problems.Err()
}

func inOrder(module config.Module) (ordered []config.ReleaseEntry, err error) {
	entries := module.Releases()
	var names []string
	needs := map[string][]string{}
	for _, entry := range entries {
		names, needs[entry.Name] = append(names, entry.Name), entry.DependsOn
	}
	if loop := cycle.Find(names, func(name string) []string { return needs[name] }); loop != nil {
		return nil, module.Errorf(entries[0].Key, "releases depend on each other: %s", strings.Join(loop, " -> "))
	}
	for len(entries) > 0 {
		next := slices.IndexFunc(entries, func(entry config.ReleaseEntry) bool {
			return !slices.ContainsFunc(entries, func(other config.ReleaseEntry) bool { return slices.Contains(entry.DependsOn, other.Name) })
		})
		ordered = append(ordered, entries[max(next, 0)])
		entries = slices.Delete(entries, max(next, 0), max(next, 0)+1)
	}
	return ordered, nil
}

type reader struct {
	module   config.Module
	entry    config.ReleaseEntry
	expander template.Expander
	problems *textfile.Problems
	paths    *[]string
}

func (r reader) refuse(key, format string, args ...any) {
	r.problems.Add(r.module.Errorf(r.entry.Key+"."+key, format, args...))
}

func (r reader) expand(key, text string) string {
	expanded, err := r.expander(text)
	if err != nil {
		r.refuse(key, "%v", err)
	}
	return expanded
}

func (r reader) path(key, text string) string {
	path := r.module.Resolve(r.entry.Key, r.expand(key, text))
	if template.In(path) {
		return path // its variables do not exist yet
	}
	if _, err := os.Stat(path); err != nil && !textfile.IsURL(path) {
		r.refuse(key, "there is no %s", path)
	} else if err == nil {
		*r.paths = append(*r.paths, path)
	}
	return path
}

func (r reader) release(namespaces Namespaces) Release {
	e := r.entry
	release := Release{
		Name: r.expand("name", e.Name), CreateNamespace: e.CreateNamespace, Upgrades: *cmp.Or(e.UpgradeOnChange, new(e.RemoteChart == "")),
		flags: flagsOf(e.Helm.Flags), wait: e.Wait, skipTests: e.SkipTests,
	}
	if release.Namespace = namespaces.Forced; release.Namespace == "" {
		release.Namespace = cmp.Or(r.expand("namespace", e.Namespace), namespaces.Default)
	}
	if e.UseHelmSecrets || e.Packaged != nil {
		r.refuse("name", "useHelmSecrets and packaged are not supported; deploy this release first, and run a plain `verify`")
	}
	if e.Name == "" || (e.ChartPath == "") == (e.RemoteChart == "") {
		r.refuse("name", "a release needs a name, and either chartPath or remoteChart")
		return release
	}
	chart := e.RemoteChart
	if chart == "" {
		if chart = r.path("chartPath", e.ChartPath); !e.SkipBuildDependencies {
			release.dependenciesOf = chart
		}
	}
	release.chartArgs = append([]string{release.Name, chart}, r.valueArgs()...)
	if e.Overrides != nil {
		release.overrides, release.chartArgs = string(*e.Overrides), append(release.chartArgs, "--values", "-")
	}
	return release
}

// flagsOf moves a global post-renderer to the commands that render. The others would refuse its flags.
func flagsOf(written config.HelmFlags) config.HelmFlags {
	renderer, global := cutPostRenderer(written.Global)
	return config.HelmFlags{
		Global:   global,
		DepBuild: written.DepBuild,
		Install:  slices.Concat(renderer.flags(), written.Install),
		Upgrade:  slices.Concat(renderer.flags(), written.Upgrade),
		Template: slices.Concat(renderer.flags(), written.Template),
	}
}

func (r reader) valueArgs() (args []string) {
	e := r.entry
	if e.Repo != "" {
		args = append(args, "--repo", e.Repo)
	}
	if e.Version != "" {
		args = append(args, "--version", r.expand("version", e.Version))
	}
	for i, file := range e.ValuesFiles {
		args = append(args, "--values", r.path(fmt.Sprint("valuesFiles.", i), file))
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetValues)) {
		args = append(args, "--set", key+"="+e.SetValues[key])
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetFiles)) {
		args = append(args, "--set-file", key+"="+r.path("setFiles", e.SetFiles[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetValueTemplates)) {
		// "{{.IMAGE_TAG}}@{{.IMAGE_DIGEST}}" has no digest for an image that was not pushed.
		value := strings.TrimSuffix(r.expand("setValueTemplates", e.SetValueTemplates[key]), "@")
		args = append(args, "--set", r.expand("setValueTemplates", key)+"="+value)
	}
	return args
}
