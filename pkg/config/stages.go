package config

// Module is what one document says about building and deploying.
type Module struct {
	Source
	Name string
	Stages
}

// Stages are the parts of a config that come before its tests.
type Stages struct {
	Build       Build       `json:"build" doc:"The images of the project."`
	Test        Opaque      `json:"test" use:"ignored" doc:"Checks of built images."`
	Manifests   ManifestSet `json:"manifests" doc:"The application's Kubernetes objects."`
	Deploy      Deploy      `json:"deploy" doc:"Where and how the application is deployed."`
	PortForward Opaque      `json:"portForward" use:"ignored" doc:"Ports to forward."`
}

// Build lists the project's images.
type Build struct {
	Artifacts          []Artifact `json:"artifacts" doc:"The images that are built from the project's sources."`
	TagPolicy          Opaque     `json:"tagPolicy" use:"ignored" doc:"How images are tagged."`
	Hooks              Opaque     `json:"hooks" use:"ignored" doc:"Commands around the build."`
	InsecureRegistries Opaque     `json:"insecureRegistries" use:"ignored" doc:"Registries without TLS."`
	Platforms          Opaque     `json:"platforms" use:"ignored" doc:"The platforms to build for."`
	Local              Opaque     `json:"local" use:"ignored" doc:"Building on this machine."`
	GoogleCloudBuild   Opaque     `json:"googleCloudBuild" use:"refused" doc:"Build elsewhere, and pass the images with -a."`
	Cluster            Opaque     `json:"cluster" use:"refused" doc:"Build elsewhere, and pass the images with -a."`
}

// Artifact is an image that is built from the project's sources.
type Artifact struct {
	Image       string `json:"image" doc:"The name by which tests and manifests refer to the image."`
	Context     string `json:"context" use:"ignored" doc:"The folder of its sources."`
	Docker      Opaque `json:"docker" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Ko          Opaque `json:"ko" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Custom      Opaque `json:"custom" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Bazel       Opaque `json:"bazel" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Jib         Opaque `json:"jib" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Kaniko      Opaque `json:"kaniko" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Buildpacks  Opaque `json:"buildpacks" use:"refused" doc:"Build elsewhere, and pass the image with -a."`
	Requires    Opaque `json:"requires" use:"ignored" doc:"Artifacts that it is built from."`
	Hooks       Opaque `json:"hooks" use:"ignored" doc:"Commands around its build."`
	Platforms   Opaque `json:"platforms" use:"ignored" doc:"The platforms to build for."`
	Sync        Opaque `json:"sync" use:"ignored" doc:"Copying files into running containers."`
	RuntimeType Opaque `json:"runtimeType" use:"ignored" doc:"For skaffold debug."`
}

// ManifestSet says where the application's objects come from.
type ManifestSet struct {
	RawYAML         []string   `json:"rawYaml" use:"ignored" doc:"Files, folders or globs."`
	Kustomize       *Kustomize `json:"kustomize" use:"ignored" doc:"Kustomizations."`
	Helm            *Helm      `json:"helm" doc:"Helm releases."`
	Hooks           Opaque     `json:"hooks" use:"ignored" doc:"Commands around rendering."`
	RemoteManifests Opaque     `json:"remoteManifests" use:"ignored" doc:"Objects read from a cluster."`
	Kpt             Opaque     `json:"kpt" use:"ignored" doc:"Kpt packages."`
	Transform       Opaque     `json:"transform" use:"ignored" doc:"Kpt functions."`
	Validate        Opaque     `json:"validate" use:"ignored" doc:"Kpt functions."`
	Output          Opaque     `json:"output" use:"ignored" doc:"Where Skaffold renders to."`
}

// Kustomize lists kustomizations.
type Kustomize struct {
	Paths     []string `json:"paths" doc:"Their folders."`
	BuildArgs []string `json:"buildArgs" doc:"Flags of kustomize build."`
}

