package assert

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/executor/subset"
	"github.com/verify/verify/internal/source/expression"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// claim is an assertion, or one object of an assertion's file.
type claim struct {
	config.Assertion
	// partial is that object.
	partial manifest.Object
	mover   *manifest.Mover
	// match and condition say which objects are as wanted. Either may be nil.
	match     map[string]any
	condition *expression.Expression
	selector  labels.Selector

	// locate sets these.
	ref   objects.Ref
	shape apischema.Shape
}

func readClaims(ctx context.Context, test executor.Test, files *check.Files) ([]*claim, error) {
	var (
		claims   []*claim
		problems textfile.Problems
	)
	for i, assertion := range test.Assert {
		key := fmt.Sprint("assert.", i)
		own, err := readClaim(test, key, assertion)
		problems.Add(err)
		if assertion.File == "" {
			claims = append(claims, own)
			continue
		}
		partials, err := files.Read(ctx, manifest.ReadPartial, key+".file", assertion.File, assertion.Literal)
		problems.Add(err)
		for _, partial := range partials {
			claims = append(claims, own.of(partial))
		}
	}
	return claims, problems.Err()
}

// readClaim returns a claim also with an error.
func readClaim(test executor.Test, key string, assertion config.Assertion) (*claim, error) {
	c := &claim{Assertion: assertion, mover: test.Settings.Mover, selector: labels.Everything()}
	var err error
	if !test.IsUnfinished(c.Selector) {
		c.selector, err = labels.Parse(c.Selector)
		if err != nil {
			return c, test.Errorf(key+".selector", "invalid selector: %v", err)
		}
	}
	if c.CEL != nil && !test.IsUnfinished(*c.CEL) {
		c.condition, err = expression.Compile(expression.OverObject, *c.CEL)
		if err != nil {
			return c, test.Errorf(key+".cel", "%v", err)
		}
	}
	if c.Match != nil {
		value, _ := subset.Parse(*c.Match) // the loader has written it
		c.match, _ = value.(map[string]any)
		if len(c.match) == 0 {
			return c, test.Errorf(key+".match", "match must be a map with some of the object's fields, as in {status: {phase: Running}}")
		}
	}
	return c, nil
}

// of is the claim on one object of the file. An object with no name stands for those that have its labels.
func (c claim) of(partial manifest.Object) *claim {
	c.partial = partial.DeepCopy()
	if partial.GetNamespace() == "" {
		c.partial.SetNamespace(c.Namespace)
	}
	if partial.GetName() == "" {
		c.selector = labels.SelectorFromSet(partial.GetLabels())
	}
	c.match = partial.DeepCopy().Object
	// These pick the objects.
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		unstructured.RemoveNestedField(c.match, path...)
	}
	return &c
}

// locate asks the cluster for the claim's kind and its schema.
func (c *claim) locate(ctx context.Context, attempt executor.Attempt) (err error) {
	client := attempt.Objects
	if c.partial != nil {
		c.partial.SetNamespace(c.mover.Follow(c.partial.GetNamespace()))
		c.ref, err = client.RefOf(ctx, c.partial)
		c.ref.Selector = c.selector.String()
	} else {
		c.ref, err = client.Resolve(ctx, c.Resource, c.Selector, c.mover.Follow(c.Namespace))
	}
	if err != nil {
		return err
	}
	if c.ref.Is("", "Namespace") {
		c.ref.Name = c.mover.Follow(c.ref.Name)
	}
	if c.wantsNone() {
		if err := checkNamespace(ctx, attempt, c.ref.Namespace); err != nil {
			return err
		}
	}
	if c.match != nil || c.condition != nil {
		c.shape, err = attempt.Schemas.Of(ctx, client, c.ref.GroupVersionKind)
	}
	return err
}

func (c *claim) wantsNone() bool { return c.Absent || c.Count != nil && *c.Count == 0 }

