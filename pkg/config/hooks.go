package config

// ContainerHook is a command in the application's containers.
type ContainerHook struct {
	Command       []string `json:"command" doc:"The program and its arguments."`
	PodName       string   `json:"podName" doc:"A glob for the names of the application's pods. The default is all."`
	ContainerName string   `json:"containerName" doc:"A glob for the names of their containers. The default is all."`
}

// ContainerSettings is nil unless the hook runs in containers.
func (h Hook) ContainerSettings() *ContainerHook { return settingsOf[ContainerHook](h.Container) }
