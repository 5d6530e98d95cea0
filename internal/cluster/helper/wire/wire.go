// Package wire is what the dev loop and the helper in a pod say to each other.
//
// Both ends come from the same build of verify, so the format has no version. It is compiled into the helper,
// and so may use only the standard library of Go 1.24.
package wire

import (
	"io/fs"
	"strings"
	"time"
)

// Where the helper finds things in a container.
const (
	// Home is an emptyDir that all containers of the pod share.
	Home = "/.verify"
	// Program is the helper itself.
	Program = Home + "/helper"
	// Shipped holds a test's `files`, each at its own path.
	Shipped = Home + "/files"
	// Containers holds a folder for each container that has the helper.
	Containers = Home + "/containers"
	// Notices is a ConfigMap with a key for each Config.Version whose image is behind the sources.
	Notices = "/.verify-notices"
)

// The helper's commands. Each takes a Config as JSON, and Serve and Hold then take the container's own command.
const (
	// Serve runs an application, and restarts it with new files.
	Serve = "serve"
	// Hold runs a test, once it is told to.
	Hold = "hold"
	// Seed copies the image's files into the volume that is going to hide them.
	Seed = "seed"
	// Attach connects its stdin and stdout to the Serve or Hold of its container.
	Attach = "attach"
)

// The lines that the helper adds to an application's log.
const (
	RestartedLine = "verify: restarted with new files"
	EndedLine     = "verify: the process has ended, and waits for new files"
)

// Config is what the helper knows of its container.
type Config struct {
	Container string `json:"container"`
	// Version names one build of an artifact. It is empty for a test whose image is not synced.
	Version string `json:"version,omitempty"`
	// Roots are the folders and files of the image that may be replaced.
	Roots []string `json:"roots,omitempty"`
	// InVolume says that the Roots are mounted from Tree, since the container's user could not change the image's.
	InVolume bool `json:"inVolume,omitempty"`
	// ReadOnly says that those mounts are, as the container's root is.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Mounts are the container's own. What the image has there cannot be seen.
	Mounts []string `json:"mounts,omitempty"`
	// Scratch are those of the Mounts that a new pod would find empty, and that no other container uses.
	Scratch []string `json:"scratch,omitempty"`
}

// State is the folder of the helper's own files for that container.
func (c Config) State() string { return Containers + "/" + c.Container }

// Tree holds the Roots if they are InVolume, each at its own path.
func (c Config) Tree() string { return c.State() + "/tree" }

// IsWithin reports whether a path is that folder or lies in it.
func IsWithin(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

// Entry is a file, folder or link as an image has it.
type Entry struct {
	// Path is absolute and clean.
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
	// Sum is the SHA-256 of a file. It is empty for one of Update.Image whose content is not known. Link is where a link points.
	Sum  string `json:"sum,omitempty"`
	Link string `json:"link,omitempty"`
	// Owner is written as for `COPY --chown`. It is empty for root.
	Owner string `json:"owner,omitempty"`
}

// Request is one line of JSON, followed by the content of its Blobs. One without any work asks for the Status.
type Request struct {
	// Number comes back in the answer.
	Number int     `json:"number"`
	Blobs  []Blob  `json:"blobs,omitempty"`
	Update *Update `json:"update,omitempty"`
	// Start is followed only if the Update has succeeded. A second one changes nothing.
	Start *Start `json:"start,omitempty"`
	// FollowFrom asks for the test's output, from that byte on.
	FollowFrom *int64 `json:"followFrom,omitempty"`
	// Exit ends the container as its test has ended.
	Exit bool `json:"exit,omitempty"`
}

// Blob is the content of a file.
type Blob struct {
	Sum  string `json:"sum"`
	Size int64  `json:"size"`
}

// Update brings the container's files up to date, and restarts an application.
type Update struct {
	// Digest names the Files.
	Digest string `json:"digest"`
	// Files are all that a new image would get from the sources, each after its folder.
	Files []Entry `json:"files"`
	// Image is what the running image got from them. The helper checks that, and needs it only until its Status has a Digest.
	Image []Entry `json:"image,omitempty"`
	// Probes have to pass in this order before the application counts as ready.
	Probes []Probe `json:"probes,omitempty"`
	// Neighbours are the probes of the pod's other containers, which may depend on this one. They have to pass after that.
	Neighbours []Probe `json:"neighbours,omitempty"`
	// Grace is the time that an application without probes would have had in a new pod.
	Grace time.Duration `json:"grace,omitempty"`
}

// Probe is a Command, or else a connection to Address, over which Request is sent if there is one.
type Probe struct {
	Command []string `json:"command,omitempty"`
	Address string   `json:"address,omitempty"`
	// Request is a whole HTTP request.
	Request string        `json:"request,omitempty"`
	Timeout time.Duration `json:"timeout"`
	// Limit is how long the process may take to pass, before the kubelet could kill it in a new pod. It is zero if there is none.
	Limit time.Duration `json:"limit,omitempty"`
}

// Start begins a test.
type Start struct {
	Files []ShippedFile `json:"files,omitempty"`
	// Env is added to the container's.
	Env []string `json:"env,omitempty"`
	// Routes are addresses that have to take a connection first, unless RouteLimit passes. Without any, it has to pass.
	Routes     []string      `json:"routes,omitempty"`
	RouteLimit time.Duration `json:"routeLimit,omitempty"`
}

// ShippedFile is one of a test's `files`.
type ShippedFile struct {
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
	Data []byte      `json:"data"`
}

// Phase is how far the container's process has got.
type Phase string

// The phases.
const (
	Waiting  Phase = "waiting"
	Starting Phase = "starting"
	Running  Phase = "running"
	Ended    Phase = "ended"
)

// Status is sent as the answer to each Request, and whenever it changes.
type Status struct {
	// Version is the Config's. A pod of a StatefulSet has the name of the one before it.
	Version string `json:"version,omitempty"`
	// Instance is new with each start of the container, and Starts counts the starts of the process since.
	Instance string `json:"instance"`
	Starts   int    `json:"starts"`
	// Digest is that of the last Update. It is empty before the first, and after one that has failed.
	Digest string `json:"digest,omitempty"`
	Phase  Phase  `json:"phase"`
	// Unready says why a probe fails while the phase is Starting.
	Unready string `json:"unready,omitempty"`
	// IsLate says that the process has taken longer than a probe's Limit.
	IsLate bool `json:"isLate,omitempty"`
	// ExitCode is as a runtime would give it, and OutputSize is how much a test has printed. They are set once the phase is Ended.
	ExitCode   int   `json:"exitCode,omitempty"`
	OutputSize int64 `json:"outputSize,omitempty"`
	// IsDisturbed says that the container has been told to stop.
	IsDisturbed bool `json:"isDisturbed,omitempty"`
}

// Reply is one line of JSON. It has a Status, or else some of a test's Output.
type Reply struct {
	// Number is that of the Request that it answers, if any.
	Number int     `json:"number,omitempty"`
	Status *Status `json:"status,omitempty"`
	Output []byte  `json:"output,omitempty"`

	// Missing has the sums of the files that an Update needs, and that came with no blob.
	Missing []string `json:"missing,omitempty"`
	// Unreached are the Routes of a Start that took no connection in time.
	Unreached []string `json:"unreached,omitempty"`
	// Refusal says why the request cannot give what a new pod would.
	Refusal string `json:"refusal,omitempty"`
	// IsLasting says that a new image would be refused for the same reason.
	IsLasting bool `json:"isLasting,omitempty"`
}
