package result

// Stage is the part of a pipeline that a task other than a test belongs to.
type Stage string

// The stages.
const (
	BuildStage    Stage = "build"
	DeployStage   Stage = "deploy"
	WaitStage     Stage = "wait"
	SetupStage    Stage = "setup"
	CheckStage    Stage = "application check"
	TeardownStage Stage = "teardown"
	CleanupStage  Stage = "clean-up"
	DeleteStage   Stage = "delete"
	ConfigStage   Stage = "config"
	ReportStage   Stage = "report"
)

// Effects count what a Goal has done.
type Effects struct {
	ImagesBuilt     int `json:"imagesBuilt,omitempty"`
	ImagesUpToDate  int `json:"imagesUpToDate,omitempty"`
	ObjectsDeployed int `json:"objectsDeployed,omitempty"`
	ObjectsDeleted  int `json:"objectsDeleted,omitempty"`
	ReleasesDeleted int `json:"releasesDeleted,omitempty"`
	// Spared counts the objects and releases that were not the project's to delete.
	Spared int `json:"spared,omitempty"`
}

// Add counts the other effects too.
func (e *Effects) Add(other Effects) {
	e.ImagesBuilt += other.ImagesBuilt
	e.ImagesUpToDate += other.ImagesUpToDate
	e.ObjectsDeployed += other.ObjectsDeployed
	e.ObjectsDeleted += other.ObjectsDeleted
	e.ReleasesDeleted += other.ReleasesDeleted
	e.Spared += other.Spared
}
