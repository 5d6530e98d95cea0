package objects

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/verify/verify/internal/source/manifest"
)

// StatusLag says why an object's status is not yet about its current spec. It is empty if it is, or if nothing tells.
//
// A condition has a generation of its own, and some controllers never renew the ones that no longer matter.
// So only those count for whose type isRead is true.
func StatusLag(object manifest.Object, isRead func(conditionType string) bool) string {
	status, _ := object.Object["status"].(map[string]any) // a new object may have none
	generation := object.GetGeneration()
	observed, isTracked := generationIn(status)
	// These kinds always say what their controller has seen. Others may never.
	alwaysTracks := object.GroupVersionKind().Group == "apps" && object.GetKind() != "ControllerRevision"
	if observed < generation && (isTracked || alwaysTracks) {
		return fmt.Sprintf("its status is about generation %d, and its spec is at %d", observed, generation)
	}
	for _, condition := range conditionsIn(status) {
		conditionType, _ := condition["type"].(string)
		if observed, isTracked := generationIn(condition); isTracked && observed < generation && isRead(conditionType) {
			return fmt.Sprintf("its condition %s is about generation %d, and its spec is at %d", conditionType, observed, generation)
		}
	}
	return ""
}

// ConditionTypes lists those of all the conditions in an object's status.
func ConditionTypes(object manifest.Object) []string {
	var types []string
	for _, condition := range conditionsIn(object.Object["status"]) {
		types = append(types, fmt.Sprint(condition["type"]))
	}
	return types
}

// generationIn also reads the text that Argo Rollouts writes.
func generationIn(fields map[string]any) (generation int64, isThere bool) {
	generation, err := strconv.ParseInt(fmt.Sprint(fields["observedGeneration"]), 10, 64)
	return generation, err == nil
}

// conditionsIn looks at any depth, since a route of the Gateway API has conditions for each of its parents.
func conditionsIn(value any) (conditions []map[string]any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			conditions = append(conditions, conditionsIn(item)...)
		}
	case map[string]any:
		if value["type"] != nil && value["status"] != nil {
			return []map[string]any{value}
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			conditions = append(conditions, conditionsIn(value[name])...)
		}
	}
	return conditions
}
