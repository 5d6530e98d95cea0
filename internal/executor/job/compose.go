package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// ComposeAsWritten makes the Job of a test that was written for a cluster. Each call gives it a new name.
func ComposeAsWritten(test executor.Test) (*k8sjob.Plan, error) {
	spec := specOf(test)
	var (
		warnings []string
		err      error
	)
	spec.Manifest, warnings, err = manifestOf(test)
	if err != nil {
		return nil, err
	}
	// A Job goes where the application that it tests has gone.
	if mover := test.Settings.Mover; spec.Manifest != nil && mover != nil {
		spec.Manifest = spec.Manifest.DeepCopy()
		spec.Manifest.Namespace = mover.Follow(spec.Manifest.Namespace)
	}
	plan, err := k8sjob.Compose(spec)
	if fault, isSpecError := errors.AsType[*k8sjob.SpecError](err); isSpecError {
		return nil, test.Errorf(keyOf(test, fault.Part), "%s: %v", test.Name, err)
	} else if err != nil {
		return nil, err
	}
	if settings := test.Settings; settings.NamespaceIsChosen && plan.Job.Namespace != settings.Namespace {
		warnings = append(warnings,
			fmt.Sprintf("the Job names its own namespace, %s, so it does not run in %s", plan.Job.Namespace, settings.Namespace))
	}
	plan.Warnings = append(warnings, plan.Warnings...)
	return plan, nil
}

func specOf(test executor.Test) k8sjob.Spec {
	settings := test.Settings
	spec := k8sjob.Spec{
		Name:          test.Name,
		Namespace:     settings.Namespace,
		EachContainer: test.ContainerIsShared,
		Sidecars:      test.Sidecars,
		Services:      test.ServiceContainers(),
		Args:          test.Args,
		Restricted:    test.PodSecurity == config.Restricted,
		NoMesh:        test.Mesh == config.MeshOff,
		Action:        test.Action != nil,
		Images:        test.Images,
		Env:           test.Env,
		Timeout:       time.Duration(test.Timeout),
		RunTimeout:    settings.RunTimeout,
		Keep:          settings.Keep,
		Shard:         test.Shard,
		Secrets:       test.Secrets,
		Files:         test.Shipments,
		Outputs:       test.Outputs,
		OutputsDir:    test.OutputsDir,
		OutputsLimit:  settings.OutputsLimit,
		HelperImage:   settings.HelperImage,
		RunID:         settings.RunID,
		Suffix:        k8sjob.NewID(),
	}
	if test.Container != nil {
		spec.Container = test.Container.JSON
	}
	if test.Pod != nil {
		spec.Pod = test.Pod.JSON
	}
	if cluster := test.ExecutionMode.KubernetesCluster; cluster != nil {
		spec.Overrides, spec.OverrideType = cluster.Overrides, k8sjob.OverrideType(cluster.OverrideType)
	}
	return spec
}

// manifestOf returns no Job for a test that starts from the generic template.
func manifestOf(test executor.Test) (job *batchv1.Job, warnings []string, err error) {
	if test.Manifest != nil {
		return test.Manifest.Manifest, nil, nil
	}
	manifest, err := test.Settings.Manifests.Of(test.Source, test.Placement)
	if manifest == nil {
		return nil, nil, err
	}
	if len(manifest.Ignored) > 0 {
		warnings = append(warnings, fmt.Sprintf("only the Job in %s is created, not %s", manifest.Path, strings.Join(manifest.Ignored, ", ")))
	}
	if test.Action == nil {
		return manifest.Job, warnings, nil
	}
	// The action's other containers have Jobs of their own, so leaving them out is worth no warning.
	job = manifest.Job.DeepCopy()
	pod := &job.Spec.Template.Spec
	for _, sibling := range test.Action.Containers {
		if name := sibling.Value.Name; name != test.Name {
			pod.Containers = slices.DeleteFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == name })
		}
	}
	return job, warnings, nil
}

func keyOf(test executor.Test, part k8sjob.Part) string {
	switch part {
	case k8sjob.PartManifest:
		return "executionMode.kubernetesCluster.jobManifestPath"
	case k8sjob.PartOverrides:
		return "executionMode.kubernetesCluster.overrides"
	case k8sjob.PartContainer:
		return test.ContainerKey
	default:
		return string(part)
	}
}
