package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/tool"
)

// EditsVariable makes this program Helm's post-renderer when it is set. It holds the edits as JSON.
const EditsVariable = "VERIFY_HELM_POST_RENDER"

type edits struct {
	Images map[string]string
	Stamp  bool
}

// PostRender copies manifests with those edits made.
func PostRender(editsJSON string, in io.Reader, out io.Writer) error {
	var wanted edits
	if err := json.Unmarshal([]byte(editsJSON), &wanted); err != nil {
		return err
	}
	file, err := textfile.ReadFrom("the chart's output", in)
	if err != nil {
		return err
	}
	objects, err := manifest.Parse(file)
	if err != nil {
		return err
	}
	if manifest.Substitute(objects, wanted.Images); wanted.Stamp {
		manifest.Stamp(objects, objects, false)
	}
	return manifest.Write(out, objects)
}

// postRenderer returns the value of --post-renderer and the environment that it needs.
// Helm 3 takes a program. Helm 4 takes only a plugin, so one is made in scratch.
func postRenderer(ctx context.Context, scratch string, wanted edits) (renderer string, env []string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	encoded, _ := json.Marshal(wanted) // plain data
	env = []string{EditsVariable + "=" + string(encoded)}
	version, err := tool.Runner{}.Output(ctx, "helm", "version", "--template", "{{.Version}}")
	if err != nil || strings.HasPrefix(version, "v3") {
		return self, env, err
	}
	const name = "verify-images"
	plugin := fmt.Sprintf("apiVersion: v1\ntype: postrenderer/v1\nname: %s\nversion: 1.0.0\nruntime: subprocess\nruntimeConfig:\n  platformCommand:\n    - command: %q\n", name, self)
	if err := os.Mkdir(filepath.Join(scratch, name), 0o700); err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(scratch, name, "plugin.yaml"), []byte(plugin), 0o600); err != nil {
		return "", nil, err
	}
	own, err := tool.Runner{}.Output(ctx, "helm", "env", "HELM_PLUGINS")
	return name, append(env, "HELM_PLUGINS="+scratch+string(os.PathListSeparator)+own), err
}
