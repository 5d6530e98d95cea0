// Package config reads verify.yaml and skaffold.yaml into a validated Pipeline.
// It knows no cluster. Every error names its file, line and column, and a load
// reports all the errors that it can find.
package config

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
)

// Pipeline is a config with its defaults applied.
type Pipeline struct {
	// File is the config's name.
	File  string
	Tests []Test
	// KubeContext and Namespace are empty unless the config names them.
	KubeContext, Namespace string
	Warnings               []string
}

// Test is an entry of the verify list.
type Test struct {
	Source `json:"-"`

	Name      string                     `json:"name" doc:"The test's name, unique in the pipeline."`
	Needs     []string                   `json:"needs" doc:"Tests that must pass before this one starts."`
	Timeout   Duration                   `json:"timeout" doc:"How long the test may take, as in 90 (seconds) or 2m. The default is no limit."`
	Container *Partial[corev1.Container] `json:"container" doc:"The container to run: any field of a Kubernetes Container."`
	Placement
}

// Placement says where and how containers run.
type Placement struct {
	ExecutionMode ExecutionMode            `json:"executionMode" doc:"Where the containers run. The default is local Docker."`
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
	UseLocalImages bool `json:"useLocalImages" doc:"Do not pull an image that the engine already has."`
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
