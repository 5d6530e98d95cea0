package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/jsonpath"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/mesh"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
)

// extract takes a path with or without its braces. With lenient, a missing field is empty.
func extract(object manifest.Object, path string, lenient bool) (string, error) {
	if !strings.Contains(path, "{") {
		path = "{" + path + "}"
	}
	parsed := jsonpath.New("").AllowMissingKeys(lenient)
	if err := parsed.Parse(path); err != nil {
		return "", fmt.Errorf("jsonPath %s is invalid: %w", path, err)
	}
	var out strings.Builder
	results, err := parsed.FindResults(object.Object)
	if err == nil && !lenient && len(slices.Concat(results...)) == 0 {
		err = errors.New("the path matches nothing")
	}
	for i := 0; i < len(results) && err == nil; i++ {
		err = parsed.PrintResults(&out, results[i])
	}
	if err != nil {
		return "", fmt.Errorf("%s/%s has nothing at %s: %w", strings.ToLower(object.GetKind()), object.GetName(), path, err)
	}
	return out.String(), nil
}

func (t Taker) get(ctx context.Context, step config.GetStep) (string, error) {
	r, err := t.resolve(ctx, step.Target)
	if err != nil {
		return "", err
	}
	found, err := t.Require(ctx, r)
	values := make([]string, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		values[i], err = extract(found[i], cmp.Or(step.JSONPath, ".metadata.name"), false)
		if r.Is("", "Secret") {
			t.AddSecrets(secretsIn(values[i], found[i])...)
		}
	}
	value := strings.Join(values, " ")
	// A value that goes into a variable may be a secret.
	if err == nil && step.As == "" {
		t.Sink.Progressf("%s: %s", r, value)
	}
	return value, err
}

func (t Taker) wait(ctx context.Context, step config.WaitStep) error {
	if step.Istio != "" {
		limit := cmp.Or(time.Duration(t.Step.Timeout), t.Patience)
		if blocker := mesh.AwaitInjector(ctx, t.Typed, limit, t.Namespace, t.Sink); blocker != nil {
			return &fault.Error{Diagnosis: blocker}
		}
		return nil
	}
	r, err := t.resolve(ctx, step.Target)
	if err != nil {
		return err
	}
	t.Track(r)
	if step.IsForRollout() {
		return t.awaitRollout(ctx, r, step)
	}
	options := ready.Options{Gone: step.Deleted}
	if step.Condition != "" {
		options.Check = hasCondition(step.Condition)
	} else if step.JSONPath != "" {
		options.Check = hasValue(step.JSONPath, step.Value)
	}
	return t.await(ctx, options, r)
}

func (t Taker) awaitRollout(ctx context.Context, r objects.Ref, step config.WaitStep) error {
	wanted := ptr.Deref(step.Image, "")
	if err := t.CheckBuilt([]string{wanted}); err != nil {
		return err
	}
	gate := rollout.Gate{Target: r, Image: cmp.Or(image.Lookup(t.Images, wanted), wanted), Revision: ptr.Deref(step.Revision, "")}
	reached, err := gate.Await(ctx, t.Client, time.Duration(t.Step.Timeout))
	if err == nil {
		t.OnRolledOut(reached)
	}
	return err
}

func hasCondition(condition string) ready.Check {
	kind, wanted, _ := strings.Cut(condition, "=")
	wanted = cmp.Or(wanted, "True")
	return func(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
		state, err := status.GetObjectWithConditions(object.Object)
		if err != nil {
			return nil, err
		}
		now, why := "not set", ""
		for _, candidate := range state.Status.Conditions {
			if strings.EqualFold(candidate.Type, kind) {
				now, why = string(candidate.Status), cmp.Or(candidate.Message, candidate.Reason)
			}
		}
		if !strings.EqualFold(now, wanted) {
			difference := fmt.Sprintf("condition %s is %s, and %s is wanted: %s", kind, now, wanted, why)
			return unlessFailed(ctx, c, r, object, strings.TrimSuffix(difference, ": "))
		}
		if lag := objects.StatusLag(object, func(conditionType string) bool { return strings.EqualFold(conditionType, kind) }); lag != "" {
			return &diag.Unready{Status: lag}, nil
		}
		return nil, nil
	}
}

// hasValue does not quote a Secret's values.
func hasValue(path string, wanted *string) ready.Check {
	return func(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
		value, err := extract(object, path, true)
		if err != nil {
			return nil, err
		}
		difference := ""
		switch {
		case wanted == nil && value == "":
			difference = path + " has no value"
		case wanted != nil && value != *wanted && r.Is("", "Secret"):
			difference = path + " does not have the awaited value"
		case wanted != nil && value != *wanted:
			difference = fmt.Sprintf("%s: wanted %q, got %q", path, *wanted, lines.Shorten(value, 300))
		case strings.HasPrefix(strings.TrimLeft(path, "{.$ "), "status"):
			difference = objects.StatusLag(object, func(conditionType string) bool { return strings.Contains(path, conditionType) })
		}
		if difference == "" {
			return nil, nil
		}
		return unlessFailed(ctx, c, r, object, difference)
	}
}

// unlessFailed keeps a wait from sitting out its time on a workload that has given up.
func unlessFailed(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object, status string) (*diag.Unready, error) {
	if r.Is("apps", "Deployment") {
		if unready, err := ready.Current(ctx, c, r, object); err != nil || unready != nil && unready.Failed {
			return unready, err
		}
	}
	if r.Is("batch", "Job") {
		if failed, _ := extract(object, `.status.conditions[?(@.type=="Failed")].message`, true); failed != "" {
			return &diag.Unready{Status: failed, Failed: true}, nil
		}
	}
	return &diag.Unready{Status: status}, nil
}

func (t Taker) event(ctx context.Context, step config.EventStep) error {
	target := step.Target
	switch {
	case step.Node != "":
		target = config.Target{Resource: "node/" + step.Node}
	case step.Nodes == "all":
		target = config.Target{Resource: "nodes"}
	case step.Nodes != "":
		target = config.Target{Resource: "nodes", Selector: step.Nodes}
	}
	r, err := t.resolve(ctx, target)
	if err != nil {
		return err
	}
	found, err := t.Require(ctx, r)
	if err != nil {
		return err
	}
	for _, object := range found {
		action := "record an Event on " + r.One(object).String()
		event := kube.Event{On: objects.Reference(object), Warning: string(step.Type) == corev1.EventTypeWarning, Reason: step.Reason, Message: step.Message}
		if err := kube.CreateEvent(ctx, t.Typed, t.Retry(action), event); err != nil {
			return fault.Refused(action, err)
		}
	}
	return nil
}