// Deploy says where and how to deploy.
type Deploy struct {
	KubeContext string   `json:"kubeContext" doc:"The kube context, unless --kube-context is given."`
	Kubectl     *Kubectl `json:"kubectl" doc:"How plain objects are applied."`
	Helm        *Helm    `json:"helm" doc:"Helm releases."`

	StatusCheck      Opaque `json:"statusCheck" use:"ignored" doc:"Whether to wait for the application."`
	DeadlineSeconds  Opaque `json:"statusCheckDeadlineSeconds" use:"ignored" doc:"How long to wait for it."`
	TolerateFailures Opaque `json:"tolerateFailuresUntilDeadline" use:"ignored" doc:"Whether to wait through failures."`
	Logs             Opaque `json:"logs" use:"ignored" doc:"How Skaffold prints the application's logs."`
	Docker           Opaque `json:"docker" use:"ignored" doc:"Deploying to Docker."`
	Kpt              Opaque `json:"kpt" use:"ignored" doc:"Deploying with kpt."`
	CloudRun         Opaque `json:"cloudrun" use:"ignored" doc:"Deploying to Cloud Run."`
}

// Kubectl says how plain objects are applied.
type Kubectl struct {
	DefaultNamespace string `json:"defaultNamespace" doc:"The namespace, unless -n is given. A template."`
	Hooks            Opaque `json:"hooks" use:"ignored" doc:"Commands around the deployment."`
	Flags            Opaque `json:"flags" use:"ignored" doc:"Flags for kubectl, which is not used."`
	RemoteManifests  Opaque `json:"remoteManifests" use:"ignored" doc:"Objects read from a cluster."`
}

// Helm lists releases.
type Helm struct {
	Releases    []Release `json:"releases" doc:"The releases."`
	Flags       Opaque    `json:"flags" use:"ignored" doc:"Flags for helm."`
	Hooks       Opaque    `json:"hooks" use:"ignored" doc:"Commands around the deployment."`
	Concurrency Opaque    `json:"concurrency" use:"ignored" doc:"How many releases Skaffold installs at once."`
}

// Release is a Helm release.
type Release struct {
	Name                  string `json:"name" use:"ignored" doc:"The release's name."`
	Namespace             string `json:"namespace" doc:"Its namespace. That of a sole release is also the run's. A template."`
	ChartPath             string `json:"chartPath" use:"ignored" doc:"A local chart."`
	RemoteChart           string `json:"remoteChart" use:"ignored" doc:"A chart in a repository."`
	Repo                  Opaque `json:"repo" use:"ignored" doc:"That repository."`
	Version               Opaque `json:"version" use:"ignored" doc:"The chart's version."`
	ValuesFiles           Opaque `json:"valuesFiles" use:"ignored" doc:"Files of values."`
	SetValues             Opaque `json:"setValues" use:"ignored" doc:"Values."`
	SetValueTemplates     Opaque `json:"setValueTemplates" use:"ignored" doc:"Values with templates."`
	SetFiles              Opaque `json:"setFiles" use:"ignored" doc:"Values from files."`
	Overrides             Opaque `json:"overrides" use:"ignored" doc:"Values, as a values file would hold them."`
	CreateNamespace       Opaque `json:"createNamespace" use:"ignored" doc:"Whether to create the namespace."`
	Wait                  Opaque `json:"wait" use:"ignored" doc:"Whether helm waits."`
	RecreatePods          Opaque `json:"recreatePods" use:"ignored" doc:"A flag that Helm 3 has dropped."`
	SkipBuildDependencies Opaque `json:"skipBuildDependencies" use:"ignored" doc:"Whether to leave the chart's dependencies alone."`
	SkipTests             Opaque `json:"skipTests" use:"ignored" doc:"Whether to render the chart's tests."`
	UseHelmSecrets        Opaque `json:"useHelmSecrets" use:"ignored" doc:"Whether to go through the secrets plugin."`
	UpgradeOnChange       Opaque `json:"upgradeOnChange" use:"ignored" doc:"Whether to upgrade an existing release."`
	Packaged              Opaque `json:"packaged" use:"ignored" doc:"Packaging the chart first."`
	DependsOn             Opaque `json:"dependsOn" use:"ignored" doc:"Releases to install first."`
}

// Releases lists the module's Helm releases. One that is under both manifests and deploy counts once.
func (m Module) Releases() []Release {
	var releases []Release
	seen := map[string]bool{}
	for _, helm := range []*Helm{m.Deploy.Helm, m.Manifests.Helm} {
		if helm == nil {
			continue
		}
		for _, release := range helm.Releases {
			if key := release.Namespace + "/" + release.Name; !seen[key] {
				seen[key], releases = true, append(releases, release)
			}
		}
	}
	return releases
}
