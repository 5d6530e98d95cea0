package daemon

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/moby/moby/client"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// awaitProbe returns nil once the service's probe has passed. It goes on until ctx ends.
func (s *serviceSet) awaitProbe(ctx context.Context, started *service) *result.Diagnosis {
	probe := started.ReadinessProbe
	if probe.Exec == nil {
		return s.probeFromBeside(ctx, started)
	}
	for {
		passes, err := s.execPasses(ctx, started.id, probe)
		if passes {
			return nil
		}
		if !kube.Sleep(ctx, 2*probePause) {
			return refused("probe service "+started.Name, cmp.Or(err, ctx.Err()))
		}
	}
}

func (s *serviceSet) execPasses(ctx context.Context, id string, probe *corev1.Probe) (bool, error) {
	// An engine takes longer to start a command than the second that a probe has by default.
	ctx, cancel := context.WithTimeout(ctx, time.Duration(probe.TimeoutSeconds+5)*time.Second)
	defer cancel()
	created, err := s.client.ExecCreate(ctx, id, client.ExecCreateOptions{Cmd: probe.Exec.Command, AttachStdout: true, AttachStderr: true})
	if err != nil {
		return false, err
	}
	attached, err := s.client.ExecAttach(ctx, created.ID, client.ExecAttachOptions{})
	if err != nil {
		return false, err
	}
	defer attached.Close()
	defer context.AfterFunc(ctx, attached.Close)()
	_, _ = io.Copy(io.Discard, attached.Reader) // only its end matters
	ended, err := s.client.ExecInspect(ctx, created.ID, client.ExecInspectOptions{})
	return err == nil && !ended.Running && ended.ExitCode == 0, err
}

// probeFromBeside runs the helper image in the service's network namespace, since this machine may have no route to a container.
func (s *serviceSet) probeFromBeside(ctx context.Context, started *service) *result.Diagnosis {
	helper := corev1.Container{
		Name: "probe", Image: cmp.Or(s.test.HelperImage, k8sjob.DefaultHelperImage),
		Command: []string{"sh", "-c", fmt.Sprintf("until %s; do sleep %.1f; done", probeCommand(started.Container), probePause.Seconds())},
	}
	if blocker := s.ensureImage(ctx, helper, s.sink); blocker != nil {
		return blocker
	}
	spec := Spec{Test: s.test.Test + "-probe", Container: helper, isUnlisted: true}
	id, resource, blocker := s.createAnnounced(ctx, spec, "container:"+started.id, s.sink)
	if resource != nil {
		defer func() {
			var removal result.Verdict
			// One that cannot be removed now is tried again, and reported, with the services.
			s.Engine.dispose(ctx, k8sjob.KeepNever, *resource, "", &removal, s.sink)
			if len(removal.Leftovers) > 0 {
				s.resources = append(s.resources, *resource)
			}
		}()
	}
	if blocker != nil {
		return blocker
	}
	ended := s.follow(ctx, spec, id, func(result.Event) {}).verdict
	if ended.Outcome == result.Passed {
		return nil
	}
	// The helper cannot start beside a service that has just exited, which is then the news.
	kube.Sleep(ctx, time.Second)
	return cmp.Or(ended.Diagnosis, refused("probe service "+started.Name, context.Canceled))
}

// probeCommand passes when a probe that is not a command would. A gRPC probe is taken for one of its port.
func probeCommand(service corev1.Container) string {
	probe := service.ReadinessProbe
	switch {
	case probe.HTTPGet != nil:
		scheme := strings.ToLower(string(cmp.Or(probe.HTTPGet.Scheme, corev1.URISchemeHTTP)))
		path := strings.TrimPrefix(probe.HTTPGet.Path, "/")
		words := []string{"timeout", fmt.Sprint(max(probe.TimeoutSeconds, 1)), "wget", "-q", "-O", "/dev/null"}
		for _, header := range probe.HTTPGet.HTTPHeaders {
			words = append(words, "--header", header.Name+": "+header.Value)
		}
		return shell.Join(append(words, fmt.Sprintf("%s://127.0.0.1:%d/%s", scheme, portNumber(service, probe.HTTPGet.Port), path))...)
	case probe.GRPC != nil:
		return listensOn(probe.GRPC.Port)
	}
	return listensOn(portNumber(service, cmp.Or(probe.TCPSocket, &corev1.TCPSocketAction{}).Port))
}

// listensOn reads the kernel's table, where 0A is a socket that listens. One on the loopback address is of no use to the test.
func listensOn(port int32) string {
	const loopback = " (0100007F|0{24}01000000):"
	return fmt.Sprintf("cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep -vE '%s' | grep -qE ':%04X 0+:0000 0A'", loopback, port)
}

func portNumber(service corev1.Container, port intstr.IntOrString) int32 {
	named := slices.IndexFunc(service.Ports, func(declared corev1.ContainerPort) bool { return declared.Name == port.StrVal })
	if port.Type == intstr.String && named >= 0 {
		return service.Ports[named].ContainerPort
	}
	return port.IntVal
}
