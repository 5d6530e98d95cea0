package helm

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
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
	return h.Editor.CheckHooks(ctx, r, command, hooks)
}

func (h Helm) checkInstalledHooks(ctx context.Context, r Release, command string) error {
	hooks, err := h.hooksOf(ctx, r, latestRevision)
	if err != nil {
		return err
	}
	return h.Editor.CheckHooks(ctx, r, command, hooks)
}

// latestRevision stands for that one in Helm's --revision.
const latestRevision = 0

func (h Helm) hooksOf(ctx context.Context, r Release, revision int) ([]manifest.Object, error) {
	out, err := h.output(ctx, tool.Runner{}, r, "get", string(Hooks), r.Name, fmt.Sprint("--revision=", revision))
	if err != nil {
		return nil, err
	}
	return decode(out)
}

// OutdatedInstallHooks names the hooks that no upgrade runs, and that have not run as the latest revision has them.
func (h Helm) OutdatedInstallHooks(ctx context.Context, r Release) ([]string, error) {
	history, err := h.History(ctx, r)
	if err != nil || len(history) == 0 {
		return nil, err
	}
	wanted, err := h.hooksOf(ctx, r, latestRevision)
	if err != nil {
		return nil, err
	}
	install := history[history.lastInstall()]
	if install.isFailedInstall() {
		return differingInstallHooks(nil, wanted), nil
	}
	installed, err := h.hooksOf(ctx, r, install.Number)
	if err != nil {
		return nil, err
	}
	return differingInstallHooks(installed, wanted), nil
}

// differingInstallHooks names the install-only hooks that were added, changed or removed.
func differingInstallHooks(installed, wanted []manifest.Object) []string {
	all := slices.Concat(installed, wanted)
	for _, hook := range all {
		if manifest.IsSecret(hook) {
			manifest.EncodeStringData(hook)
		}
	}
	var names []string
	for _, hook := range all {
		isSame := func(other manifest.Object) bool { return reflect.DeepEqual(hook.Object, other.Object) }
		isUnchanged := slices.ContainsFunc(installed, isSame) && slices.ContainsFunc(wanted, isSame)
		if runsOnlyOnInstall(hook) && !isUnchanged {
			names = append(names, strings.ToLower(hook.GetKind())+"/"+cmp.Or(hook.GetName(), hook.GetGenerateName()))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func runsOnlyOnInstall(hook manifest.Object) bool {
	events := HookEvents(hook)
	runsOn := func(command string) bool {
		return slices.Contains(events, "pre-"+command) || slices.Contains(events, "post-"+command)
	}
	return runsOn("install") && !runsOn("upgrade")
}
