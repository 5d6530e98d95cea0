package diag

import "github.com/verify/verify/pkg/result"

// Stage is a part of a pipeline around its tests.
type Stage int

// The stages.
const (
	Build Stage = iota
	Deploy
	Step
)

// StageFailed explains a failure that no more specific rule does.
func StageFailed(stage Stage, message string) *result.Diagnosis {
	return apply(stageRules(), failedStage{stage, message})
}

type failedStage struct {
	stage   Stage
	message string
}

func stageRules() []rule[failedStage] {
	in := func(stage Stage) func(failedStage) *finding {
		return func(f failedStage) *finding { return found("%s", f.message).when(f.stage == stage) }
	}
	return []rule[failedStage]{
		{Rule{"build-failed", result.Hopeless, "An image could not be built, pushed or loaded.", ""}, in(Build)},
		{Rule{"deploy-failed", result.Hopeless, "The application could not be rendered or deployed.", "`verify render` prints the manifests as they are deployed."}, in(Deploy)},
		{Rule{"step-failed", result.Hopeless, "A step of setup or teardown failed.", ""}, in(Step)},
	}
}
