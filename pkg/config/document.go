package config

import (
	"encoding/json"
	"reflect"
)

// In the grammar's types, the tag doc describes a key. The tag use marks a key of
// Skaffold's as ignored or refused; every other key is honoured.

// document is the grammar of one YAML document.
type document struct {
	APIVersion string        `json:"apiVersion" doc:"verify/v1, or any version of Skaffold's schema."`
	Kind       string        `json:"kind" doc:"Config, if given."`
	Metadata   metadata      `json:"metadata" doc:"Names the config."`
	Requires   []requirement `json:"requires" doc:"Other configs, which come before this one."`
	Profiles   []profile     `json:"profiles" doc:"Variations of this config."`
	sections
}

// sections are the parts of a document that a profile can replace.
type sections struct {
	Stages
	Defaults         *Test             `json:"defaults" doc:"Keys that every test starts from, those of required configs too."`
	Verify           []Test            `json:"verify" doc:"The tests."`
	Application      *ApplicationRules `json:"application" doc:"Rules for the application's pods while the tests run. A broken one fails the test named application."`
	Setup            []Step            `json:"setup" doc:"Steps that run in order before the tests."`
	Teardown         []Step            `json:"teardown" doc:"Steps that run after the tests, whatever has happened. They have the same keys as those of setup."`
	CustomActions    []Action          `json:"customActions" doc:"Groups of containers for verify exec."`
	ResourceSelector *ResourceSelector `json:"resourceSelector" doc:"Which fields of the application's objects get the built images."`
}

type metadata struct {
	Name        string `json:"name" doc:"The name for -m and requires.configs."`
	Labels      Opaque `json:"labels" use:"ignored" doc:"For other tools."`
	Annotations Opaque `json:"annotations" use:"ignored" doc:"For other tools."`
}

type requirement struct {
	Configs        []string        `json:"configs" doc:"The names of the file's configs to take. The default is all."`
	Path           string          `json:"path" doc:"The config's file or folder, relative to this file. The default is this file."`
	Git            *gitSource      `json:"git" doc:"A git repository that holds the config."`
	ActiveProfiles []activeProfile `json:"activeProfiles" doc:"Profiles to activate in the required config."`
	Storage        Opaque          `json:"googleCloudStorage" use:"refused" doc:"Copy the config and require it by path."`
	CloudBuild     Opaque          `json:"googleCloudBuildRepoV2" use:"refused" doc:"Require the repository by git."`
}

type gitSource struct {
	Repo string `json:"repo" doc:"The repository's URL."`
	Path string `json:"path" doc:"The config's file or folder in it."`
	Ref  string `json:"ref" doc:"A branch, tag or commit. The default is the default branch."`
	Sync *bool  `json:"sync" doc:"Whether a cached copy is updated. The default is true."`
}

type activeProfile struct {
	Name        string   `json:"name" doc:"A profile of the required config."`
	ActivatedBy []string `json:"activatedBy" doc:"Profiles of this config, one of which must be active. The default is always."`
}

type profile struct {
	profileHead
	Patches []patchOperation `json:"patches" doc:"JSON patch operations on the config, applied after the profile's sections."`
	sections
}

type profileHead struct {
	Name        string       `json:"name" doc:"The name for -p."`
	Activation  []activation `json:"activation" doc:"Conditions, one of which activates the profile."`
	RequiresAll bool         `json:"requiresAllActivations" doc:"All the conditions must hold."`
}

type activation struct {
	Env         string `json:"env" doc:"NAME=PATTERN. A pattern is a regular expression, negated by a leading !. NAME= holds if the variable is empty."`
	KubeContext string `json:"kubeContext" doc:"A pattern for the kube context."`
	Command     string `json:"command" doc:"A pattern for the command, such as verify or exec."`
}

// Opaque is a value whose content is not read. It is nil if the key was not written.
type Opaque = *json.RawMessage

func isOpaque(t reflect.Type) bool { return t == reflect.TypeFor[json.RawMessage]() }
