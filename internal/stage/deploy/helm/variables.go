package helm

import (
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
)

// referenceVariable begins the names of the variables that hold an image's whole reference.
const referenceVariable = "IMAGE_FULLY_QUALIFIED"

// digestVariables are Skaffold's older names for a reference. Only releases get them, as elsewhere a DIGEST may well be the user's.
// Whatever their names say, DIGEST is the whole reference, and the other two are what lies before and after its first colon.
func digestVariables(name, reference string) map[string]string {
	suffix, isReference := strings.CutPrefix(name, referenceVariable)
	if !isReference {
		return nil
	}
	before, after, hasColon := strings.Cut(reference, ":")
	if !hasColon {
		before, after = "", reference
	}
	return map[string]string{"DIGEST" + suffix: reference, "DIGEST_ALGO" + suffix: before, "DIGEST_HEX" + suffix: after}
}

// Variables adds those that only a release's templates see.
func Variables(vars map[string]string) map[string]string {
	all := maps.Clone(vars)
	for name, value := range vars {
		maps.Copy(all, digestVariables(name, value))
	}
	return all
}

// PlanningVariables is Variables for the time before the builds.
func PlanningVariables(vars template.Vars) template.Vars {
	late := slices.Clone(vars.Late)
	for _, name := range vars.Late {
		late = slices.AppendSeq(late, maps.Keys(digestVariables(name, "")))
	}
	vars.Known, vars.Late = Variables(vars.Known), late
	return vars
}
