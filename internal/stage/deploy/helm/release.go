package helm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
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
	// RecreatesPods says to give its workloads new pods each time.
	RecreatesPods bool
	// Paths are its chart, the charts that are packed into that, and the files of its values, where those are local.
	Paths []string
	// IsUnderManifests says that it is written under manifests.helm alone.
	IsUnderManifests bool
	// Key is where it is written.
	Key string
	// RunsTests says that its test hooks are tests of the config, and IgnoresTests that they are meant not to be.
	RunsTests, IgnoresTests bool
	// Filter, if set, replaces what the chart has rendered, before anything else looks at that.
	Filter func(context.Context, []manifest.Object) ([]manifest.Object, error)

	flags config.HelmFlags
	// chartArgs say which release, chart and values. overrides go to stdin.
	chartArgs       []string
	overrides       string
	dependenciesOf  string
	wait, skipTests bool
	setters         manifest.Setters
	// packageArgs, unless nil, are flags with which the chart is packaged first.
	packageArgs []string
	// usesSecrets runs Helm through that plugin. secretFiles may be encrypted, and hideSecrets is told of what they hold.
	usesSecrets bool
	secretFiles []string
	hideSecrets func(...string)
}

// filtered spares the Filter a chart that has rendered nothing.
func (r Release) filtered(ctx context.Context, objects []manifest.Object) ([]manifest.Object, error) {
	if r.Filter == nil || len(objects) == 0 {
		return objects, nil
	}
	return r.Filter(ctx, objects)
}

// Namespaces are the choices for a release's.
type Namespaces struct {
	// Forced beats the release's own, and Default stands in for it.
	Forced, Default string
}

// Options are what releases are read with, apart from their config.
type Options struct {
	Namespaces Namespaces
	// Setters go over every release's values, and into the from-param fields of what it renders.
	Setters manifest.Setters
	// HooksComeFirst says that a chart or a file of values may be yet to be written.
	HooksComeFirst bool
	// HideSecrets is told of each value that is decrypted.
	HideSecrets func(...string)
}

// Releases lists a module's, each after those that it depends on.
func Releases(module config.Module, options Options, expand template.Expander) ([]Release, error) {
	entries, err := inOrder(module)
	var problems textfile.Problems
	problems.Add(err)
	releases := make([]Release, len(entries))
	for i, entry := range entries {
		r := reader{module: module, entry: entry, options: options, expander: expand, problems: &problems, files: &releaseFiles{}}
		releases[i] = r.release()
		releases[i].Paths, releases[i].secretFiles = r.files.local, r.files.secret
		releases[i].Key, releases[i].RunsTests = entry.Key, entry.RunsTests()
		releases[i].IgnoresTests = !entry.RunsTests() && (entry.Test != nil || entry.SkipTests)
		releases[i].IsUnderManifests = entry.Helm == module.Manifests.Helm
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
	options  Options
	files    *releaseFiles
}

// releaseFiles are those that a reader has met: the ones on this machine, and the ones that may be encrypted.
type releaseFiles struct{ local, secret []string }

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

func (r reader) release() Release {
	e, namespaces := r.entry, r.options.Namespaces
	release := Release{
		Name: r.expand("name", e.Name), CreateNamespace: e.CreateNamespace, Upgrades: *cmp.Or(e.UpgradeOnChange, new(e.RemoteChart == "")),
		RecreatesPods: e.RecreatesPods(), flags: flagsOf(r.writtenFlags()), wait: e.Wait, skipTests: e.SkipTests,
		setters: r.options.Setters, usesSecrets: e.UseHelmSecrets, hideSecrets: r.options.HideSecrets,
	}
	release.Namespace = namespaces.Forced
	if release.Namespace == "" {
		release.Namespace = cmp.Or(r.expand("namespace", e.Namespace), namespaces.Default)
	}
	if e.Name == "" || (e.ChartPath == "") == (e.RemoteChart == "") {
		r.refuse("name", "a release needs a name, and either chartPath or remoteChart")
		return release
	}
	chart := e.RemoteChart
	if chart == "" {
		chart = r.path("chartPath", e.ChartPath)
		if !e.SkipBuildDependencies {
			release.dependenciesOf = chart
			r.files.local = append(r.files.local, localDependencies(chart)...)
		}
	}
	release.packageArgs = r.packageArgs()
	release.chartArgs = slices.Concat([]string{release.Name, chart}, r.sourceArgs(), r.valueArgs())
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

// writtenFlags gives a release under manifests its template flags when it is installed too, since Skaffold applies what those render.
func (r reader) writtenFlags() config.HelmFlags {
	flags := r.entry.Helm.Flags
	if r.entry.Helm != r.module.Manifests.Helm {
		return flags
	}
	shared, err := forInstall(flags.Template)
	if err != nil {
		r.problems.Add(r.module.Errorf("manifests.helm.flags.template", "%v", err))
	}
	flags.Install, flags.Upgrade = slices.Concat(shared, flags.Install), slices.Concat(shared, flags.Upgrade)
	return flags
}

func (r reader) sourceArgs() (args []string) {
	e := r.entry
	if repo := r.expand("repo", e.Repo); repo != "" {
		args = append(args, "--repo", repo)
	}
	if version := r.expand("version", e.Version); version != "" && e.Packaged == nil {
		args = append(args, "--version", version)
	}
	return args
}

// packageArgs is nil for a chart that is not to be packaged.
func (r reader) packageArgs() []string {
	packaged := r.entry.PackagedSettings()
	if packaged == nil {
		return nil
	}
	if r.entry.ChartPath == "" {
		r.refuse("packaged", "only a chart at a chartPath can be packaged")
	}
	// Helm takes an empty value for none.
	return []string{
		"--version=" + r.expand("packaged.version", packaged.Version),
		"--app-version=" + r.expand("packaged.appVersion", packaged.AppVersion),
	}
}
