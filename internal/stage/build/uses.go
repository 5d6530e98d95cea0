package build

import (
	"errors"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
)

// Uses says which variables the artifact's build reads. It parses the templates, and evaluates none.
func (a Artifact) Uses() (template.Uses, error) {
	var uses template.Uses
	var problems []error
	for _, setting := range a.templates() {
		if setting.Variable != "" {
			uses = uses.With(template.Uses{Names: []string{setting.Variable}})
		}
		if !template.In(setting.Text) {
			continue
		}
		parsed, err := template.Parse(setting.Text)
		if err != nil {
			problems = append(problems, a.Module.Errorf(setting.Key, "%v", err))
			continue
		}
		uses = uses.With(parsed.Uses())
	}
	return uses, errors.Join(problems...)
}

// templates lists those of the builder and of the tag policy, with their keys in the module.
func (a Artifact) templates() []builder.Template {
	kind := a.kind()
	all := kind.Templates(a.Artifact)
	for i := range all {
		all[i].Key = a.Key + "." + kind.Key + "." + all[i].Key
	}
	return append(all, tagTemplates("build.tagPolicy", a.tagPolicy())...)
}
