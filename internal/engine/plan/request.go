package plan

import (
	"context"
)

// Request is what a command wants done. Its zero value is nothing.
type Request struct {
	Builds      Builds
	Application Application
	// Steps asks for the setup and the teardown.
	Steps bool
	// Tests may be nil.
	Tests Tests
	// AllowsNoTests accepts a config that has no tests, as long as nothing selects any.
	AllowsNoTests bool
	// WarnsOfUnusedImages asks for a warning of each built or supplied image that no part of the config uses.
	WarnsOfUnusedImages bool
}

// Builds says which artifacts to build, of those that are not supplied.
type Builds int

// The choices.
const (
	// BuildUsed builds those that the plan runs.
	BuildUsed Builds = iota + 1
	// BuildPossible adds every other that this machine can build.
	BuildPossible
	// BuildAll makes the builds the run's goal.
	BuildAll
	// CheckBuilds only checks those that have no refused key, and needs no builder's tool.
	CheckBuilds
)

// Application says what to do with the application.
type Application int

// The choices.
const (
	// DeployForRun deploys it, and removes it afterwards.
	DeployForRun Application = iota + 1
	// DeployToStay deploys it, and removes it only if that fails.
	DeployToStay
	// Undeploy removes what DeployToStay left.
	Undeploy
	// CheckApplication only checks the modules that deploy in a way that we can.
	CheckApplication
	// RenderApplication reads it as DeployToStay does, to be printed.
	RenderApplication
)

// Tests is where a plan's tests come from: Selected, Action, Shell, Everything, ImageJob or ManifestJobs.
type Tests interface {
	addTo(context.Context, *planner)
}

// Selected are the tests that the Names, if any, and the settings select, and those that they need.
type Selected struct{ Names []string }

// Action is one of the custom actions.
type Action struct{ Name string }

// Everything is all tests and actions, which may be none. They are to be looked at rather than run.
type Everything struct{}
