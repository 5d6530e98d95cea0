package subset

import (
	"fmt"
	"slices"
)

// compareItems goes by the items' key if they have one, and else by their order. An empty list is only ever matched by another.
func (c Comparer) compareItems(path string, wanted, actual []any) []Difference {
	if key := c.keyOf(wanted); key != "" {
		return c.compareByKey(path, key, wanted, actual)
	}
	if c.Shape.IsSet() && len(wanted) > 0 {
		return c.compareAsSet(path, wanted, actual)
	}
	if len(wanted) != len(actual) {
		hasThemAll := len(wanted) > 0 && len(c.compareAsSet(path, wanted, actual)) == 0
		return []Difference{{Path: path, Wanted: counted(wanted), Actual: counted(actual), MayBeMeant: hasThemAll}}
	}
	var differences []Difference
	for i := range wanted {
		differences = append(differences, c.at(c.Shape.Item()).compare(fmt.Sprintf("%s[%d]", path, i), wanted[i], actual[i])...)
	}
	return differences
}

func counted(items []any) string {
	if len(items) == 1 {
		return "1 item, " + Show(items)
	}
	return fmt.Sprintf("%d items, %s", len(items), Show(items))
}

// keyOf is empty unless every wanted item has the key.
func (c Comparer) keyOf(wanted []any) string {
	for _, key := range append(slices.Clone(c.Shape.ListKeys()), "name", "type") {
		lacksKey := func(item any) bool { return fieldOf(item, key) == nil }
		if len(wanted) > 0 && !slices.ContainsFunc(wanted, lacksKey) {
			return key
		}
	}
	return ""
}

func fieldOf(item any, name string) Value {
	fields, _ := item.(map[string]any) // anything else has no fields
	return fields[name]
}

// compareByKey lets each actual item stand for one wanted item at most.
func (c Comparer) compareByKey(path, key string, wanted, actual []any) []Difference {
	var differences []Difference
	unused := slices.Clone(actual)
	for _, item := range wanted {
		itemPath := fmt.Sprintf("%s[%s=%v]", path, key, fieldOf(item, key))
		at, own := c.closest(itemPath, key, item, unused)
		if at < 0 {
			own = []Difference{{Path: itemPath, Wanted: "such an item", Actual: keysAmong(actual, key)}}
		} else {
			unused = slices.Delete(unused, at, at+1)
		}
		differences = append(differences, own...)
	}
	return differences
}

// closest picks, of the candidates that have the item's key, the one with the fewest differences. at is -1 if there is none.
func (c Comparer) closest(path, key string, item any, candidates []any) (at int, differences []Difference) {
	at = -1
	for i, candidate := range candidates {
		if len(Comparer{}.Compare(fieldOf(item, key), fieldOf(candidate, key))) > 0 {
			continue
		}
		if own := c.at(c.Shape.Item()).compare(path, item, candidate); at < 0 || len(own) < len(differences) {
			at, differences = i, own
		}
	}
	return at, differences
}

func keysAmong(items []any, key string) string {
	if len(items) == 0 {
		return "an empty list"
	}
	keys := make([]any, len(items))
	for i, item := range items {
		keys[i] = fieldOf(item, key)
	}
	return "only " + Show(keys)
}

func (c Comparer) compareAsSet(path string, wanted, actual []any) []Difference {
	var differences []Difference
	for _, item := range wanted {
		isIt := func(candidate any) bool { return len(c.at(c.Shape.Item()).Compare(item, candidate)) == 0 }
		if !slices.ContainsFunc(actual, isIt) {
			differences = append(differences, Difference{Path: path, Wanted: "an item " + Show(item), Actual: Show(actual)})
		}
	}
	return differences
}
