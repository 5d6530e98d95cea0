package daemon

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/moby/moby/client"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// probePause is the time between two looks at a service that is starting.
const probePause = 100 * time.Millisecond

// serviceSet is the services of one attempt. Each has the run's network, and only its own test knows it by its name.
type serviceSet struct {
	*Engine
	test    Spec
	network string
	sink    result.Sink

	// hosts has NAME:ADDRESS for each service that is ready.
	hosts     []string
	resources []result.Resource
	stop      []context.CancelFunc
	following sync.WaitGroup
}

// service is one that has been created.
type service struct {
	corev1.Container
	id string
	// ended is closed once its output is no longer followed, and ending is set before that.
	ended  chan struct{}
	ending ending
}

// startAll returns nil once every service is ready. If ctx ends first, the verdict says what was being waited for.
func (s *serviceSet) startAll(ctx context.Context) *result.Verdict {
	for _, container := range s.test.Services {
		if verdict := s.startOne(ctx, container); verdict != nil {
			return verdict
		}
	}
	return nil
}

func (s *serviceSet) startOne(ctx context.Context, container corev1.Container) *result.Verdict {
	if blocker := s.ensureImage(ctx, container, s.sink); blocker != nil {
		return &result.Verdict{Outcome: result.Error, Diagnosis: blocker}
	}
	s.sink.Enter(result.Starting)
	spec := Spec{Test: s.test.Test + "-" + container.Name, Label: container.Name, Container: container, hosts: s.hosts, isUnlisted: true}
	id, resource, blocker := s.createAnnounced(ctx, spec, s.network, s.sink)
	if resource != nil {
		s.resources = append(s.resources, *resource)
	}
	if blocker != nil {
		return &result.Verdict{Outcome: result.Error, Diagnosis: blocker}
	}

	started := &service{Container: container, id: id, ended: make(chan struct{})}
	following, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = append(s.stop, stop)
	isReady := make(chan struct{})
	s.following.Go(safe.Func(ctx, func() { s.followService(following, spec, started, isReady) }))

	address, trouble := s.awaitReady(ctx, started)
	if trouble != nil {
		stop()
		<-started.ended
		return &result.Verdict{Outcome: result.Error, Diagnosis: trouble, LastLines: started.ending.lastLines}
	}
	close(isReady)
	s.hosts = append(s.hosts, container.Name+":"+address)
	return nil
}

func (s *serviceSet) followService(ctx context.Context, spec Spec, started *service, isReady <-chan struct{}) {
	defer close(started.ended)
	started.ending = s.follow(ctx, spec, started.id, func(event result.Event) {
		// That a service runs does not mean that the test does.
		if event.Kind != result.PhaseEntered {
			s.sink(event)
		}
	})
	select {
	case <-isReady:
		if ctx.Err() == nil {
			s.sink.Warnf("service %s has stopped during the test: %s", started.Name, started.howItEnded())
		}
	default:
	}
}

func (s *service) howItEnded() string {
	verdict := s.ending.verdict
	if verdict.Diagnosis == nil {
		return "it exited with code 0"
	}
	if verdict.Outcome == result.Failed && verdict.ExitCode != nil {
		return fmt.Sprintf("it exited with code %d", *verdict.ExitCode)
	}
	return verdict.Diagnosis.Cause
}

// awaitReady gives the service the run's patience.
func (s *serviceSet) awaitReady(ctx context.Context, started *service) (address string, trouble *result.Diagnosis) {
	probing, stopProbing := context.WithTimeout(ctx, max(s.options.Patience, patience.SettleTime))
	defer stopProbing()
	safe.Go(ctx, func() {
		select {
		case <-started.ended:
			stopProbing()
		case <-probing.Done():
		}
	})
	waiting := diag.ServiceStarting(started.Name)
	tell := func() { s.sink(result.Event{Kind: result.Blocked, Diagnosis: waiting}) }
	defer time.AfterFunc(patience.SettleTime, safe.Func(ctx, tell)).Stop()

	address, trouble = s.awaitAddress(probing, started)
	if trouble == nil {
		trouble = s.awaitProbe(probing, started)
	}
	breach := diag.Breach{Service: started.Name, ServiceTrouble: "its port is not open, or its probe fails"}
	select {
	case <-started.ended:
		breach.ServiceTrouble = started.howItEnded()
	default:
		if ctx.Err() != nil {
			return "", waiting
		}
		if probing.Err() == nil {
			return address, trouble
		}
	}
	return "", diag.Breached(breach)
}

// awaitAddress returns once the container runs, or ctx has ended.
func (s *serviceSet) awaitAddress(ctx context.Context, started *service) (address string, trouble *result.Diagnosis) {
	for {
		inspected, err := s.client.ContainerInspect(ctx, started.id, client.ContainerInspectOptions{})
		if err != nil {
			return "", refused("inspect service "+started.Name, err)
		}
		if state := inspected.Container.State; state != nil && state.Running {
			for _, endpoint := range inspected.Container.NetworkSettings.Networks {
				if endpoint.IPAddress.IsValid() {
					return endpoint.IPAddress.String(), nil
				}
			}
			return "127.0.0.1", nil // the network is the host's
		}
		kube.Sleep(ctx, probePause/4)
	}
}

// dispose comes after the test's container has gone.
func (s *serviceSet) dispose(ctx context.Context, verdict *result.Verdict) {
	for _, stop := range s.stop {
		stop()
	}
	s.following.Wait()
	for _, resource := range s.resources {
		s.Engine.dispose(ctx, s.test.Keep, resource, s.network, verdict, s.sink)
	}
}
