package config

// Build lists the project's images.
type Build struct {
	Artifacts          []Artifact    `json:"artifacts" doc:"The images that are built from the project's sources."`
	TagPolicy          *TagPolicy    `json:"tagPolicy" doc:"How images are tagged. The default is gitCommit. What runs is pinned by content in any case."`
	Hooks              HostHooks     `json:"hooks" doc:"Commands around all the builds."`
	InsecureRegistries []string      `json:"insecureRegistries" doc:"Registries without TLS."`
	Platforms          []string      `json:"platforms" doc:"The platforms to build for, such as linux/arm64."`
	Local              *LocalBuild   `json:"local" doc:"Building on this machine."`
	GoogleCloudBuild   Opaque        `json:"googleCloudBuild" doc:"The images are built on this machine instead, with a warning."`
	_                  *CloudBuild   `shapeOf:"googleCloudBuild"`
	Cluster            Opaque        `json:"cluster" doc:"The images are built on this machine instead, with a warning."`
	_                  *ClusterBuild `shapeOf:"cluster"`
}

// LocalBuild tunes builds on this machine.
type LocalBuild struct {
	Push             *bool  `json:"push" doc:"Whether to push. The default is to push unless the cluster is a local one or none is used."`
	UseBuildkit      *bool  `json:"useBuildkit" doc:"Sets DOCKER_BUILDKIT."`
	Concurrency      int    `json:"concurrency" doc:"How many of this config's images are built at once. 1 builds them in order, and 0 all. The default is all, but 1 in a Skaffold config whose builds may depend on their order."`
	UseDockerCLI     Opaque `json:"useDockerCLI" use:"ignored" doc:"The Docker CLI is always used."`
	TryImportMissing Opaque `json:"tryImportMissing" use:"ignored" doc:"An image is never taken on the strength of its tag."`
}

// Artifact is an image that is built from the project's sources.
type Artifact struct {
	Image       string                `json:"image" doc:"The name by which tests and manifests refer to the image."`
	Context     string                `json:"context" doc:"The folder of its sources. The default is the current one."`
	Docker      *DockerBuild          `json:"docker" doc:"Build with the Docker CLI. This is the default."`
	Ko          *KoBuild              `json:"ko" doc:"Build a Go program into an image, without Docker."`
	Custom      *CustomBuild          `json:"custom" doc:"Build with a command."`
	Bazel       Opaque                `json:"bazel" doc:"Build with Bazel."`
	_           *BazelBuild           `shapeOf:"bazel"`
	Jib         Opaque                `json:"jib" doc:"Build with Jib, through Maven or Gradle."`
	_           *JibBuild             `shapeOf:"jib"`
	Kaniko      Opaque                `json:"kaniko" doc:"Build the Dockerfile with the Docker CLI instead, with a warning."`
	_           *KanikoBuild          `shapeOf:"kaniko"`
	Buildpacks  Opaque                `json:"buildpacks" doc:"Build with the pack CLI."`
	_           *BuildpacksBuild      `shapeOf:"buildpacks"`
	Requires    []ArtifactRequirement `json:"requires" doc:"Artifacts that are built first."`
	Hooks       HostHooks             `json:"hooks" doc:"Commands that run before and after its build, with the keys of deploy.kubectl.hooks. They also run when the build is cached."`
	Platforms   []string              `json:"platforms" doc:"The platforms to build it for."`
	Sync        Opaque                `json:"sync" doc:"Files that dev may copy into pods, although a RUN can read them."`
	RuntimeType Opaque                `json:"runtimeType" use:"ignored" doc:"For skaffold debug."`
}

// ArtifactRequirement names an artifact that another is built from.
type ArtifactRequirement struct {
	Image string `json:"image" doc:"The artifact."`
	Alias string `json:"alias" doc:"The build argument or variable that gets its reference. The default is its name."`
}

// DockerBuild is a build from a Dockerfile.
type DockerBuild struct {
	Dockerfile string             `json:"dockerfile" doc:"Its path from the context. The default is Dockerfile."`
	Target     string             `json:"target" doc:"The stage to build."`
	BuildArgs  map[string]*string `json:"buildArgs" doc:"Build arguments, as templates. One without a value comes from the environment."`
	Secrets    []DockerSecret     `json:"secrets" doc:"Secrets for RUN --mount."`
	SSH        string             `json:"ssh" doc:"The value of --ssh."`
	CacheFrom  []string           `json:"cacheFrom" doc:"Images to take layers from."`
	Network    string             `json:"network" doc:"The value of --network, as a template."`
	AddHost    []string           `json:"addHost" doc:"Values of --add-host."`
	CLIFlags   []string           `json:"cliFlags" doc:"More flags for docker build, as templates. With any, the build is never skipped."`
	PullParent bool               `json:"pullParent" doc:"Pull the base images. The build is then never skipped."`
	NoCache    bool               `json:"noCache" doc:"Use no cache at all."`
	Squash     bool               `json:"squash" doc:"Pass --squash."`
}

// DockerSecret is a secret of a build.
type DockerSecret struct {
	ID     string `json:"id" doc:"Its id in the Dockerfile."`
	Source string `json:"src" doc:"The file that holds it."`
	Env    string `json:"env" doc:"The variable that holds it."`
}

