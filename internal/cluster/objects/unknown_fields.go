package objects

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
)

var unknownField = regexp.MustCompile(`unknown field \\?"(.+?)\\?"`)

// DropUnknownFields takes the fields that the cluster does not know out of the object, each with a warning.
// A server-side apply refuses those whatever it is told, so a dry run of a create has to name them.
func (c Client) DropUnknownFields(ctx context.Context, object manifest.Object) error {
	r, err := c.RefOf(ctx, object)
	if err != nil {
		return err
	}
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationWarn}
	var warnings []string
	// The warnings also come with a refusal, as of a name that is taken. The apply reports any other.
	_, _ = Call(ctx, c, "check "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		defer func() { warnings = kube.ReplyOf(ctx).Warnings }()
		return c.resource(r).Create(ctx, object, options)
	})
	for _, warning := range warnings {
		match := unknownField.FindStringSubmatch(warning)
		if match != nil && removeField(object.Object, "."+match[1]) {
			c.Sink.Warnf("%s: the unknown field %s is left out", r, match[1])
		}
	}
	return nil
}

// removeField takes a path such as .spec.ports[0].name, whose keys may hold dots themselves.
func removeField(value any, path string) (wasThere bool) {
	switch value := value.(type) {
	case []any:
		text, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		index, err := strconv.Atoi(text)
		return err == nil && index >= 0 && index < len(value) && removeField(value[index], rest)
	case map[string]any:
		for key, inner := range value {
			rest, isOnPath := strings.CutPrefix(path, "."+key)
			if isOnPath && rest == "" {
				delete(value, key)
				return true
			}
			if isOnPath && removeField(inner, rest) {
				return true
			}
		}
	}
	return false
}
