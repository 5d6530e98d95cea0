package helm

import (
	"context"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/tool"
)

// HookEvents lists when Helm runs the object, as in pre-install. There are none unless it is a hook.
func HookEvents(object manifest.Object) []string {
	events := strings.ToLower(object.GetAnnotations()["helm.sh/hook"])
	return strings.FieldsFunc(events, func(r rune) bool { return r == ',' || r == ' ' })
}

// IsHook reports whether the object is one of a chart's hooks.
func IsHook(object manifest.Object) bool { return len(HookEvents(object)) > 0 }

// checkHooksAhead renders the chart once more, to see its hooks before they run. That can fail where the real command
// does not, as it lacks the cluster's version and the flags of an upgrade. Then checkInstalledHooks has to do.
func (h Helm) checkHooksAhead(ctx context.Context, r Release, command string, flags []string) error {
	args := []string{"template", "--dry-run=server"}
	if command == "upgrade" {
		args = append(args, "--is-upgrade")
	}
	// These two make no difference to what is rendered.
	flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return flag == "--reset-values" || flag == "--install" })
	out, err := h.output(ctx, tool.Runner{Stdin: strings.NewReader(r.overrides)}, r, slices.Concat(args, flags, r.chartArgs)...)
	if err != nil {
		return nil //nolint:nilerr // the real command reports a chart that is broken
	}
	objects, _ := decode(out) // and one that is no YAML
	hooks := slices.DeleteFunc(objects, func(object manifest.Object) bool { return !IsHook(object) })
	return h.Editor.CheckHooks(r, command, hooks)
}

func (h Helm) checkInstalledHooks(ctx context.Context, r Release, command string) error {
	out, err := h.output(ctx, tool.Runner{}, r, "get", string(Hooks), r.Name)
	if err != nil {
		return err
	}
	hooks, err := decode(out)
	if err != nil {
		return err
	}
	return h.Editor.CheckHooks(r, command, hooks)
}
