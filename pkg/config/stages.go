package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/sys/cycle"
)

// Module is what one document says about building and deploying.
type Module struct {
	Source
	Name string
	Stages
	// Requires holds the indexes of the modules that it requires.
	Requires []int
	// ImpliesManifests says that this is the one Skaffold config and names no manifests, which means k8s/*.yaml.
	ImpliesManifests bool
}

// Stages are the parts of a config that come before its tests.
type Stages struct {
	Build       Build         `json:"build" doc:"The images of the project."`
	Test        []ImageTest   `json:"test" doc:"Checks of built images, which --skip-tests leaves out."`
	Manifests   ManifestSet   `json:"manifests" doc:"The application's Kubernetes objects."`
	Deploy      Deploy        `json:"deploy" doc:"Where and how the application is deployed."`
	PortForward []PortForward `json:"portForward" doc:"Ports to forward if a host test is selected or with --port-forward."`
}

// PortForward is Skaffold's form of a forward step.
type PortForward struct {
	Type      string `json:"resourceType" doc:"The kind of resource."`
	Name      string `json:"resourceName" doc:"Its name. A template."`
	Namespace string `json:"namespace" doc:"Its namespace. A template."`
	Port      string `json:"port" doc:"Its port, by number or name."`
	Address   string `json:"address" doc:"The local address. The default is 127.0.0.1."`
	LocalPort int    `json:"localPort" doc:"The local port. The default is the same number."`
}

// ManifestSet says where the application's objects come from.
type ManifestSet struct {
	RawYAML         []string   `json:"rawYaml" doc:"Files, folders, globs or URLs, as templates."`
	Kustomize       *Kustomize `json:"kustomize" doc:"Kustomizations."`
	Helm            *Helm      `json:"helm" doc:"Helm releases, installed like those under deploy."`
	Hooks           Hooks      `json:"hooks" doc:"Commands around rendering."`
	RemoteManifests Opaque     `json:"remoteManifests" use:"refused" doc:"Objects read from a cluster."`
	Kpt             Opaque     `json:"kpt" use:"refused" doc:"Kpt packages."`
	Transform       Opaque     `json:"transform" use:"refused" doc:"Kpt functions."`
	Validate        Opaque     `json:"validate" use:"refused" doc:"Kpt functions."`
	Output          Opaque     `json:"output" use:"ignored" doc:"verify render prints to stdout."`
}

// Kustomize lists kustomizations.
type Kustomize struct {
	Paths     []string `json:"paths" doc:"Their folders, as templates. The default is the current one."`
	BuildArgs []string `json:"buildArgs" doc:"Flags of kustomize build. One that is not known is refused."`
}

// Deploy says where and how to deploy.
type Deploy struct {
	KubeContext      string   `json:"kubeContext" doc:"The kube context, unless --kube-context is given."`
	Kubectl          *Kubectl `json:"kubectl" doc:"How plain objects are applied."`
	Helm             *Helm    `json:"helm" doc:"Helm releases."`
	StatusCheck      *bool    `json:"statusCheck" doc:"Whether to wait until the application is ready. The default is true."`
	Deadline         Duration `json:"statusCheckDeadlineSeconds" doc:"How long to wait for it. The default is 10 minutes. If set, it replaces --patience there."`
	TolerateFailures bool     `json:"tolerateFailuresUntilDeadline" doc:"Wait until then, whatever is wrong."`
	Logs             Opaque   `json:"logs" use:"ignored" doc:"How Skaffold prints the application's logs."`
	Docker           Opaque   `json:"docker" use:"refused" doc:"Deploying to Docker."`
	Kpt              Opaque   `json:"kpt" use:"refused" doc:"Deploying with kpt."`
	CloudRun         Opaque   `json:"cloudrun" use:"refused" doc:"Deploying to Cloud Run."`
}

// Kubectl says how plain objects are applied.
type Kubectl struct {
	DefaultNamespace string        `json:"defaultNamespace" doc:"The namespace, unless -n is given. A template."`
	Hooks            Hooks         `json:"hooks" doc:"Commands around applying."`
	Flags            Opaque        `json:"flags" doc:"Flags for kubectl, which is not used. Each is followed, makes no difference, or is refused."`
	_                *KubectlFlags `shapeOf:"flags"`
	RemoteManifests  Opaque        `json:"remoteManifests" use:"refused" doc:"Objects read from a cluster."`
}

// Helm lists releases.
type Helm struct {
	Releases    []Release `json:"releases" doc:"The releases, installed in order."`
	Flags       HelmFlags `json:"flags" doc:"More flags for helm."`
	Hooks       Hooks     `json:"hooks" doc:"Commands around installing."`
	Concurrency Opaque    `json:"concurrency" use:"ignored" doc:"How many releases Skaffold installs at once."`
}

// HelmFlags are passed to helm.
type HelmFlags struct {
	Global   []string `json:"global" doc:"For every command."`
	Install  []string `json:"install" doc:"For helm install."`
	Upgrade  []string `json:"upgrade" doc:"For helm upgrade."`
	DepBuild []string `json:"depBuild" doc:"For helm dependency build."`
	Template []string `json:"template" doc:"For helm template."`
}

