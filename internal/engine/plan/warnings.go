package plan

import (
	"fmt"
	"strings"
)

// foldWarnings makes one line of the warnings that say the same of different subjects, where the first of them stood.
// A warning's subject, such as a test or a place in a file, is what comes before its first colon and space.
func foldWarnings(warnings []string) []string {
	var texts []string
	subjectsOf := map[string][]string{}
	seen := map[string]bool{}
	for _, warning := range warnings {
		if seen[warning] {
			continue
		}
		seen[warning] = true
		subjectEnd := max(strings.Index(warning, ": "), 0)
		subject, text := warning[:subjectEnd], warning[subjectEnd:]
		if subjectsOf[text] == nil {
			texts = append(texts, text)
		}
		subjectsOf[text] = append(subjectsOf[text], subject)
	}

	var folded []string
	for _, text := range texts {
		folded = append(folded, nameSome(subjectsOf[text])+text)
	}
	return folded
}

func nameSome(subjects []string) string {
	const most = 3
	if len(subjects) <= most {
		return strings.Join(subjects, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(subjects[:most], ", "), len(subjects)-most)
}