// KoBuild is a build of a Go program.
type KoBuild struct {
	FromImage    string            `json:"fromImage" doc:"The base image, or scratch. The default is distroless's static:nonroot."`
	Dir          string            `json:"dir" doc:"Where go runs, from the context."`
	Main         string            `json:"main" doc:"The main package. The default is the one in dir."`
	Env          []string          `json:"env" doc:"NAME=VALUE for go, as templates."`
	Flags        []string          `json:"flags" doc:"Flags of go build, as templates."`
	Ldflags      []string          `json:"ldflags" doc:"Flags of the linker, as templates."`
	Labels       map[string]string `json:"labels" doc:"The image's labels, as templates."`
	Dependencies Opaque            `json:"dependencies" doc:"What verify dev watches beside the files that Go names."`
	_            *WatchedFiles     `shapeOf:"dependencies"`
}

// CustomBuild is a build by a command.
type CustomBuild struct {
	BuildCommand string              `json:"buildCommand" doc:"A shell command that builds $IMAGE from $BUILD_CONTEXT, and pushes it if $PUSH_IMAGE is true."`
	Dependencies *CustomDependencies `json:"dependencies" doc:"The files that the image depends on. The default is the whole context."`
}

// CustomDependencies says which files a custom build reads.
type CustomDependencies struct {
	Paths      []string `json:"paths" doc:"Files, folders or globs, from the context."`
	Ignore     []string `json:"ignore" doc:"Patterns to leave out of paths."`
	Command    string   `json:"command" doc:"A shell command that prints the files as a JSON list."`
	Dockerfile *struct {
		Path      string `json:"path" doc:"Its path from the context."`
		BuildArgs Opaque `json:"buildArgs" use:"ignored" doc:"Where a source holds a variable, the whole context counts."`
	} `json:"dockerfile" doc:"A Dockerfile whose sources are the files. If a FROM holds a variable, the build is never skipped."`
	_ *DockerfileDependency `shapeOf:"dockerfile"`
}

// TagPolicy has one field set.
type TagPolicy struct {
	GitCommit   *GitTag   `json:"gitCommit" doc:"Take the tag from git, with -dirty if the context has changes. Outside a repository, latest."`
	SHA256      *struct{} `json:"sha256" doc:"Tag every image latest."`
	InputDigest *struct{} `json:"inputDigest" doc:"A hash of the build's inputs."`
	EnvTemplate *struct {
		Template string `json:"template" doc:"A template, which also sees IMAGE_NAME."`
	} `json:"envTemplate" doc:"Make the tag from variables of the environment."`
	DateTime *struct {
		Format   string `json:"format" doc:"A Go time layout."`
		TimeZone string `json:"timezone" doc:"A zone such as UTC. The default is the local one."`
	} `json:"dateTime" doc:"The time of the build."`
	CustomTemplate *struct {
		Template   string         `json:"template" doc:"A template, which sees the components, GIT, DATE, SHA and INPUT_DIGEST."`
		Components []TagComponent `json:"components" doc:"Named tag policies."`
	} `json:"customTemplate" doc:"Make the tag from other policies."`
}

// GitTag is a tag from git.
type GitTag struct {
	Variant       string `json:"variant" doc:"Tags, CommitSha, AbbrevCommitSha, TreeSha, AbbrevTreeSha or Branches. The default is Tags."`
	Prefix        string `json:"prefix" doc:"Goes before the tag."`
	IgnoreChanges bool   `json:"ignoreChanges" doc:"Leave -dirty out."`
}

// TagComponent is a part of a customTemplate.
type TagComponent struct {
	Name string `json:"name" doc:"Its name in the template."`
	TagPolicy
}

// ImageTest checks an image once it is built.
type ImageTest struct {
	Image   string `json:"image" doc:"The artifact."`
	Context string `json:"context" doc:"The folder to run in."`
	Custom  []struct {
		Command        string            `json:"command" doc:"A shell command, which sees $IMAGE and $TEST_CONTEXT."`
		TimeoutSeconds Duration          `json:"timeoutSeconds" doc:"How long it may take."`
		Dependencies   *TestDependencies `json:"dependencies" doc:"What verify dev watches for it. Other commands always run it."`
	} `json:"custom" doc:"Commands to run."`
	StructureTests     []string `json:"structureTests" doc:"Configs for container-structure-test, which must be installed."`
	StructureTestsArgs []string `json:"structureTestsArgs" doc:"More arguments for it."`
}

// TestDependencies are the inputs of a custom check.
type TestDependencies struct {
	Paths   []string  `json:"paths" doc:"Files, folders or globs, from the context."`
	Ignore  Opaque    `json:"ignore" doc:"Patterns to leave out of paths."`
	_       *[]string `shapeOf:"ignore"`
	Command Opaque    `json:"command" doc:"A shell command that prints the files as a JSON list. It runs in the working directory."`
	_       *string   `shapeOf:"command"`
}

// HostHooks are commands on this machine around a stage.
type HostHooks struct {
	Before []HostHook `json:"before" doc:"Commands to run before."`
	After  []HostHook `json:"after" doc:"Commands to run after."`
}

// HostHook is a command on this machine.
type HostHook struct {
	Command    []string `json:"command" doc:"The program and its arguments."`
	OS         []string `json:"os" doc:"The systems to run it on, as Go names them. The default is all."`
	Dir        string   `json:"dir" doc:"The working directory."`
	WithChange bool     `json:"withChange" doc:"Only under manifests.hooks.after: its output replaces the manifests on its stdin."`
}

// Hooks are commands around rendering or deploying.
type Hooks struct {
	Before []Hook `json:"before" doc:"Commands to run before."`
	After  []Hook `json:"after" doc:"Commands to run after."`
}

// Hook is one such command.
type Hook struct {
	Host      *HostHook      `json:"host" doc:"A command on this machine."`
	Container Opaque         `json:"container" doc:"A command in the application's running containers. Not under manifests.hooks."`
	_         *ContainerHook `shapeOf:"container"`
}
