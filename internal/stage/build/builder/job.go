package builder

import (
	"maps"
	"path"
	"slices"
	"strings"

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
	// BuiltOn maps the other artifacts that it may build on to their references.
	BuiltOn map[string]string
	// Siblings are all the other artifacts of the config.
	Siblings []Sibling
	// Cluster is nil unless the config is written for builds in the cluster.
	Cluster *config.ClusterBuild
	// KubeContext and Namespace are those of the run.
	KubeContext, Namespace string
	Mode                   Mode
	SkipTests              bool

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

// Mode is what Skaffold calls the command that builds.
type Mode string

// The modes.
const (
	ModeBuild Mode = "build"
	ModeRun   Mode = "run"
	// ModeDev is the only one in which inputs are watched.
	ModeDev Mode = "dev"
)

// IsForTag reports whether the sources are read to work out the tag.
// A builder whose builds are never skipped has no other reason to sum them.
func (j Job) IsForTag() bool { return j.Name.Tag == "" }

// ForOnePlatform is for a builder that cannot make an index. Of several platforms it keeps the most common, and warns with that reason.
func (j Job) ForOnePlatform(reason string) Job {
	if len(j.Platforms) > 1 {
		kept := j.Platforms[max(0, slices.Index(j.Platforms, "linux/amd64"))]
		j.Sink.Warnf("%s, so the image is only for %s; choose another with --platform", reason, kept)
		j.Platforms = []string{kept}
	}
	return j
}

// Vars are what the artifact's templates can read.
func (j Job) Vars() map[string]string {
	// Skaffold leaves IMAGE to the caller's environment, so one from there wins.
	vars := map[string]string{"IMAGE": j.Name.Tagged()}
	maps.Copy(vars, j.RunVars)
	maps.Copy(vars, j.Required)
	vars["IMAGE_REPO"] = j.ImageRepo()
	vars["IMAGE_NAME"] = path.Base(j.Name.Repository)
	vars["IMAGE_TAG"] = j.Name.Tag
	return vars
}

// ImageRepo is the repository less its last part, as in Skaffold's IMAGE_REPO. It is empty if there is only one part.
func (j Job) ImageRepo() string {
	parent, _ := path.Split(j.Name.Repository)
	return strings.TrimSuffix(parent, "/")
}

// Expander begins a pass over the builder's templates, which must come in the same order in every pass.
// A later pass evaluates only those that read the tag, and only if that has changed.
func (j Job) Expander() template.Expander { return j.Templates.Running(j.Vars(), j.Commands) }
