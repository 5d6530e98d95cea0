package builder

import (
	"maps"
	"path"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Job is one build of one artifact.
type Job struct {
	Artifact config.Artifact
	// Dir is the absolute path of the artifact's context.
	Dir string
	// Resolve finds a file that the artifact names from the config, rather than from its context.
	Resolve func(path string) string
	Local   config.LocalBuild
	// Required maps the aliases of the artifacts that it requires to their references.
	Required map[string]string

	// Name has no tag while the tag is being worked out from the sources.
	Name store.Name
	Push bool
	// Platforms is empty if the builder may choose. It has more than one only if the job pushes.
	Platforms []string
	Registry  store.Registry
	Archives  store.Archives

	// RunVars are the variables of the run.
	RunVars map[string]string
	// Templates remembers the values of the templates that have been expanded.
	Templates *template.Set
	// Commands runs the templates' commands.
	Commands template.Commands
	// Env is for the user's own commands.
	Env  []string
	Sink result.Sink
}

// Vars are what the artifact's templates can read.
func (j Job) Vars() map[string]string {
	vars := map[string]string{}
	maps.Copy(vars, j.RunVars)
	maps.Copy(vars, j.Required)
	vars["IMAGE_REPO"] = path.Dir(j.Name.Repository)
	vars["IMAGE_NAME"] = path.Base(j.Name.Repository)
	vars["IMAGE_TAG"] = j.Name.Tag
	return vars
}

// Expander begins a pass over the builder's templates, which must come in the same order in every pass.
// A later pass evaluates only those that read the tag, and only if that has changed.
func (j Job) Expander() template.Expander { return j.Templates.Running(j.Vars(), j.Commands) }
