package plan

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/pkg/config"
)

// The values of a matrix go over every other variable, even --env, since the test's name says that it has them.

func isOfVariant(test config.Test, name string) bool {
	return slices.ContainsFunc(test.Variant, func(variable config.Var) bool { return variable.Name == name })
}

// withVariant gives what the test's templates see.
func withVariant(vars template.Vars, test config.Test) template.Vars {
	if len(test.Variant) == 0 {
		return vars
	}
	vars.Known = maps.Clone(vars.Known)
	for _, variable := range test.Variant {
		vars.Known[variable.Name] = variable.Value
	}
	vars.Late = slices.DeleteFunc(slices.Clone(vars.Late), func(name string) bool { return isOfVariant(test, name) })
	return vars
}

// variantEnv gives the variables that the test's command gets.
func variantEnv(env []corev1.EnvVar, test config.Test) []corev1.EnvVar {
	env = slices.DeleteFunc(slices.Clone(env), func(variable corev1.EnvVar) bool { return isOfVariant(test, variable.Name) })
	for _, variable := range test.Variant {
		env = append(env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
	}
	return env
}
