package builder

import (
	"fmt"

	"github.com/verify/verify/internal/source/template"
)

// ListTemplates describes a list of templates that is written at that key.
func ListTemplates(key string, texts []string) []Template {
	all := make([]Template, len(texts))
	for i, text := range texts {
		all[i] = Template{Key: fmt.Sprint(key, ".", i), Text: text}
	}
	return all
}

// ExpandList returns the values of a list of templates.
func ExpandList(texts []string, expand template.Expander) ([]string, error) {
	var values []string
	for _, text := range texts {
		value, err := expand(text)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
