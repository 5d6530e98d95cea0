package config

// SyncRules name the files that `verify dev` may copy into a container although a step of the build can read them.
type SyncRules struct {
	Manual []SyncRule `json:"manual"`
	// Infer has globs from the context. The Dockerfile says where their files go.
	Infer []string `json:"infer"`
	// Hooks are not run. An artifact that has any is rebuilt.
	Hooks Opaque `json:"hooks"`
}

// SyncRule says where some files go.
type SyncRule struct {
	// Src is a glob from the context.
	Src string `json:"src"`
	// Dest is a folder of the image. A file's path is added to it, less the prefix Strip.
	Dest  string `json:"dest"`
	Strip string `json:"strip"`
}

// SyncSettings is nil unless the artifact has that key. What does not fit is left out, which only means more rebuilds.
func (a Artifact) SyncSettings() *SyncRules { return settingsOf[SyncRules](a.Sync) }
