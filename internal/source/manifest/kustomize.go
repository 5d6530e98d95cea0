package manifest

import (
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/verify/verify/internal/source/textfile"
)

// Kustomize builds a kustomization in this process. args are flags of `kustomize build`, and reads is told of each file.
func Kustomize(dir string, args []string, reads func(path string)) ([]Object, error) {
	options := krusty.MakeDefaultOptions()
	words := strings.FieldsFunc(strings.Join(args, " "), func(r rune) bool { return r == ' ' || r == '=' })
	for _, word := range words {
		switch strings.ReplaceAll(word, "_", "-") {
		case "--load-restrictor", "LoadRestrictionsRootOnly":
		case "LoadRestrictionsNone", "none":
			options.LoadRestrictions = types.LoadRestrictionsNone
		case "--enable-helm":
			options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: true, Command: "helm"}
		default:
			return nil, fmt.Errorf("kustomize's %s is not supported", word)
		}
	}
	resources, err := krusty.MakeKustomizer(options).Run(tellingFiles{filesys.MakeFsOnDisk(), reads}, dir)
	if err != nil {
		return nil, fmt.Errorf("kustomize %s: %w", dir, err)
	}
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	return Parse(&textfile.File{Name: "the output of kustomize " + dir, Text: string(text)})
}

type tellingFiles struct {
	filesys.FileSystem
	reads func(path string)
}

func (f tellingFiles) ReadFile(path string) ([]byte, error) {
	f.reads(path)
	return f.FileSystem.ReadFile(path)
}
