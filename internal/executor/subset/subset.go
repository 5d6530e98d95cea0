// Package subset compares a wanted part of a JSON value with the actual whole.
package subset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/sys/lines"
)

// Value is JSON of any shape, with its whole numbers as int64.
type Value = any

// Parse reads JSON.
func Parse(text []byte) (Value, error) {
	var value Value
	err := utiljson.Unmarshal(text, &value)
	return value, err
}

// Show writes a value as JSON, cut to a length that suits a message.
func Show(value Value) string {
	const longest = 300
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was JSON before
	return lines.Shorten(strings.TrimSpace(text.String()), longest)
}

// Difference is a place where the actual value is not as wanted.
type Difference struct {
	// Path reads like status.conditions[type=Ready].status. It is empty for the whole value.
	Path string
	// Wanted and Actual go into a sentence.
	Wanted, Actual string
	// MayBeMeant says that the actual value may well be one that the user meant to match. That is a field left out where
	// a zero is wanted, or a list that has other items beside the wanted ones.
	MayBeMeant bool
}

func (d Difference) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: wanted %s, got %s", d.Path, d.Wanted, d.Actual), ": ")
}

// Nothing is the Actual of a field that is not there.
const Nothing = "nothing"

// Comparer finds differences. Its zero value is for JSON of which nothing else is known.
type Comparer struct {
	// Shape says which lists have keys, and which values are quantities.
	Shape apischema.Shape
	// OmitsEmpty lets null and [] stand for a field that is not there, since Kubernetes leaves those out.
	OmitsEmpty bool
}

// Compare finds none if all that wanted has is in actual.
func (c Comparer) Compare(wanted, actual Value) []Difference { return c.compare("", wanted, actual) }

func (c Comparer) at(shape apischema.Shape) Comparer {
	c.Shape = shape
	return c
}

func (c Comparer) compare(path string, wanted, actual Value) []Difference {
	switch wanted := wanted.(type) {
	case map[string]any:
		if fields, isMap := actual.(map[string]any); isMap {
			return c.compareFields(path, wanted, fields)
		}
	case []any:
		if items, isList := actual.([]any); isList {
			return c.compareItems(path, wanted, items)
		}
	default:
		if c.isSameScalar(wanted, actual) {
			return nil
		}
	}
	return []Difference{{Path: path, Wanted: Show(wanted), Actual: Show(actual)}}
}

func (c Comparer) compareFields(path string, wanted, actual map[string]any) []Difference {
	var differences []Difference
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		shape, _ := c.Shape.Field(name)
		fieldPath := pathTo(path, name)
		value, isThere := actual[name]
		switch {
		case isThere:
			differences = append(differences, c.at(shape).compare(fieldPath, wanted[name], value)...)
		case !c.OmitsEmpty || !isEmpty(wanted[name]):
			missing := Difference{Path: fieldPath, Wanted: Show(wanted[name]), Actual: Nothing}
			missing.MayBeMeant = c.OmitsEmpty && slices.Contains([]string{"0", "false", `""`}, missing.Wanted)
			differences = append(differences, missing)
		}
	}
	return differences
}

func pathTo(holder, field string) string { return strings.TrimPrefix(holder+"."+field, ".") }

func isEmpty(value Value) bool {
	items, isList := value.([]any)
	return value == nil || isList && len(items) == 0
}

func (c Comparer) isSameScalar(wanted, actual Value) bool {
	if c.Shape.IsQuantity() {
		a, errOfA := resource.ParseQuantity(fmt.Sprint(wanted))
		b, errOfB := resource.ParseQuantity(fmt.Sprint(actual))
		if errOfA == nil && errOfB == nil {
			return a.Equal(b)
		}
	}
	// A template can only make text.
	if c.Shape.IsIntOrString() {
		return fmt.Sprint(wanted) == fmt.Sprint(actual)
	}
	// 2 and 2.0 are one number. Two whole numbers are compared as they are, since large ones would round to the same.
	if whole, isWhole := wanted.(int64); isWhole && actual == float64(whole) {
		return true
	}
	if whole, isWhole := actual.(int64); isWhole && wanted == float64(whole) {
		return true
	}
	return wanted == actual
}
