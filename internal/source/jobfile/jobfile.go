// Package jobfile reads the Jobs, and the objects beside them, in a manifest.
package jobfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Input is what `verify job` runs.
type Input struct {
	Jobs []Job
	// Companions are the other objects.
	Companions []*unstructured.Unstructured
}

// Job is a Job, or a Pod that has been made one.
type Job struct {
	// Name is unique in the input.
	Name     string
	Pos      textfile.Pos
	Manifest *batchv1.Job
	Needs    []string
	weight   int
}

// HasContainer looks among the regular ones.
func (j Job) HasContainer(name string) bool {
	return slices.ContainsFunc(j.Manifest.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
}

// Read takes every object or, with helmTests, only Helm's test hooks, each of which then needs those of the weight before.
func Read(file *textfile.File, helmTests bool) (input Input, err error) {
	objects, err := Objects(file)
	if err != nil {
		return input, err
	}
	var problems textfile.Problems
	for _, object := range objects {
		if !helmTests || isHelmTest(object) {
			problems.Add(input.add(object, helmTests))
		}
	}
	switch err := problems.Err(); {
	case err != nil:
		return input, err
	case len(input.Jobs) == 0 && helmTests:
		return input, file.At(0).Errorf("there is no Job or Pod with the annotation `helm.sh/hook: test` here")
	case len(input.Jobs) == 0:
		return input, file.At(0).Errorf("there is no Job or Pod to run here")
	}
	input.numberEqualNames()
	input.orderByWeight()
	return input, nil
}

func annotation(object *yamldoc.Node, name string) string {
	return object.Get("metadata", "annotations", name).Str()
}

func isHelmTest(object *yamldoc.Node) bool {
	return slices.ContainsFunc(strings.Split(annotation(object, "helm.sh/hook"), ","), func(hook string) bool {
		hook = strings.ToLower(strings.TrimSpace(hook))
		return hook == "test" || hook == "test-success"
	})
}

func (in *Input) add(object *yamldoc.Node, weighed bool) (err error) {
	job := Job{Pos: object.PosOf("metadata", "name")}
	switch kind, version := object.Get("kind").Str(), object.Get("apiVersion").Str(); {
	// A kind of that name in a group of its own is someone else's.
	case kind == "Job" && !strings.Contains(version, "."):
		job.Manifest, err = DecodeJob(object)
	case kind == "Pod" && !strings.Contains(version, "."):
		job.Manifest, err = podAsJob(object)
	default:
		return in.addCompanion(object)
	}
	if err != nil {
		return err
	}
	if weighed {
		job.weight, _ = strconv.Atoi(annotation(object, "helm.sh/hook-weight")) // as in Helm, anything else is 0
	}
	job.Name = cmp.Or(job.Manifest.Name, strings.TrimRight(job.Manifest.GenerateName, "-."), "job")
	in.Jobs = append(in.Jobs, job)
	return nil
}

func (in *Input) addCompanion(object *yamldoc.Node) error {
	companion := &unstructured.Unstructured{}
	if companion.UnmarshalJSON(withoutServerFields(object).JSON()) != nil || companion.GetAPIVersion() == "" || companion.GetName() == "" {
		return object.Pos.Errorf("an object needs an apiVersion, a kind and a metadata.name")
	}
	companion.SetUID("")
	companion.SetResourceVersion("")
	in.Companions = append(in.Companions, companion)
	return nil
}

// numberEqualNames turns the second "check" into "check-2", and so on.
func (in *Input) numberEqualNames() {
	taken := map[string]bool{}
	lastNumber := map[string]int{}
	for i, job := range in.Jobs {
		name := job.Name
		for taken[name] {
			lastNumber[job.Name] = max(lastNumber[job.Name], 1) + 1
			name = fmt.Sprint(job.Name, "-", lastNumber[job.Name])
		}
		taken[name] = true
		in.Jobs[i].Name = name
	}
}

func (in *Input) orderByWeight() {
	slices.SortStableFunc(in.Jobs, func(a, b Job) int { return cmp.Compare(a.weight, b.weight) })
	var before, same []string
	for i := range in.Jobs {
		if i > 0 && in.Jobs[i].weight != in.Jobs[i-1].weight {
			before, same = same, nil
		}
		in.Jobs[i].Needs, same = before, append(same, in.Jobs[i].Name)
	}
}