// checkNamespace keeps a misspelt namespace, in which everything is absent, from passing.
func checkNamespace(ctx context.Context, attempt executor.Attempt, name string) error {
	if name == "" {
		return nil
	}
	r, err := attempt.Objects.Resolve(ctx, "namespaces/"+name, "", "")
	if err != nil {
		return err
	}
	found, err := attempt.Observer.Read(ctx, attempt.Objects, r)
	switch {
	case apierrors.IsForbidden(err):
		return nil // such a user's rights are in particular namespaces, so reading a misspelt one is refused too
	case err == nil && len(found) == 0:
		return fmt.Errorf("there is no namespace %s, so nothing can be said of what is absent from it", name)
	}
	return err
}

// conform holds the claim's fields against the schema.
func (c *claim) conform(sink result.Sink) error {
	if (c.match != nil || c.condition != nil) && !c.shape.IsKnown() {
		if c.wantsNone() {
			return fmt.Errorf("%s: the cluster publishes no schema of it, so a misspelt field would pass", c.ref)
		}
		sink.Warnf("the cluster publishes no schema of %s, so its fields cannot be checked for typos", c.ref)
	}
	if c.wantsNone() && c.ref.Name != "" && hasDNSNames(c.ref) && len(validation.IsDNS1123Subdomain(c.ref.Name)) > 0 {
		return fmt.Errorf("%s: no such object can have that name, so it would always be absent", c.ref)
	}
	if c.match != nil {
		if c.ref.Is("", "Secret") {
			manifest.EncodeStringData(&unstructured.Unstructured{Object: c.match})
		}
		conformed, err := subset.Conform(c.match, c.shape)
		if err != nil {
			return fmt.Errorf("%s: %w", c.ref, err)
		}
		c.match, _ = conformed.(map[string]any) // it was a map before
	}
	for _, path := range c.paths() {
		if err := subset.CheckPath(path, c.shape); err != nil {
			return fmt.Errorf("%s: %w", c.ref, err)
		}
	}
	return nil
}

// hasDNSNames knows the exceptions among the built-in kinds. A custom kind always has such names.
func hasDNSNames(r objects.Ref) bool {
	freer := []string{"rbac.authorization.k8s.io", "certificates.k8s.io", "apiregistration.k8s.io"}
	return !slices.Contains(freer, r.GroupVersionKind.Group) && r.Kind() != "Event" && r.Kind() != "IPAddress"
}

func (c *claim) paths() []expression.Path {
	if c.condition == nil {
		return nil
	}
	return c.condition.Paths
}

// picks reports whether the claim is about an object of its kind and namespace.
func (c *claim) picks(object manifest.Object) bool {
	return (c.ref.Name == "" || c.ref.Name == object.GetName()) && c.selector.Matches(labels.Set(object.GetLabels()))
}

// reads reports whether the claim's verdict can depend on a field of the object.
func (c *claim) reads(field ...string) bool {
	_, isMatched, _ := unstructured.NestedFieldNoCopy(c.match, field...)
	return isMatched || slices.ContainsFunc(c.paths(), func(path expression.Path) bool {
		shared := min(len(path)-1, len(field))
		return slices.Equal(path[1:1+shared], expression.Path(field[:shared]))
	})
}

// readsCondition is true of the conditions that the claim names. An expression that names none of them is about all.
func (c *claim) readsCondition(object manifest.Object) func(conditionType string) bool {
	matched := objects.ConditionTypes(&unstructured.Unstructured{Object: c.match})
	isNamed := func(conditionType string) bool {
		return strings.Contains(c.condition.Text, `"`+conditionType+`"`) || strings.Contains(c.condition.Text, "'"+conditionType+"'")
	}
	hasConditions := slices.ContainsFunc(c.paths(), func(path expression.Path) bool { return slices.Contains(path, "conditions") })
	readsAll := hasConditions && !slices.ContainsFunc(objects.ConditionTypes(object), isNamed)
	return func(conditionType string) bool {
		return readsAll || hasConditions && isNamed(conditionType) || slices.Contains(matched, conditionType)
	}
}
