package build

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/pkg/config"
)

// Uses says which variables the artifact's build reads. It parses the templates, and evaluates none.
func (a Artifact) Uses() (template.Uses, error) {
	var uses template.Uses
	var problems []error
	parse := func(key, text string) {
		if !template.In(text) {
			return
		}
		parsed, err := template.Parse(text)
		if err != nil {
			problems = append(problems, a.Module.Errorf(key, "%v", err))
			return
		}
		uses = uses.With(parsed.Uses())
	}
	switch {
	case a.Ko != nil:
		parseKo := func(key, text string) { parse(a.Key+".ko."+key, strings.ReplaceAll(text, ".Env.", ".")) }
		for i, text := range a.Ko.Env {
			parseKo(fmt.Sprint("env.", i), text)
		}
		for i, text := range a.Ko.Flags {
			parseKo(fmt.Sprint("flags.", i), text)
		}
		for i, text := range a.Ko.Ldflags {
			parseKo(fmt.Sprint("ldflags.", i), text)
		}
		for _, name := range slices.Sorted(maps.Keys(a.Ko.Labels)) {
			parseKo("labels."+name, name)
			parseKo("labels."+name, a.Ko.Labels[name])
		}
	case a.Custom != nil:
		parse(a.Key+".custom.buildCommand", a.Custom.BuildCommand)
	case a.Docker != nil:
		for _, name := range slices.Sorted(maps.Keys(a.Docker.BuildArgs)) {
			if value := a.Docker.BuildArgs[name]; value != nil {
				parse(a.Key+".docker.buildArgs."+name, *value)
			} else {
				uses = uses.With(template.Uses{Names: []string{name}})
			}
		}
	}
	if policy := a.Module.Build.TagPolicy; policy != nil {
		visitTagTemplates("build.tagPolicy", *policy, parse)
	}
	return uses, errors.Join(problems...)
}

func visitTagTemplates(key string, policy config.TagPolicy, visit func(key, text string)) {
	if policy.EnvTemplate != nil {
		visit(key+".envTemplate.template", policy.EnvTemplate.Template)
	}
	if custom := policy.CustomTemplate; custom != nil {
		visit(key+".customTemplate.template", custom.Template)
		for i, component := range custom.Components {
			if strings.Contains(custom.Template, "."+component.Name) {
				visitTagTemplates(fmt.Sprint(key, ".customTemplate.components.", i), component.TagPolicy, visit)
			}
		}
	}
}
