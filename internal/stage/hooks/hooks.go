// Package hooks runs the commands that a config wants around a module's builds, rendering and deployment.
package hooks

import (
	"context"

	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Runner runs one module's hooks.
type Runner struct {
	Module config.Module
	// Env is added to the caller's environment.
	Env  []string
	Sink result.Sink
}

// Run runs the hooks in order.
func (r Runner) Run(ctx context.Context, hooks []config.HostHook) error {
	resolve := func(dir string) string { return r.Module.Resolve("", dir) }
	return tool.Runner{Env: r.Env, Sink: r.Sink}.Hooks(ctx, hooks, resolve)
}

// OnHost picks the hooks that run on this machine.
func OnHost(hooks []config.Hook) []config.HostHook {
	var own []config.HostHook
	for _, hook := range hooks {
		if hook.Host != nil {
			own = append(own, *hook.Host)
		}
	}
	return own
}

// Inputs are the scripts that the hooks name.
func Inputs(module config.Module, lists ...[]config.HostHook) []watch.Input {
	var inputs []watch.Input
	for _, hooks := range lists {
		for _, hook := range hooks {
			inputs = append(inputs, watch.Scripts(module.Resolve("", hook.Dir), hook.Command...)...)
		}
	}
	return inputs
}
