// Package helm installs releases through the helm command, version 3.13 or later.
package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/scratch"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/result"
)

// Helm runs the command.
type Helm struct {
	// Cluster may be nil for Template.
	Cluster *kube.Connection
	// Editor is needed by Install and Upgrade.
	Editor Editor
	// Timeout, if set, is how long those two wait for a hook or a rollout.
	Timeout time.Duration
}

// command is a helm command line without the flags that choose the cluster.
func command(r Release, args ...string) []string {
	if r.usesSecrets && slices.Contains([]string{"install", "upgrade", "template"}, args[0]) {
		args = slices.Concat([]string{"secrets"}, args)
	}
	line := slices.Concat([]string{"helm"}, args, r.flags.Global)
	if r.Namespace != "" {
		line = append(line, "--namespace", r.Namespace)
	}
	return line
}

func (h Helm) output(ctx context.Context, run tool.Runner, r Release, args ...string) (string, error) {
	line := command(r, args...)
	if h.Cluster != nil {
		access, err := h.Cluster.HelmAccess()
		if err != nil {
			return "", err
		}
		defer access.Close()
		line = append(line, access.Flags...)
		run.Env = slices.Concat(run.Env, access.Env)
	}
	out, err := run.Output(ctx, line...)
	if failure, ok := errors.AsType[*fault.Error](err); ok && len(failure.LastLines) > 0 {
		failure.Err = fmt.Errorf("release %s: %w: %s", r.Name, failure.Err, strings.Join(failure.LastLines, " "))
	}
	return out, err
}

// Exists reports whether the release does, in any state, with that label if one is given.
func (h Helm) Exists(ctx context.Context, r Release, label string) (bool, error) {
	out, err := h.output(ctx, tool.Runner{}, r,
		"list", "--short", "--deployed", "--failed", "--pending", "--uninstalling", "--uninstalled", "--selector", label)
	return slices.Contains(strings.Fields(out), r.Name), err
}

// Install fails if the release exists, so that two runs cannot both take it for theirs. labels are as for --labels.
func (h Helm) Install(ctx context.Context, r Release, labels string) error {
	return h.deploy(ctx, r, slices.Concat([]string{"install"}, r.flags.Install, []string{"--labels", labels}))
}

// Replace installs a release of which only the history is left.
func (h Helm) Replace(ctx context.Context, r Release, labels string) error {
	return h.deploy(ctx, r, slices.Concat([]string{"install"}, r.flags.Install, []string{"--labels", labels, "--replace"}))
}

// Upgrade upgrades a release that exists. Given no values, Helm would keep the earlier ones, which the config no longer has.
func (h Helm) Upgrade(ctx context.Context, r Release) error {
	args := slices.Concat([]string{"upgrade"}, r.flags.Upgrade)
	if !slices.ContainsFunc(slices.Concat(args, r.flags.Global), asksToReuseValues) {
		args = append(args, "--reset-values")
	}
	return h.deploy(ctx, r, args)
}

func asksToReuseValues(flag string) bool {
	name, value, hasValue := strings.Cut(flag, "=")
	isOn, _ := strconv.ParseBool(value) // Helm reports any other value
	return (name == "--reuse-values" || name == "--reset-then-reuse-values") && (isOn || !hasValue)
}

// deploy is given install or upgrade, and then that command's flags.
func (h Helm) deploy(ctx context.Context, r Release, args []string) error {
	err := h.deployOnce(ctx, r, args)
	if errors.Is(err, errHasRepeats) {
		return h.deployOnce(ctx, r, onClientSide(args))
	}
	return err
}

func (h Helm) deployOnce(ctx context.Context, r Release, args []string) error {
	command := args[0]
	own, flags := cutPostRenderer(args[1:])
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	r, err = h.prepare(ctx, r, folder.Path)
	if err != nil {
		return err
	}
	version, err := tool.Runner{}.Output(ctx, "helm", "version", "--template", "{{.Version}}")
	if err != nil {
		return err
	}
	isHelm3 := strings.HasPrefix(version, "v3")
	if isHelm3 {
		if err := h.checkHooksAhead(ctx, r, command, flags); err != nil {
			return err
		}
	}

	self, env, err := selfAsPostRenderer(ctx, folder.Path, isHelm3)
	if err != nil {
		return err
	}
	flags = append(flags, "--post-renderer", self)
	if r.wait {
		flags = append(flags, "--wait")
	}
	if h.Timeout > 0 {
		flags = append(flags, "--timeout", h.Timeout.String())
	}
	editing := h
	if !isHelm3 && !choosesSide(slices.Concat(args, r.flags.Global)) {
		editing.Editor = serverSideEditor{h.Editor}
	}
	edit := func(ctx context.Context, manifests string) (string, error) {
		return editing.postRender(ctx, r, own, folder.Path, manifests)
	}
	err = withRelay(ctx, edit, func(variable string) error {
		run := tool.Runner{Stdin: strings.NewReader(r.overrides), Env: append(env, variable)}
		_, err := h.output(ctx, run, r, slices.Concat([]string{command}, flags, r.chartArgs)...)
		return err
	})
	if err != nil || !isHelm3 {
		return err
	}
	return h.checkInstalledHooks(ctx, r, command)
}

// Part is a part of a release, named as helm get names it.
type Part string

// The parts.
const (
	Manifest Part = "manifest"
	Hooks    Part = "hooks"
)

// Objects lists those of a part of a release that exists.
func (h Helm) Objects(ctx context.Context, r Release, part Part) ([]manifest.Object, error) {
	out, err := h.output(ctx, tool.Runner{}, r, "get", string(part), r.Name)
	if err != nil {
		return nil, err
	}
	objects, err := manifest.Parse(&textfile.File{Name: "release " + r.Name, Text: out})
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), r.Namespace))
	}
	return objects, err
}

// Template renders the release without a cluster, and without the Editor.
func (h Helm) Template(ctx context.Context, r Release) ([]manifest.Object, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	r, err = h.prepare(ctx, r, folder.Path)
	if err != nil {
		return nil, err
	}
	out, err := h.output(ctx, tool.Runner{Stdin: strings.NewReader(r.overrides)}, r,
		slices.Concat([]string{"template", fmt.Sprint("--skip-tests=", r.skipTests)}, r.flags.Template, r.chartArgs)...)
	if err != nil {
		return nil, err
	}
	out, err = r.setters.Apply(withoutPullNotice(out))
	if err != nil {
		return nil, fmt.Errorf("release %s: %w", r.Name, err)
	}
	objects, err := manifest.ParseApplication(&textfile.File{Name: "release " + r.Name, Text: out})
	if err != nil {
		return nil, err
	}
	return r.filtered(ctx, objects)
}

// Uninstall does not wait for the release's pods.
func (h Helm) Uninstall(ctx context.Context, r Release) error {
	_, err := h.output(ctx, tool.Runner{}, r, "uninstall", r.Name)
	return err
}

// UninstallKeepingHistory is Uninstall, but leaves the records of the release's revisions.
func (h Helm) UninstallKeepingHistory(ctx context.Context, r Release) error {
	_, err := h.output(ctx, tool.Runner{}, r, "uninstall", r.Name, "--keep-history")
	return err
}

// Describe is the release as a user is told of it.
func (h Helm) Describe(r Release) result.Resource {
	remove := command(r, "uninstall", r.Name)
	if h.Cluster != nil {
		remove = append(remove, h.Cluster.HelmFlags()...)
	}
	return result.Resource{Kind: owner.ReleaseKind, Namespace: r.Namespace, Name: r.Name, Remove: shell.Join(remove...)}
}
