package engine

import (
	"context"
	"path/filepath"

	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

func (p *Plan) hooks(ctx context.Context, m config.Module, hooks []config.Hook, sink result.Sink) error {
	return p.hostHooks(ctx, m, onHost(hooks), sink)
}

func onHost(hooks []config.Hook) (own []config.HostHook) {
	for _, hook := range hooks {
		if hook.Host != nil {
			own = append(own, *hook.Host)
		}
	}
	return own
}

func (p *Plan) hostHooks(ctx context.Context, m config.Module, hooks []config.HostHook, sink result.Sink) error {
	return tool.Runner{Env: p.hookEnv(), Sink: sink}.Hooks(ctx, hooks, func(dir string) string { return m.Resolve("", dir) })
}

// hookEnv has the variables that Skaffold gives its hooks.
func (p *Plan) hookEnv() []string {
	workDir, _ := filepath.Abs(".") // empty if it has been removed
	return []string{
		"SKAFFOLD_RUN_ID=" + p.settings.RunID, "SKAFFOLD_WORK_DIR=" + workDir, "SKAFFOLD_DEFAULT_REPO=" + p.registry.DefaultRepo,
		"SKAFFOLD_KUBE_CONTEXT=" + p.contextName(), "SKAFFOLD_NAMESPACES=" + p.namespace, namespaceVariable + "=" + p.namespace,
	}
}
