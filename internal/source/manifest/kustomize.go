package manifest

import (
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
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
	files := &limitedFiles{FileSystem: filesys.MakeFsOnDisk(), reads: reads, timesRead: map[string]int{}}
	resources, err := krusty.MakeKustomizer(options).Run(files, dir)
	if files.refusal != nil {
		return nil, files.refusal
	}
	if err != nil {
		return nil, fmt.Errorf("kustomize %s: %w", dir, err)
	}
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	return Parse(&textfile.File{Name: "the output of kustomize " + dir, Text: string(text)})
}

// maxReads is how often a kustomization may include one file. Overlays that each include the one below twice double it at every level.
const maxReads = 500

// limitedFiles holds all that a kustomization reads to the limits of one manifest, since kustomize has none.
type limitedFiles struct {
	filesys.FileSystem
	reads func(path string)

	budget    yamldoc.Budget
	timesRead map[string]int
	// refusal is kept here, since kustomize takes a file that it cannot read for a folder, and reports that instead.
	refusal error
}

func (f *limitedFiles) ReadFile(path string) ([]byte, error) {
	if f.refusal != nil {
		return nil, f.refusal
	}
	f.reads(path)
	data, err := textfile.ReadBytes(path)
	if err == nil {
		err = f.count(path, data)
	}
	if errors.Is(err, textfile.ErrLimit) {
		f.refusal = err
	}
	return data, err
}

func (f *limitedFiles) count(path string, data []byte) error {
	f.timesRead[path]++
	if f.timesRead[path] > maxReads {
		return fmt.Errorf("the kustomization includes %s more often than %w of %d times", path, textfile.ErrLimit, maxReads)
	}
	return f.budget.Spend(&textfile.File{Name: path, Text: string(data)})
}
