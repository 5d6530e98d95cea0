// Package suggest finds the word that a near miss was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint is `; did you mean "x"?` for the closest of known, or empty if none is close.
func Hint(word string, known []string) string {
	const longest = 100
	if len(word) > longest {
		return ""
	}
	fold := strings.NewReplacer("_", "", "-", "")
	folded := fold.Replace(strings.ToLower(word))
	best, bestDistance := "", min(max(len(folded)/3, 2), len(folded)-1)+1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(folded, fold.Replace(strings.ToLower(candidate)))
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
