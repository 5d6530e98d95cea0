package engine

import (
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/source/projectid"
)

// identityOf is what the plan's run marks objects with.
func identityOf(p *plan.Plan) owner.Identity {
	folder := "."
	if slices.Contains(p.Config.Files, p.Config.File) {
		folder = projectid.FolderOf(p.Config.File)
	}
	identity := owner.Identity{
		RunID: p.Target.RunID, Lifetime: marks.ForRun, Project: projectid.Of(folder),
		Namespace: p.Target.Namespace, IsEphemeral: p.Target.IsEphemeral,
	}
	if p.Request.Application == plan.DeployToStay {
		identity.Lifetime = marks.UntilDeleted
	}
	return identity
}
