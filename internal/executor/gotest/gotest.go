// Package gotest runs Go tests that were compiled on this machine, in a cluster or in Docker, and reports each as a case.
package gotest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker"
	"github.com/verify/verify/internal/executor/job"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the tests that have the key goTest. Each becomes a container of the image that Test.CompiledImage names.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(test executor.Test) executor.Place { return test.ContainerPlace() }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.GoTest != nil }

func containersExecutor(test executor.Test) executor.Executor {
	if test.ContainerPlace() == executor.OnCluster {
		return job.Executor{}
	}
	return docker.Executor{}
}

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	test, err := asContainer(test)
	if err != nil {
		return executor.Requirements{}, err
	}
	requires, err := containersExecutor(test).Check(test)
	requires.NeedsCases = true
	return requires, err
}

// Compose implements executor.JobComposer.
func (Executor) Compose(test executor.Test) (*k8sjob.Plan, error) {
	test, err := asContainer(test)
	if err != nil {
		return nil, err
	}
	return job.Executor{}.Compose(test)
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	test, err := asContainer(test)
	if err != nil {
		return result.Verdict{}, err
	}
	var output transcript
	attempt.Sink = output.reading(attempt.Sink)
	verdict, err := containersExecutor(test).Run(ctx, test, attempt)
	return withCases(verdict, output.cases()), err
}

// asContainer puts the image and the flags into the test's container.
func asContainer(test executor.Test) (executor.Test, error) {
	own, err := ReadFlags(test.GoTest.Flags)
	if err != nil {
		return test, test.Errorf("goTest.flags", "%v", err)
	}
	added, err := ReadFlags(test.Args)
	if err != nil || len(added.Build) > 0 {
		return test, fmt.Errorf("%s: --args takes only the flags of a test binary; those of the build go under goTest.flags", test.Name)
	}
	test.Args = slices.Concat(own.Run, added.Run)
	if test.Shard.Total > 1 {
		test.Args = slices.Insert(test.Args, 0, fmt.Sprintf("-verify.shard=%d/%d", test.Shard.Index, test.Shard.Total))
	}

	fields := []byte("{}")
	if test.Container != nil {
		fields = test.Container.JSON
	}
	image, _ := json.Marshal(map[string]string{"image": test.CompiledImage}) // a string always encodes
	fields, err = jsonpatch.MergePatch(fields, image)
	if err != nil {
		return test, err
	}
	test.Container, test.ContainerIsShared = &config.Partial[corev1.Container]{}, false
	return test, test.Container.UnmarshalJSON(fields)
}

// withCases lets the cases explain a failure, and overrule an exit code of 0.
func withCases(verdict result.Verdict, cases result.Cases) result.Verdict {
	verdict.Cases = cases
	for i, line := range verdict.LastLines {
		verdict.LastLines[i] = withoutMarkers(line)
	}
	if cases.Counts.Bad() == 0 {
		return verdict
	}
	var names []string
	for _, failure := range cases.Failures[:min(len(cases.Failures), 3)] {
		names = append(names, failure.Name)
	}
	if len(cases.Failures) > len(names) {
		names = append(names, "…")
	}
	switch {
	case verdict.Outcome == result.Passed:
		verdict.Outcome, verdict.Diagnosis = result.Failed, diag.Breached(diag.Breach{HasFailedCases: true})
	case verdict.Outcome == result.Failed && verdict.ExitCode != nil && *verdict.ExitCode == 1:
		explained := *verdict.Diagnosis
		explained.Cause = fmt.Sprintf("%d of %d Go tests did not pass: %s", cases.Counts.Bad(), cases.Counts.Total, strings.Join(names, ", "))
		// The last lines are most likely those of other tests.
		verdict.Diagnosis, verdict.LastLines = &explained, nil
	}
	return verdict
}
