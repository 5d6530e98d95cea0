package warm

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Compose makes a test's Job, under a new name each time.
type Compose = func(executor.Test) (*k8sjob.Plan, error)

// held is the test as its held Job runs it. The files come with the start, and the time counts from that.
func held(test executor.Test) executor.Test {
	test.Shipments, test.Timeout, test.Settings.RunTimeout = nil, 0, 0
	return test
}

// Check says why a held Job could give the test another verdict than a plain one.
// Otherwise it gives the images of the containers beside the test's own, which the helper does not run.
func Check(test executor.Test, compose Compose) (otherImages []string, err error) {
	plan, err := compose(held(test))
	if err != nil {
		return nil, err
	}
	if err := check(test, plan); err != nil {
		return nil, err
	}
	own, pod := *plan.DecidingContainers()[0], plan.Job.Spec.Template.Spec
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if container.Name != own.Name {
			otherImages = append(otherImages, container.Image)
		}
	}
	return otherImages, nil
}

func check(test executor.Test, plan *k8sjob.Plan) error {
	job, deciding := plan.Job.Spec, plan.DecidingContainers()
	own := deciding[0]
	// Any other container would do its work ahead of the save, or of the deployment.
	isOther := func(container corev1.Container) bool {
		_, isService := test.Services[container.Name]
		return !isService && container.Name != own.Name && container.Name != k8sjob.OutputsContainer
	}
	switch {
	case test.Settings.Keep.Keeps(result.Failed) || test.Settings.Events:
		return errors.New("its Job is to be kept, or recorded in Events")
	case plan.NeedsNativeSidecars() || len(deciding) > 1:
		return errors.New("it has several pods or containers")
	case job.ActiveDeadlineSeconds != nil || job.Template.Spec.ActiveDeadlineSeconds != nil || job.Suspend != nil:
		return errors.New("its Job has a deadline, or waits in a queue")
	case own.LivenessProbe != nil || own.StartupProbe != nil || own.ReadinessProbe != nil || own.Lifecycle != nil || own.TTY:
		return errors.New("its container has a probe, a hook or a terminal")
	case slices.ContainsFunc(slices.Concat(job.Template.Spec.InitContainers, job.Template.Spec.Containers), isOther):
		return errors.New("it has init containers or sidecars")
	}
	return nil
}
