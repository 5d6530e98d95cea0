// Package config reads verify.yaml and skaffold.yaml into a validated Pipeline.
// It knows no cluster. Every error names its file, line and column, and a load
// reports all the errors that it can find.
package config

import (
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Pipeline is a config and those that it requires, with profiles and defaults applied.
type Pipeline struct {
	// File is the config's name.
	File string
	// Files has the paths of it and of the configs that it requires.
	Files   []string
	Tests   []Test
	Actions []Action
	// Setup has the steps of required configs first, and Teardown has them last.
	Setup, Teardown []Step
	// Modules are in order: each after those that it requires.
	Modules []Module
	// ResourceSelector has the rules of all the modules.
	ResourceSelector ResourceSelector
	// Application has the rules of all the modules.
	Application ApplicationRules
	// Profiles names every profile, active or not.
	Profiles []string
	// KubeContext is empty unless the config names one.
	KubeContext string
	Warnings    []string
	// Unhonoured lists the refused and ignored keys that are written, also in profiles that are off.
	Unhonoured []WrittenKey

	namespace func(context.Context) (string, error)
}

// Namespace is the one that the config names, or empty. Its template is expanded only now, since a caller may not need it.
func (p *Pipeline) Namespace() (string, error) { return p.NamespaceContext(context.Background()) }

// NamespaceContext is Namespace for a caller that may want to stop the template's commands.
func (p *Pipeline) NamespaceContext(ctx context.Context) (string, error) {
	if p.namespace == nil {
		return "", nil
	}
	return p.namespace(ctx)
}

// HasTests also counts those of the charts that have `test: true`.
func (p *Pipeline) HasTests() bool {
	return len(p.Tests) > 0 || slices.ContainsFunc(p.Modules, Module.RunsChartTests)
}

// Test is an entry of the verify list.
type Test struct {
	Source `json:"-"`

	Name      string                     `json:"name" doc:"The test's name, unique in the pipeline."`
	Needs     []string                   `json:"needs" doc:"Tests that must pass before this one starts."`
	Timeout   Duration                   `json:"timeout" doc:"How long the test may take, as in 90 (seconds) or 2m. The default is no limit."`
	Container *Partial[corev1.Container] `json:"container" doc:"The container to run: any field of a Kubernetes Container."`
	// ContainerIsShared says that Container comes from defaults alone and names none, so it is meant for each of a manifest's.
	ContainerIsShared bool  `json:"-"`
	Host              *Host `json:"host" doc:"A command to run on this machine, in place of a container."`
	Placement

	HTTP    *HTTPCheck  `json:"http" doc:"A request, and what its reply has to be. It needs no container."`
	Assert  []Assertion `json:"assert" doc:"What has to be true of objects in the cluster, all at the same time. It needs no container."`
	Refused *Refusal    `json:"refused" doc:"Objects that the cluster has to refuse in a dry run. It needs no container."`
	Within  Duration    `json:"within" doc:"How long http, assert or refused may take to come true. The default is 30 seconds."`
	GoTest  *GoTest     `json:"goTest" doc:"Go packages whose tests are compiled here, and run in a container."`

	Services map[string]Service  `json:"services" doc:"Containers that are ready before the test starts, at their names. Each takes port, and any field of a Container."`
	Matrix   map[string][]string `json:"matrix" doc:"Variables and their values. The test runs once for each combination, as NAME@VALUE+VALUE."`
	// Family is the name as it is written, and Variant is the combination, if the test is one of those of a matrix.
	Family  string `json:"-"`
	Variant []Var  `json:"-"`

	Tags      []string          `json:"tags" doc:"Words for --tags and --exclude to pick the test by."`
	Retries   int               `json:"retries" doc:"How many more attempts a test that does not pass gets. A later pass is marked flaky. The default is 0."`
	Shards    int               `json:"shards" doc:"How many copies run side by side, each with SHARD_INDEX, from 0, and SHARD_TOTAL. The default is 1."`
	Files     map[string]string `json:"files" doc:"Absolute paths in the container, and the file or folder, relative to the config, to put at each."`
	Outputs   []string          `json:"outputs" doc:"Folders of the container to copy out when the test has ended. They start empty."`
	SecretEnv []string          `json:"secretEnv" doc:"Variables to take from the caller's environment, keep out of the Job, and mask in all output."`
	Watch     []string          `json:"watch" doc:"Files, folders or globs, relative to the config, whose change makes verify dev run the test again. The default is a host test's folder, or a Docker test's mounts."`
	Uses      []string          `json:"uses" doc:"Parts of the application, as KIND/NAME. verify dev skips the test when only others change."`
}

// Host is a command on this machine.
type Host struct {
	Command []string `json:"command" doc:"The program and its arguments. No shell is involved."`
	Dir     string   `json:"dir" doc:"The working directory, relative to the config. The default is the config's folder."`
	Env     Env      `json:"env" doc:"Variables to add to the caller's environment."`
}

// Action is an entry of the customActions list.
type Action struct {
	Source `json:"-"`

	Name       string                      `json:"name" doc:"The name for verify exec."`
	FailFast   *bool                       `json:"failFast" doc:"Whether one container's failure stops the others. The default is true."`
	Timeout    Duration                    `json:"timeout" doc:"How long the whole action may take. The default is no limit."`
	Containers []Partial[corev1.Container] `json:"containers" doc:"The containers, which run side by side, each as its own Job or Docker container."`
	Placement
}

// Placement says where and how containers run.
type Placement struct {
	ExecutionMode ExecutionMode            `json:"executionMode" doc:"Where the containers run. The default is local Docker."`
	In            Place                    `json:"in" doc:"cluster or docker: short for executionMode."`
	Pod           *Partial[corev1.PodSpec] `json:"pod" doc:"Any field of a Kubernetes PodSpec, merged into the Job's."`
	PodSecurity   PodSecurity              `json:"podSecurity" doc:"With restricted, fills in what that Pod Security Standard demands."`
	Sidecars      []string                 `json:"sidecars" doc:"Containers of the Job that run, but do not decide the verdict."`
	Mesh          Mesh                     `json:"mesh" doc:"With off, opts out of Istio's and Linkerd's proxies."`
}

// ExecutionMode has at most one field set.
type ExecutionMode struct {
	Local             *LocalMode   `json:"local" doc:"Run in the local Docker engine."`
	KubernetesCluster *ClusterMode `json:"kubernetesCluster" doc:"Run as a Kubernetes Job."`
}

// LocalMode runs containers in Docker.
type LocalMode struct {
	UseLocalImages bool    `json:"useLocalImages" doc:"Do not pull an image that the engine already has."`
	Mounts         []Mount `json:"mounts" doc:"Files and folders of this machine to put into the container."`
}

// ClusterMode runs containers as Jobs.
type ClusterMode struct {
	JobManifestPath string `json:"jobManifestPath" doc:"A Job manifest to start from, looked for in the working directory and then beside the config."`
	// Overrides is JSON, however it was written.
	Overrides    json.RawMessage `json:"overrides" doc:"A patch on the Job, as YAML or as a JSON string."`
	OverrideType OverrideType    `json:"overrideType" doc:"The kind of patch in overrides. The default is merge."`
}

// PodSecurity is a level of the Pod Security Standards.
type PodSecurity string

// Restricted is the one level that demands more than a plain pod has.
const Restricted PodSecurity = "restricted"

// YAMLValues lists the levels.
func (PodSecurity) YAMLValues() []string {
	return []string{string(Restricted), "baseline", "privileged"}
}

// Mesh says whether a service mesh may inject its proxy.
type Mesh string

// MeshOff opts out. Any other value leaves the choice to the cluster.
const MeshOff Mesh = "off"

// YAMLValues lists the choices.
func (Mesh) YAMLValues() []string { return []string{"auto", string(MeshOff)} }

// OverrideType is a kind of patch, named as in kubectl run.
type OverrideType string

// YAMLValues lists the kinds.
func (OverrideType) YAMLValues() []string { return []string{"merge", "strategic", "json"} }
