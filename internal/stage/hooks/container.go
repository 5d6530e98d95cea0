package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/exec"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/config"
)

// Visits remembers which containers a hook has run in. As in Skaffold, a dev loop does not run it there again.
// Its zero value is ready.
type Visits struct{ done sync.Map }

type visit struct{ hook, command, containerID string }

// InContainers runs hooks in the application's containers.
type InContainers struct {
	Client objects.Client
	// Application are the objects whose pods a hook may enter.
	Application []objects.Ref
	Visits      *Visits
	// IsCatchingUp says that the hook has run already, so that the containers which have had it are not worth a mention.
	IsCatchingUp bool
}

// container is one that is running.
type container struct {
	pod      *corev1.Pod
	name, id string
}

func (c container) String() string { return "pod/" + c.pod.Name + "/" + c.name }

// Run runs a hook in each container that it names, in turn. id tells it from the config's other hooks.
// It reports whether any container matched.
func (in InContainers) Run(ctx context.Context, id string, hook config.ContainerHook) (hasMatched bool, err error) {
	pods, err := in.Client.PodsUnder(ctx, in.Application, func(pod *corev1.Pod) bool { return len(containersOf(pod, hook)) > 0 })
	if err != nil {
		return false, err
	}
	for _, pod := range pods {
		for _, c := range containersOf(pod, hook) {
			this := visit{id, shell.Join(hook.Command...), c.id}
			if _, isDone := in.Visits.done.Load(this); isDone {
				if !in.IsCatchingUp {
					in.Client.Sink.Progressf("%s has run in %s before", Describe(hook), c)
				}
				continue
			}
			if err := in.exec(ctx, c, hook); err != nil {
				return true, fmt.Errorf("a hook failed: %w", err)
			}
			in.Visits.done.Store(this, true)
		}
	}
	return len(pods) > 0, nil
}

// Describe names a hook by its command.
func Describe(hook config.ContainerHook) string {
	return "the hook `" + lines.Shorten(shell.Join(hook.Command...), 80) + "`"
}

// Unmatched says that a hook has found no container.
func Unmatched(hook config.ContainerHook) string {
	return fmt.Sprintf("%s did not run: no running container of the application matches podName %q and containerName %q",
		Describe(hook), cmp.Or(hook.PodName, "*"), cmp.Or(hook.ContainerName, "*"))
}

// containersOf lists the pod's running containers that the hook names. A pod that is being deleted has none.
func containersOf(pod *corev1.Pod, hook config.ContainerHook) []container {
	if pod.DeletionTimestamp != nil || !matches(hook.PodName, pod.Name) {
		return nil
	}
	var containers []container
	for _, status := range pod.Status.ContainerStatuses {
		if status.State.Running != nil && matches(hook.ContainerName, status.Name) {
			containers = append(containers, container{pod: pod, name: status.Name, id: status.ContainerID})
		}
	}
	return containers
}

func matches(glob, name string) bool {
	isMatch, _ := path.Match(cmp.Or(glob, "*"), name) // Check has refused a broken glob
	return isMatch
}

// exec makes one attempt, since a command that may have run cannot safely be run again.
func (in InContainers) exec(ctx context.Context, c container, hook config.ContainerHook) error {
	in.Client.Sink.Progressf("running %s in %s", Describe(hook), c)
	output := &lockedWriter{lines: lines.New(func(text string, _ bool) {
		if strings.TrimSpace(text) != "" {
			in.Client.Sink.Progressf("| %s", text)
		}
	})}
	runner := kube.Exec{Config: in.Client.Connection.Config, Client: in.Client.Typed, Pod: c.pod, Container: c.name}
	err := runner.Stream(ctx, output, output, hook.Command...)
	lastLines := output.finish()
	if exited, is := errors.AsType[exec.CodeExitError](err); is {
		cause := fmt.Errorf("%s exited with code %d in %s", Describe(hook), exited.Code, c)
		return &fault.Error{Err: cause, ExitCode: &exited.Code, LastLines: lastLines}
	}
	if err != nil {
		return fmt.Errorf("cannot run %s in %s: %w", Describe(hook), c, err)
	}
	return nil
}

// lockedWriter joins stdout and stderr, which come from two goroutines.
type lockedWriter struct {
	mu    sync.Mutex
	lines *lines.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lines.Write(data)
}

func (w *lockedWriter) finish() (lastLines []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lines.Flush()
	return w.lines.Tail()
}

// HasContainerHook reports whether any of the hooks runs in containers.
func HasContainerHook(hooks []config.Hook) bool {
	return slices.ContainsFunc(hooks, func(hook config.Hook) bool { return hook.Container != nil })
}
