package helm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/tool"
)

// Editor sees what a chart has rendered before Helm applies it. An error stops the deployment.
type Editor interface {
	// Edit changes the objects in place.
	Edit(ctx context.Context, r Release, objects []manifest.Object) error
	// CheckHooks is shown the hooks under Helm 3, which lets nobody edit them. command is install or upgrade.
	CheckHooks(ctx context.Context, r Release, command string, hooks []manifest.Object) error
}

// postRenderer is one as Helm's flags name it: a program under Helm 3, and a plugin under Helm 4.
type postRenderer struct {
	name string
	args []string
}

// cutPostRenderer takes the flags for a post-renderer out of a list. Helm has room for only one, which has to be ours.
func cutPostRenderer(flags []string) (renderer postRenderer, rest []string) {
	for i := 0; i < len(flags); i++ {
		flag, value, hasValue := strings.Cut(flags[i], "=")
		isOfRenderer := flag == "--post-renderer" || flag == "--post-renderer-args"
		// Helm reports a flag that lacks its value.
		if !isOfRenderer || !hasValue && i == len(flags)-1 {
			rest = append(rest, flags[i])
			continue
		}
		if !hasValue {
			i++
			value = flags[i]
		}
		if flag == "--post-renderer-args" {
			renderer.args = append(renderer.args, value)
		} else if value != "" {
			renderer.name = value
		}
	}
	return renderer, rest
}

func (p postRenderer) flags() []string {
	var flags []string
	if p.name != "" {
		flags = append(flags, "--post-renderer="+p.name)
	}
	for _, arg := range p.args {
		flags = append(flags, "--post-renderer-args="+arg)
	}
	return flags
}

// run has Helm run the post-renderer on a chart that only repeats the manifests, since only Helm can run every kind of plugin.
func (p postRenderer) run(ctx context.Context, r Release, scratch, manifests string) (string, error) {
	chart := filepath.Join(scratch, "chart")
	files := map[string]string{
		"Chart.yaml":               "{apiVersion: v2, name: rendered, version: 1.0.0}",
		"templates/manifests.yaml": `{{range $name, $_ := .Files.Glob "parts/*"}}{{$.Files.Get $name}}{{end}}`,
	}
	// Helm limits the size of each file.
	const partSize = 1 << 20
	for start := 0; start < len(manifests); start += partSize {
		files[fmt.Sprintf("parts/%010d", start)] = manifests[start:min(start+partSize, len(manifests))]
	}
	if err := writeFiles(chart, files); err != nil {
		return "", err
	}
	bare := Release{Name: r.Name, Namespace: r.Namespace}
	out, err := Helm{}.output(ctx, tool.Runner{IsUsers: true}, bare, slices.Concat([]string{"template", r.Name, chart}, p.flags())...)
	if err != nil {
		return "", fmt.Errorf("the post-renderer %s failed: %w", p.name, err)
	}
	return out + "\n", nil
}

// postRender runs the user's post-renderer first, so that the Editor sees what will really be applied.
func (h Helm) postRender(ctx context.Context, r Release, own postRenderer, scratch, manifests string) (string, error) {
	manifests, err := r.setters.Apply(withAliasesMended(manifests))
	if err != nil {
		return "", fmt.Errorf("release %s: %w", r.Name, err)
	}
	if own.name != "" {
		if manifests, err = own.run(ctx, r, scratch, manifests); err != nil {
			return "", err
		}
	}
	objects, err := decode(manifests)
	if err != nil {
		return "", fmt.Errorf("cannot read what the chart of release %s has rendered: %w", r.Name, err)
	}
	if objects, err = r.filtered(ctx, objects); err != nil {
		return "", err
	}
	if err := h.Editor.Edit(ctx, r, objects); err != nil {
		return "", err
	}
	// Helm refuses empty output, and a chart may have nothing but hooks.
	var edited strings.Builder
	edited.WriteString("# edited by verify\n")
	err = manifest.Write(&edited, objects)
	return edited.String(), err
}

// programVariable holds the path of this program. Helm would split one in plugin.yaml at its spaces.
const programVariable = "VERIFY_HELM_PROGRAM"

const (
	pluginName = "verify-images"
	pluginText = `apiVersion: v1
type: postrenderer/v1
name: ` + pluginName + `
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${` + programVariable + `}
`
)

// selfAsPostRenderer returns the value of --post-renderer that names this program, and the environment that it needs.
// Helm 3 takes a program. Helm 4 takes only a plugin, so one is made in scratch.
func selfAsPostRenderer(ctx context.Context, scratch string, isHelm3 bool) (name string, env []string, err error) {
	self, err := os.Executable()
	if err != nil || isHelm3 {
		return self, nil, err
	}
	plugins := filepath.Join(scratch, "plugins")
	if err := writeFiles(plugins, map[string]string{pluginName + "/plugin.yaml": pluginText}); err != nil {
		return "", nil, err
	}
	usersPlugins, err := tool.Runner{}.Output(ctx, "helm", "env", "HELM_PLUGINS")
	env = []string{programVariable + "=" + self, "HELM_PLUGINS=" + plugins + string(os.PathListSeparator) + usersPlugins}
	return pluginName, env, err
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
