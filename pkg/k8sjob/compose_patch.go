package k8sjob

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	strictjson "sigs.k8s.io/json"
)

func (c *composer) override() error {
	if c.Overrides == nil {
		return nil
	}
	apply, known := map[OverrideType]patcher{
		MergePatch: jsonpatch.MergePatch, StrategicPatch: strategicMerge[batchv1.Job], JSONPatch: applyOperations,
	}[cmp.Or(c.OverrideType, MergePatch)]
	if !known {
		return fmt.Errorf("unknown override type %q", c.OverrideType)
	}
	job, err := patch(c.job, c.Overrides, apply)
	if err != nil {
		return fmt.Errorf("the overrides cannot be applied: %w", err)
	}
	if job.TypeMeta != jobType() {
		return fmt.Errorf("the overrides change the kind from batch/v1 Job to %s %s", job.APIVersion, job.Kind)
	}
	job.Namespace = cmp.Or(job.Namespace, c.Namespace)
	c.job = job
	return nil
}

type patcher func(document, patch []byte) ([]byte, error)

func patch[T any](value *T, change []byte, apply patcher) (*T, error) {
	document, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if document, err = apply(document, change); err != nil {
		return nil, err
	}
	return decodeStrictly[T](document)
}

func strategicMerge[T any](document, change []byte) (merged []byte, err error) {
	// The library panics on some malformed directives.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("malformed strategic merge patch: %v", cause)
		}
	}()
	return strategicpatch.StrategicMergePatch(document, change, new(T))
}

func applyOperations(document, change []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(change)
	if err != nil {
		return nil, err
	}
	options := jsonpatch.NewApplyOptions()
	options.AccumulatedCopySizeLimit = 1 << 20
	return operations.ApplyWithOptions(document, options)
}

// decodeStrictly names unknown fields, which the API server would drop with only a warning.
func decodeStrictly[T any](document []byte) (*T, error) {
	value := new(T)
	unknown, err := strictjson.UnmarshalStrict(document, value)
	if err != nil {
		return nil, err
	}
	if len(unknown) > 0 {
		return nil, errors.New(strings.ReplaceAll(errors.Join(unknown...).Error(), "\n", ", "))
	}
	return value, nil
}
