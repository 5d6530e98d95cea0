package graph

import "github.com/verify/verify/pkg/result"

var stages = map[Kind]result.Stage{
	Build: result.BuildStage, Sync: result.BuildStage, Compile: result.BuildStage,
	Namespace: result.DeployStage, Deploy: result.DeployStage, Prune: result.DeployStage,
	Wait: result.WaitStage,
	Warm: result.SetupStage, Reset: result.SetupStage, Setup: result.SetupStage, Forward: result.SetupStage, Create: result.SetupStage,
	Application: result.CheckStage,
	Teardown:    result.TeardownStage,
	Delete:      result.DeleteStage,
	Undo:        result.CleanupStage,
}

// Stage is how a summary names the nodes of that kind. It is empty for tests.
func (k Kind) Stage() result.Stage { return stages[k] }
