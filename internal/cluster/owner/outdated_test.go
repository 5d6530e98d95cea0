package owner

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/source/manifest"
)

func parse(t *testing.T, text string) manifest.Object {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func second(n int) string { return fmt.Sprintf("'2030-01-01T00:00:%02dZ'", n) }

func stamped(stamp string) string {
	if stamp == "" {
		return "annotations: {}"
	}
	return "annotations: {" + manifest.StampAnnotation + ": " + stamp + "}"
}

func podSpec(image string) string {
	return "spec: {containers: [{name: c, image: " + image + ", envFrom: [{configMapRef: {name: settings}}]}]}"
}

// pod started at second 20.
func pod(image, stamp, phase string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {%s}, %s, "+
		"status: {phase: %s, containerStatuses: [{state: {running: {startedAt: %s}}}]}}", stamped(stamp), podSpec(image), phase, second(20))
}

// job ran from second 10 to second 20.
func job(image, stamp string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {creationTimestamp: %s}, spec: {template: {metadata: {%s}, %s}}, "+
		"status: {completionTime: %s}}", second(10), stamped(stamp), podSpec(image), second(20))
}

func settings(created, changed int) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, creationTimestamp: %s, managedFields: ["+
		"{manager: a, time: %s, fieldsV1: {'f:data': {}}}, {manager: b, time: %s, fieldsV1: {'f:metadata': {}}}]}}",
		second(created), second(changed), second(59))
}

func TestWhenAPodOrJobIsOutdated(t *testing.T) {
	old := settings(0, 0)
	for name, c := range map[string]struct{ live, wanted, config, ifOurs, ifForeign string }{
		"the same Job":                {job("a", "x"), job("a", "x"), old, "", ""},
		"a Job with another image":    {job("a", "x"), job("b", "x"), old, otherImage, otherImage},
		"a Job with another stamp":    {job("a", "x"), job("a", "z"), old, olderConfig, olderConfig},
		"no stamp, and old config":    {job("a", ""), job("a", "x"), old, olderConfig, ""},
		"no stamp, and new data":      {job("a", ""), job("a", "x"), settings(0, 15), olderConfig, olderConfig},
		"config that a Job awaited":   {job("a", ""), job("a", "x"), settings(11, 11), olderConfig, ""},
		"config made after a Job":     {job("a", ""), job("a", "x"), settings(30, 30), olderConfig, olderConfig},
		"a running Pod's new image":   {pod("a", "", "Running"), pod("b", "", "Running"), old, otherImage, ""},
		"a finished Pod's new image":  {pod("a", "", "Succeeded"), pod("b", "", "Running"), old, otherImage, otherImage},
		"data older than a Pod":       {pod("a", "", "Running"), pod("a", "x", "Running"), settings(0, 15), olderConfig, ""},
		"data newer than a Pod":       {pod("a", "", "Running"), pod("a", "x", "Running"), settings(0, 25), olderConfig, olderConfig},
		"a Pod that has failed as is": {pod("a", "x", "Failed"), pod("a", "x", "Running"), old, "has failed", ""},
	} {
		live, wanted := parse(t, c.live), parse(t, c.wanted)
		if got := whyRunAgain(live, wanted); got != c.ifOurs {
			t.Errorf("%s, if it is ours: got %q, want %q", name, got, c.ifOurs)
		}
		if got := whyOutdated(live, wanted, []manifest.Object{parse(t, c.config)}); got != c.ifForeign {
			t.Errorf("%s, if it is not ours: got %q, want %q", name, got, c.ifForeign)
		}
	}
}
