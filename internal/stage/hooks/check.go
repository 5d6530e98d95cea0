package hooks

import (
	"fmt"
	"path"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
)

// RenderKey is where the hooks around rendering are written. The others are around a deployment.
const RenderKey = "manifests.hooks"

// Check finds the mistakes in a pair of hook lists that is written under key.
func Check(module config.Module, key string, lists config.Hooks) error {
	var problems textfile.Problems
	for i, hook := range lists.Before {
		problems.Add(checkHook(module, fmt.Sprint(key, ".before.", i), hook, key == RenderKey, false))
	}
	for i, hook := range lists.After {
		problems.Add(checkHook(module, fmt.Sprint(key, ".after.", i), hook, key == RenderKey, true))
	}
	return problems.Err()
}

func checkHook(module config.Module, key string, hook config.Hook, isOfRendering, isAfter bool) error {
	inContainers := hook.ContainerSettings()
	switch {
	case hook.Host != nil && inContainers != nil:
		return module.Errorf(key, "a hook has either host or container; write two hooks")
	case hook.Host != nil && hook.Host.WithChange && (!isOfRendering || !isAfter):
		return module.Errorf(key+".host.withChange", "only a hook under %s.after is given manifests to change", RenderKey)
	case inContainers == nil:
		return nil
	case isOfRendering:
		return module.Errorf(key+".container", "rendering has no containers; move the hook to deploy.kubectl.hooks or deploy.helm.hooks")
	case len(inContainers.Command) == 0:
		return module.Errorf(key+".container", "a container hook needs a command")
	}
	var problems textfile.Problems
	problems.Add(checkGlob(module, key+".container.podName", inContainers.PodName))
	problems.Add(checkGlob(module, key+".container.containerName", inContainers.ContainerName))
	return problems.Err()
}

func checkGlob(module config.Module, key, glob string) error {
	if _, err := path.Match(glob, ""); err != nil {
		return module.Errorf(key, "%q is not a valid glob", glob)
	}
	return nil
}
