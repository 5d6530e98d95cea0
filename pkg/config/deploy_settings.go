package config

import (
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/kubectlflags"
)

// KubectlFlags are those that Skaffold would pass to kubectl.
type KubectlFlags struct {
	Global            []string `json:"global" doc:"For both commands."`
	Apply             []string `json:"apply" doc:"For kubectl apply. --namespace, --context, --selector, --force and --validate are followed."`
	Delete            []string `json:"delete" doc:"For kubectl delete. One that would change what is deleted is refused."`
	DisableValidation bool     `json:"disableValidation" doc:"Drop the fields that the cluster does not know, with a warning."`
}

// FlagSettings is the content of Flags. It is empty if there is none, also for a nil Kubectl.
func (k *Kubectl) FlagSettings() KubectlFlags {
	if k == nil || k.Flags == nil {
		return KubectlFlags{}
	}
	return *settingsOf[KubectlFlags](k.Flags)
}

// ForApply lists all the flags that kubectl apply would get.
func (f KubectlFlags) ForApply() []string {
	if f.DisableValidation {
		return slices.Concat(f.Global, f.Apply, []string{"--validate=false"})
	}
	return slices.Concat(f.Global, f.Apply)
}

// applyFlags leaves it to the commands that deploy to report a flag that is wrong.
func (k *Kubectl) applyFlags() kubectlflags.Flags {
	flags, _ := kubectlflags.ForApply(k.FlagSettings().ForApply())
	return flags
}

// Packaging says how a chart is packaged before it is installed.
type Packaging struct {
	Version    string `json:"version" doc:"The version to give the chart. A template."`
	AppVersion string `json:"appVersion" doc:"The appVersion to give it. A template."`
}

// PackagedSettings is the content of Packaged, or nil.
func (r Release) PackagedSettings() *Packaging { return settingsOf[Packaging](r.Packaged) }

// RecreatesPods is the content of RecreatePods.
func (r Release) RecreatesPods() bool {
	return r.RecreatePods != nil && *settingsOf[bool](r.RecreatePods)
}

// helmFlag is the last value that the flags of an install give under one of those names, or empty.
func (e ReleaseEntry) helmFlag(names ...string) string {
	words := slices.Concat(e.Helm.Flags.Global, e.Helm.Flags.Install)
	if strings.HasPrefix(e.Key, "manifests.") {
		words = slices.Concat(words, e.Helm.Flags.Template)
	}
	found := ""
	for i, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue && i+1 < len(words) {
			value = words[i+1]
		}
		if slices.Contains(names, name) {
			found = value
		}
	}
	return found
}
