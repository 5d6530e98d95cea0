package config

import "encoding/json"

// document is the grammar of one YAML document.
type document struct {
	APIVersion string          `json:"apiVersion" doc:"verify/v1, or a version of Skaffold's schema."`
	Kind       string          `json:"kind" doc:"Config, if given."`
	Metadata   json.RawMessage `json:"metadata"`
	Defaults   *Test           `json:"defaults" doc:"Keys that every test starts from."`
	Verify     []Test          `json:"verify" doc:"The tests."`
	Deploy     json.RawMessage `json:"deploy"`

	Requires         json.RawMessage `json:"requires"`
	Profiles         json.RawMessage `json:"profiles"`
	Build            json.RawMessage `json:"build"`
	Test             json.RawMessage `json:"test"`
	Manifests        json.RawMessage `json:"manifests"`
	PortForward      json.RawMessage `json:"portForward"`
	ResourceSelector json.RawMessage `json:"resourceSelector"`
	CustomActions    json.RawMessage `json:"customActions"`
}
