package subset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/source/expression"
	"github.com/verify/verify/internal/source/suggest"
)

// Conform refuses a wanted value that no value of the shape could match. Where an object has to be absent, such a slip would pass.
// It gives a text the type of its field, since a template can only make text.
func Conform(wanted Value, shape apischema.Shape) (Value, error) { return conform("", wanted, shape) }

func conform(path string, wanted Value, shape apischema.Shape) (Value, error) {
	if wanted == nil || shape.Type() == "" {
		return wanted, nil
	}
	switch wanted := wanted.(type) {
	case map[string]any:
		if shape.Type() == "object" {
			return conformFields(path, wanted, shape)
		}
	case []any:
		if shape.Type() == "array" {
			return conformItems(path, wanted, shape)
		}
	case string:
		if typed, fits := typedAs(wanted, shape.Type()); fits {
			return typed, nil
		}
	default:
		_, isBool := wanted.(bool)
		if isBool && shape.Type() == "boolean" || !isBool && (shape.Type() == "integer" || shape.Type() == "number") {
			return wanted, nil
		}
		if shape.Type() == "string" {
			return nil, fmt.Errorf("%s is a string, so its value needs quotes around it", path)
		}
	}
	return nil, fmt.Errorf("%s is of type %s, and so can never be %s", path, shape.Type(), Show(wanted))
}

func typedAs(text, schemaType string) (typed Value, fits bool) {
	switch schemaType {
	case "string":
		return text, true
	case "boolean":
		return text == "true", text == "true" || text == "false"
	case "integer":
		whole, err := strconv.ParseInt(text, 10, 64)
		return whole, err == nil
	case "number":
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	}
	return nil, false
}

func conformFields(path string, wanted map[string]any, shape apischema.Shape) (Value, error) {
	fields := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		fieldShape, err := fieldShapeOf(shape, path, name)
		if err != nil {
			return nil, err
		}
		fields[name], err = conform(pathTo(path, name), wanted[name], fieldShape)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func conformItems(path string, wanted []any, shape apischema.Shape) (Value, error) {
	items := make([]any, len(wanted))
	for i, item := range wanted {
		var err error
		items[i], err = conform(fmt.Sprintf("%s[%d]", path, i), item, shape.Item())
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func fieldShapeOf(holder apischema.Shape, path, name string) (apischema.Shape, error) {
	shape, mayExist := holder.Field(name)
	if !mayExist {
		return shape, fmt.Errorf("there is no field %s%s", pathTo(path, name), suggest.Hint(name, holder.FieldNames()))
	}
	return shape, nil
}

// CheckPath refuses a path of an expression that leads nowhere in a variable of that shape.
func CheckPath(path expression.Path, shape apischema.Shape) error {
	for i := 1; i < len(path); i++ {
		// `'a' in list` asks for an item.
		isMembership := i == len(path)-1 && shape.Type() == "array"
		if path[i] == expression.AnyItem || isMembership {
			shape = shape.Item()
			continue
		}
		var err error
		shape, err = fieldShapeOf(shape, path[:i].String(), path[i])
		if err != nil {
			return err
		}
	}
	return nil
}
