package repeats

import (
	"fmt"
	"regexp"
	"slices"
)

// reference matches what the kubelet expands in a value, and also $$, which escapes a reference.
var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// withoutHiddenVariables keeps the last definition of each variable.
// An earlier one that a value refers to, as in PATH=$(PATH):/bin, stays under a name of its own.
func withoutHiddenVariables(variables []fields) []fields {
	var kept []fields
	for i, variable := range variables {
		name, _ := variable["name"].(string)
		later := variables[i+1:]
		next := slices.IndexFunc(later, func(other fields) bool { return other["name"] == name })
		if next < 0 || hasFallback(variables, name) {
			kept = append(kept, variable)
			continue
		}
		alias := fmt.Sprintf("VERIFY_EARLIER_%d_%s", i, name)
		if redirect(later[:next+1], name, alias) {
			variable["name"] = alias
			kept = append(kept, variable)
		}
	}
	return kept
}

// hasFallback reports whether the variable is read from an optional ConfigMap or Secret, without which an earlier value counts.
func hasFallback(variables []fields, name string) bool {
	return slices.ContainsFunc(variables, func(variable fields) bool {
		sources, _ := variable["valueFrom"].(fields)
		for _, source := range sources {
			if settings, isObject := source.(fields); isObject && settings["optional"] == true {
				return variable["name"] == name
			}
		}
		return false
	})
}

// redirect has the values that refer to one variable refer to another, and reports whether any did.
func redirect(variables []fields, from, to string) (isUsed bool) {
	for _, variable := range variables {
		value, isText := variable["value"].(string)
		if !isText {
			continue
		}
		variable["value"] = reference.ReplaceAllStringFunc(value, func(found string) string {
			if found != "$("+from+")" {
				return found
			}
			isUsed = true
			return "$(" + to + ")"
		})
	}
	return isUsed
}
