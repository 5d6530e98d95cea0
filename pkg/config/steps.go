package config

import (
	"encoding/json"
	"reflect"

	corev1 "k8s.io/api/core/v1"
)

// Step is an entry of setup or teardown. It has one of the fields from Create to Action.
// Its strings may hold templates, which Expand fills in.
type Step struct {
	Source `json:"-"`

	Create  *Objects     `json:"create" doc:"Create objects that must not exist yet, and wait until they are ready."`
	Apply   *Objects     `json:"apply" doc:"Create or update objects, and wait until they are ready."`
	Get     *GetStep     `json:"get" doc:"Read objects."`
	Delete  *DeleteStep  `json:"delete" doc:"Delete objects, whoever made them, and wait until they are gone."`
	Run     *RunStep     `json:"run" doc:"Create a workload from an image, and wait until it is ready."`
	Expose  *ExposeStep  `json:"expose" doc:"Create a Service for a resource, and wait for its endpoints."`
	Forward *ForwardStep `json:"forward" doc:"Forward a local port to a pod until the run ends."`
	Wait    *WaitStep    `json:"wait" doc:"Wait until objects are ready, or have the state that the other keys name."`
	Event   *EventStep   `json:"event" doc:"Record a Kubernetes Event."`
	Action  string       `json:"action" doc:"Run the one of customActions with this name."`
	Timeout Duration     `json:"timeout" doc:"How long the step may take. The default is 10 minutes."`
}

// Objects are given in a file or inline.
type Objects struct {
	File      string           `json:"file" doc:"A file, folder or glob, relative to the config. Its text is a template."`
	Inline    *json.RawMessage `json:"inline" doc:"An object, a list of objects, or their text."`
	Literal   bool             `json:"literal" doc:"Take the file's text as it is."`
	Namespace string           `json:"namespace" doc:"The namespace of objects that name none. The default is the run's."`
	Wait      *bool            `json:"wait" doc:"Whether to wait until they are ready. The default is true."`
}

// Target picks objects in the cluster.
type Target struct {
	Resource  string `json:"resource" doc:"KIND/NAME, or KIND with a selector. A kind is written as for kubectl."`
	Selector  string `json:"selector" doc:"A label selector. Without a resource, it picks pods."`
	Namespace string `json:"namespace" doc:"The namespace. The default is the run's."`
}

// GetStep reads objects.
type GetStep struct {
	Target
	JSONPath string `json:"jsonPath" doc:"What to take from each, as for kubectl. The default is its name. Several are joined by spaces."`
	As       string `json:"as" doc:"The variable that later steps and tests get it in. Without one, it is printed."`
}

// DeleteStep deletes objects.
type DeleteStep struct {
	Target
	File    string           `json:"file" doc:"A manifest whose objects are deleted, the last first."`
	Inline  *json.RawMessage `json:"inline" doc:"Such objects, written in the config."`
	Literal bool             `json:"literal" doc:"Take the file's text as it is."`
}

// RunStep creates a workload.
type RunStep struct {
	Name           string                      `json:"name" doc:"Its name, which must be free."`
	Kind           WorkloadKind                `json:"kind" doc:"The kind of workload. The default is Deployment, or CronJob with a schedule."`
	Namespace      string                      `json:"namespace" doc:"The namespace. The default is the run's."`
	Image          string                      `json:"image" doc:"The image, or an artifact's name."`
	Command        []string                    `json:"command" doc:"The container's command."`
	Args           []string                    `json:"args" doc:"Its arguments."`
	Env            Env                         `json:"env" doc:"Its variables."`
	Replicas       *int32                      `json:"replicas" doc:"The number of a Deployment's pods. The default is 1."`
	Port           int32                       `json:"port" doc:"The port that it listens on. It is ready once that is open."`
	Labels         map[string]string           `json:"labels" doc:"Labels for it and its pods, besides run=NAME."`
	Resources      corev1.ResourceRequirements `json:"resources" doc:"The container's requests and limits."`
	ServiceAccount string                      `json:"serviceAccount" doc:"The pods' service account."`
	PodSecurity    PodSecurity                 `json:"podSecurity" doc:"With restricted, fills in what that Pod Security Standard demands."`
	Schedule       string                      `json:"schedule" doc:"A CronJob's schedule."`
	Expose         bool                        `json:"expose" doc:"Also create a Service of the same name for the port."`
}