// Release is a Helm release.
type Release struct {
	Name                  string            `json:"name" doc:"The release's name. A template."`
	Namespace             string            `json:"namespace" doc:"Its namespace, unless -n is given. That of a sole release is also the run's. A template."`
	ChartPath             string            `json:"chartPath" doc:"A local chart. A template."`
	RemoteChart           string            `json:"remoteChart" doc:"A chart in a repository."`
	Repo                  string            `json:"repo" doc:"That repository. A template."`
	Version               string            `json:"version" doc:"The chart's version. A template."`
	ValuesFiles           []string          `json:"valuesFiles" doc:"Files of values, as templates."`
	SetValues             Values            `json:"setValues" doc:"Values, as for --set."`
	SetValueTemplates     Values            `json:"setValueTemplates" doc:"Values as for --set, written as templates, which see IMAGE_FULLY_QUALIFIED_name, IMAGE_REPO_name, IMAGE_TAG_name and the like."`
	SetFiles              map[string]string `json:"setFiles" doc:"Values from files, as for --set-file."`
	Overrides             *json.RawMessage  `json:"overrides" doc:"Values, as a values file would hold them."`
	CreateNamespace       bool              `json:"createNamespace" doc:"Create the namespace if it is missing."`
	Wait                  bool              `json:"wait" doc:"Pass --wait to Helm."`
	SkipBuildDependencies bool              `json:"skipBuildDependencies" doc:"Do not run helm dependency build."`
	SkipTests             bool              `json:"skipTests" doc:"Leave the chart's tests out of verify render."`
	Test                  *bool             `json:"test" doc:"With true, each of the chart's test hooks is a test. With false, a run does not mention them."`
	UpgradeOnChange       *bool             `json:"upgradeOnChange" doc:"Whether to upgrade a release that exists. The default is true for a local chart."`
	DependsOn             []string          `json:"dependsOn" doc:"Releases to install first."`
	UseHelmSecrets        bool              `json:"useHelmSecrets" doc:"Run Helm through the helm-secrets plugin, and mask what that decrypts."`
	Packaged              Opaque            `json:"packaged" doc:"Package the chart first, with other versions."`
	_                     *Packaging        `shapeOf:"packaged"`
	RecreatePods          Opaque            `json:"recreatePods" doc:"Give the workloads new pods at every upgrade."`
	_                     bool              `shapeOf:"recreatePods"`
}

// RunsTests reports whether the chart's test hooks are tests of the config.
func (r Release) RunsTests() bool { return r.Test != nil && *r.Test }

// RunsChartTests reports whether any of the module's releases has `test: true`.
func (m Module) RunsChartTests() bool {
	return slices.ContainsFunc(m.Releases(), ReleaseEntry.RunsTests)
}

// ReleaseEntry is a release with the section that holds it.
type ReleaseEntry struct {
	Release
	Helm *Helm
	// Key is where it is written.
	Key string
}

// Releases lists the module's Helm releases. One that is under both manifests and deploy counts once.
func (m Module) Releases() []ReleaseEntry {
	var releases []ReleaseEntry
	for i, helm := range []*Helm{m.Deploy.Helm, m.Manifests.Helm} {
		if helm == nil {
			continue
		}
		for j, release := range helm.Releases {
			if !slices.ContainsFunc(releases, func(other ReleaseEntry) bool {
				return other.Name == release.Name && other.Namespace == release.Namespace
			}) {
				releases = append(releases, ReleaseEntry{release, helm, fmt.Sprintf("%s.helm.releases.%d", []string{"deploy", "manifests"}[i], j)})
			}
		}
	}
	// The namespace is always passed to Helm, where it would override one among the flags.
	for i, entry := range releases {
		releases[i].Namespace = cmp.Or(entry.Namespace, entry.helmFlag("--namespace", "-n"))
	}
	return releases
}

// checkArtifacts checks that the artifacts form a graph that can be built.
func (l *loader) checkArtifacts() {
	type placed struct {
		Artifact
		errorf func(key, format string, args ...any)
	}
	byName := map[string]placed{}
	for _, m := range l.pipeline.Modules {
		for i, artifact := range m.Build.Artifacts {
			a := placed{artifact, func(key, format string, args ...any) {
				l.Problems.Add(m.Errorf(fmt.Sprintf("build.artifacts.%d.%s", i, key), format, args...))
			}}
			if _, taken := byName[a.Image]; taken || a.Image == "" {
				a.errorf("image", "each artifact needs an image name of its own")
			}
			byName[a.Image] = a
		}
	}
	names := slices.Sorted(maps.Keys(byName))
	needs := func(name string) (images []string) {
		for _, required := range byName[name].Requires {
			images = append(images, required.Image)
		}
		return images
	}
	for _, name := range names {
		for _, image := range needs(name) {
			if _, known := byName[image]; !known {
				byName[name].errorf("requires", "there is no artifact %q%s", image, suggest.Hint(image, names))
			}
		}
	}
	if loop := cycle.Find(names, needs); loop != nil {
		byName[loop[0]].errorf("requires", "artifacts require each other: %s", strings.Join(loop, " -> "))
	}
}
