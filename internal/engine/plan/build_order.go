package plan

import (
	"slices"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/pkg/config"
)

// buildConcurrency is how many of a module's artifacts are built at once.
func buildConcurrency(module config.Module, artifacts []build.Artifact) int {
	limit, isWritten := module.BuildConcurrency()
	switch {
	case limit > 0:
		return limit
	case !isWritten && module.IsSkaffolds() && slices.ContainsFunc(artifacts, build.Artifact.MayRelyOnOrder):
		// That is Skaffold's default, and a config may count on it.
		return 1
	}
	return 0
}

// buildsBefore lists the builds that have to end before the artifact's begins, though it is not made from them.
// order has the artifacts that are built.
func buildsBefore(artifact build.Artifact, order []build.Artifact, isSerial bool) []graph.ID {
	var before []graph.ID
	for _, other := range order {
		if other.Image == artifact.Image {
			break
		}
		if isSerial || artifact.SharesOutputsWith(other) {
			before = append(before, buildID(other.Image))
		}
	}
	return before
}

// buildOrder is the config's order, except that each artifact comes after its bases.
func (p *planner) buildOrder() []build.Artifact {
	isLeftOut := func(artifact build.Artifact) bool { return !p.isBuilt(artifact.Image) }
	return slices.DeleteFunc(build.InOrder(p.plan.values.artifacts), isLeftOut)
}