// WorkloadKind is what a run step creates.
type WorkloadKind string

// YAMLValues lists the kinds.
func (WorkloadKind) YAMLValues() []string { return []string{"Deployment", "Pod", "Job", "CronJob"} }

// ExposeStep creates a Service.
type ExposeStep struct {
	Resource   string `json:"resource" doc:"KIND/NAME of a Deployment, ReplicaSet, ReplicationController, StatefulSet, Pod or Service."`
	Namespace  string `json:"namespace" doc:"The namespace. The default is the run's."`
	Name       string `json:"name" doc:"The Service's name, which must be free. The default is the resource's."`
	Type       string `json:"type" doc:"The Service's type. The default is ClusterIP."`
	Port       int32  `json:"port" doc:"The Service's port. The default is each of the resource's."`
	TargetPort string `json:"targetPort" doc:"The pods' port, by number or name. The default is the resource's only port, or else port."`
	Protocol   string `json:"protocol" doc:"TCP, UDP or SCTP."`
}

// ForwardStep forwards a local port.
type ForwardStep struct {
	Target
	Port      string `json:"port" doc:"The Service's or pod's port, by number or name. The default is its only one."`
	LocalPort int    `json:"localPort" doc:"The local port. The default is a free one."`
	Address   string `json:"address" doc:"The local address. The default is 127.0.0.1."`
	As        string `json:"as" doc:"The variable that later steps and tests get ADDRESS:PORT in."`
}

// WaitStep waits for readiness, unless it says otherwise.
type WaitStep struct {
	Target
	Condition string    `json:"condition" doc:"A condition's type, or TYPE=STATUS."`
	JSONPath  string    `json:"jsonPath" doc:"A path that must have a value."`
	Value     *string   `json:"value" doc:"The value that it must have."`
	Image     *string   `json:"image" doc:"Wait until the rollout has put this image, or an artifact's build, into every pod that runs a version of it."`
	Revision  *string   `json:"revision" doc:"Wait until Argo CD or Flux has rolled this commit or version out, down to the pods."`
	Deleted   bool      `json:"deleted" doc:"Wait until the objects are gone."`
	Istio     IstioPart `json:"istio" doc:"With injector, wait until Istio's sidecar injector is ready."`
}

// IstioPart is a part of Istio to wait for.
type IstioPart string

// YAMLValues lists the parts.
func (IstioPart) YAMLValues() []string { return []string{"injector"} }

// EventStep records an Event.
type EventStep struct {
	Target
	Node    string    `json:"node" doc:"A node to record it on."`
	Nodes   string    `json:"nodes" doc:"all, or a label selector for the nodes to record it on."`
	Reason  string    `json:"reason" doc:"The Event's reason."`
	Message string    `json:"message" doc:"Its message."`
	Type    EventType `json:"type" doc:"The Event's type. The default is Normal."`
}

// EventType is an Event's type.
type EventType string

// YAMLValues lists the types.
func (EventType) YAMLValues() []string {
	return []string{corev1.EventTypeNormal, corev1.EventTypeWarning}
}

// YAMLForms lets a file's name stand for the whole.
func (Objects) YAMLForms() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[plainObjects](), reflect.TypeFor[string]()}
}

type plainObjects Objects

// UnmarshalJSON reads either form.
func (o *Objects) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.File) == nil {
		return nil
	}
	return json.Unmarshal(data, (*plainObjects)(o))
}
