package config

import "strings"

// JibBuild is a build by Jib's plugin for Maven or Gradle.
type JibBuild struct {
	Project   string   `json:"project" doc:"The module to build, in a project that has several."`
	Args      []string `json:"args" doc:"More arguments for Maven or Gradle."`
	Type      JibType  `json:"type" doc:"maven or gradle. The default goes by the files in the context."`
	FromImage string   `json:"fromImage" doc:"The base image, or the alias of a required artifact. The default is the project's own."`
}

// JibType is the program that runs Jib. If it is empty, the project's files decide.
type JibType string

// The programs.
const (
	JibMaven  JibType = "maven"
	JibGradle JibType = "gradle"
)

// BuildpacksBuild is a build by Cloud Native Buildpacks.
type BuildpacksBuild struct {
	Builder           string             `json:"builder" doc:"The builder image, or the alias of a required artifact. The default is gcr.io/buildpacks/builder:v1."`
	RunImage          string             `json:"runImage" doc:"The base image, or the alias of a required artifact. The default is the builder's."`
	Env               []string           `json:"env" doc:"NAME=VALUE for the buildpacks, as templates."`
	Buildpacks        []string           `json:"buildpacks" doc:"The buildpacks to use, in order. The default is those that the builder detects."`
	TrustBuilder      bool               `json:"trustBuilder" doc:"Pass --trust-builder."`
	ClearCache        bool               `json:"clearCache" doc:"Pass --clear-cache."`
	ProjectDescriptor string             `json:"projectDescriptor" doc:"Its path from the context. The default is project.toml, if there is one."`
	Dependencies      *WatchedFiles      `json:"dependencies" doc:"What verify dev watches. The default is the whole context."`
	Volumes           []BuildpacksVolume `json:"volumes" doc:"What to mount into the build."`
	BuildArgs         []string           `json:"buildArgs" doc:"More arguments for pack build."`
}

// BuildpacksVolume is mounted into the containers of a build.
type BuildpacksVolume struct {
	Host    string `json:"host" doc:"A folder of this machine, or the name of a Docker volume."`
	Target  string `json:"target" doc:"Its path in the build."`
	Options string `json:"options" doc:"Such as rw. The default is ro."`
}

// WatchedFiles are those whose change makes verify dev build an artifact again.
type WatchedFiles struct {
	Paths  []string `json:"paths" doc:"Files, folders or globs, from the context."`
	Ignore []string `json:"ignore" doc:"Patterns to leave out of paths."`
}

// BazelBuild is a build by Bazel.
type BazelBuild struct {
	Target    string          `json:"target" doc:"The target whose output is the image, as docker save writes one."`
	Args      []string        `json:"args" doc:"More arguments for bazel build."`
	Platforms []BazelPlatform `json:"platforms" doc:"What Bazel calls the platforms to build for."`
}

// BazelPlatform gives a platform its name in Bazel.
type BazelPlatform struct {
	Platform string `json:"platform" doc:"Such as linux/arm64."`
	Target   string `json:"target" doc:"The value of --platforms for it."`
}

// DockerfileDependency is the Dockerfile that a custom command builds.
type DockerfileDependency struct {
	Path      string             `json:"path" doc:"Its path from the context."`
	BuildArgs map[string]*string `json:"buildArgs" doc:"The arguments that the command passes, as templates. A change to one means a new build."`
}

// JibSettings is nil unless the artifact has that key.
func (a Artifact) JibSettings() *JibBuild { return settingsOf[JibBuild](a.Jib) }

// BuildpacksSettings is nil unless the artifact has that key.
func (a Artifact) BuildpacksSettings() *BuildpacksBuild {
	return settingsOf[BuildpacksBuild](a.Buildpacks)
}

// BazelSettings is nil unless the artifact has that key.
func (a Artifact) BazelSettings() *BazelBuild { return settingsOf[BazelBuild](a.Bazel) }

// DependenciesSettings is nil unless the build has that key.
func (k KoBuild) DependenciesSettings() *WatchedFiles {
	return settingsOf[WatchedFiles](k.Dependencies)
}

// DockerfileSettings is nil unless the dependencies have that key.
func (d CustomDependencies) DockerfileSettings() *DockerfileDependency {
	if d.Dockerfile == nil {
		return nil
	}
	settings := DockerfileDependency{Path: d.Dockerfile.Path}
	if args := settingsOf[map[string]*string](d.Dockerfile.BuildArgs); args != nil {
		settings.BuildArgs = *args
	}
	return &settings
}

// IgnorePatterns is the content of Ignore.
func (d TestDependencies) IgnorePatterns() []string {
	if patterns := settingsOf[[]string](d.Ignore); patterns != nil {
		return *patterns
	}
	return nil
}

// CommandLine is the content of Command.
func (d TestDependencies) CommandLine() string {
	if line := settingsOf[string](d.Command); line != nil {
		return *line
	}
	return ""
}

// BuildConcurrency is how many of the module's images may be built at once, where 0 means all.
// isWritten tells that from a config that does not say.
func (m Module) BuildConcurrency() (limit int, isWritten bool) {
	if cluster := m.Build.ClusterSettings(); cluster != nil {
		return cluster.Concurrency, true
	}
	if cloud := m.Build.GoogleCloudBuildSettings(); cloud != nil {
		return cloud.Concurrency, true
	}
	if m.Build.Local == nil {
		return 0, false
	}
	return m.Build.Local.Concurrency, !m.node.Get("build", "local", "concurrency").Absent()
}

// IsSkaffolds reports whether the module's apiVersion is one of Skaffold's.
func (m Module) IsSkaffolds() bool {
	return strings.HasPrefix(m.node.Get("apiVersion").Str(), "skaffold/")
}
