package k8sjob

import (
	"encoding/json"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// Spec says what Job to run. It needs a Name, a RunID, a Suffix, and a Manifest or a Container.
type Spec struct {
	// Name is the test's. Any text will do.
	Name string
	// Namespace is used unless the manifest or the overrides name one.
	Namespace string
	// Manifest is the base. Without one, a generic template is.
	Manifest *batchv1.Job
	// Container and Pod hold fields of a Container and a PodSpec to merge into the
	// base. They are JSON because only that tells an omitted field from an empty one.
	Container, Pod json.RawMessage
	// EachContainer merges Container into each of the manifest's deciding containers, and drops none.
	EachContainer bool
	// Sidecars names containers that are kept, but do not decide the verdict.
	Sidecars []string
	// Services start in this order before any other container, which reach them by their names. One that has a ReadinessProbe
	// holds up the rest until that passes. They need Kubernetes 1.29.
	Services []corev1.Container
	// Args are added, literally, to the arguments of the deciding containers.
	Args []string
	// Restricted fills in what the restricted Pod Security Standard demands.
	Restricted bool
	// NoMesh opts out of Istio's and Linkerd's proxies.
	NoMesh bool
	// Overrides patches the Job.
	Overrides    json.RawMessage
	OverrideType OverrideType
	// Action composes as Skaffold does for a custom action: the overrides come
	// before the container, and the Job is never retried.
	Action bool
	// Images maps image names to what replaces them. A name matches in any spelling, so shop is also docker.io/library/shop.
	Images map[string]string
	// Env is set, literally, in every regular container.
	Env []corev1.EnvVar
	// Timeout counts from the Job's creation. Zero means none.
	Timeout time.Duration
	// RunTimeout is how long the caller will wait at most. It only makes the Job expire if the caller is killed.
	RunTimeout time.Duration
	Keep       Keep

	// Shard, if it has a Total, is given to every container.
	Shard Shard
	// Secrets are variables of the deciding containers that the Job only refers to.
	Secrets map[string]string
	// Files are put, read-only, into the deciding containers.
	Files []Shipment
	// Outputs are folders of the deciding containers. They are copied to their own paths below OutputsDir,
	// up to OutputsLimit bytes a pod (by default 1 GiB), through a container of HelperImage, which needs sh, sleep and tar.
	Outputs      []string
	OutputsDir   string
	OutputsLimit int64
	HelperImage  string

	// RunID is the label value that all Jobs of the run share.
	RunID string
	// Suffix makes the Job's name unique. NewID gives a fitting one.
	Suffix string
}

// OverrideType is the kind of patch that Spec.Overrides holds.
type OverrideType string

// The kinds of patch. The zero value means MergePatch.
const (
	// MergePatch is RFC 7386: lists are replaced whole.
	MergePatch OverrideType = "merge"
	// StrategicPatch merges lists such as containers by name.
	StrategicPatch OverrideType = "strategic"
	// JSONPatch is RFC 6902.
	JSONPatch OverrideType = "json"
)

// Keep says which Jobs are left in the cluster for inspection.
type Keep string

// The choices. The zero value means KeepNever.
const (
	KeepNever Keep = "never"
	// KeepFailed keeps a Job whose outcome is failed or error.
	KeepFailed Keep = "failed"
	KeepAlways Keep = "always"
)

// Keeps reports whether a test with that outcome is kept.
func (k Keep) Keeps(outcome result.Outcome) bool {
	return k == KeepAlways || k == KeepFailed && outcome.Bad()
}

// Plan is a Job that is ready to run, once.
type Plan struct {
	Job *batchv1.Job
	// Warnings say where the Job may differ from what its author expects.
	Warnings []string

	// deciding names the containers whose exit is the verdict.
	deciding    []string
	services    []string
	timeout     time.Duration
	keep        Keep
	filledUsers filledUsers

	configMaps []*corev1.ConfigMap
	secret     *corev1.Secret
	outputs    outputs
}

// outputs has no dir if there is nothing to copy.
type outputs struct {
	dir   string
	limit int64
}

// Ships says what the Job needs besides itself: ConfigMaps for files, a Secret, and commands in its pods for outputs.
func (p *Plan) Ships() (files, secrets, outputs bool) {
	return len(p.configMaps) > 0, p.secret != nil, p.outputs.limit > 0
}

// NeedsNativeSidecars reports whether the Job has several pods or retries. It is then
// judged by its conditions, which a sidecar among the regular containers would hold up.
func (p *Plan) NeedsNativeSidecars() bool { return !isSingleShot(p.Job) }

// Part is a part of a Spec.
type Part string

// The parts that can be at fault.
const (
	PartManifest  Part = "manifest"
	PartContainer Part = "container"
	PartPod       Part = "pod"
	PartSidecars  Part = "sidecars"
	PartServices  Part = "services"
	PartOverrides Part = "overrides"
	PartIdentity  Part = "identity"
	PartFiles     Part = "files"
	PartOutputs   Part = "outputs"
)

// SpecError says which part of a Spec keeps it from becoming a Job.
type SpecError struct {
	Part Part
	Err  error
}

func (e *SpecError) Error() string { return e.Err.Error() }

func (e *SpecError) Unwrap() error { return e.Err }
