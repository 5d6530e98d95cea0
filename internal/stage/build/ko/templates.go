package ko

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/pkg/config"
)

// rewrite returns a copy of the settings in which each template is replaced by what replace makes of it.
func rewrite(settings config.KoBuild, replace func(key, text string) string) config.KoBuild {
	one := func(key, text string) string {
		// ko's own templates reach the environment through .Env.
		return replace(key, strings.ReplaceAll(text, ".Env.", "."))
	}
	list := func(key string, texts []string) []string {
		var replaced []string
		for i, text := range texts {
			replaced = append(replaced, one(fmt.Sprint(key, ".", i), text))
		}
		return replaced
	}
	settings.Env = list("env", settings.Env)
	settings.Flags = list("flags", settings.Flags)
	settings.Ldflags = list("ldflags", settings.Ldflags)

	labels := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(settings.Labels)) {
		name := one("labels."+written, written)
		labels[name] = one("labels."+written, settings.Labels[written])
	}
	settings.Labels = labels
	return settings
}

func templates(artifact config.Artifact) []builder.Template {
	var all []builder.Template
	rewrite(*artifact.Ko, func(key, text string) string {
		all = append(all, builder.Template{Key: key, Text: text})
		return text
	})
	return all
}

func expandSettings(settings config.KoBuild, expand template.Expander) (config.KoBuild, error) {
	var errs []error
	expanded := rewrite(settings, func(_, text string) string {
		value, err := expand(text)
		errs = append(errs, err)
		return value
	})
	return expanded, errors.Join(errs...)
}
