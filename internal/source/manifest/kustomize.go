package manifest

import (
	"errors"
	"fmt"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Kustomize builds a kustomization in this process. args are flags of `kustomize build`, and reads is told of each file.
func Kustomize(dir string, args []string, setters Setters, reads func(path string)) ([]Object, error) {
	options, err := kustomizeOptions(args)
	if err != nil {
		return nil, err
	}
	files := &limitedFiles{FileSystem: filesys.MakeFsOnDisk(), reads: reads, setters: setters, timesRead: map[string]int{}}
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
	// setters are applied as the files are read, since kustomize drops their comments.
	setters Setters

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
	extension := filepath.Ext(path)
	if err != nil || extension != ".yaml" && extension != ".yml" {
		return data, err
	}
	text, err := f.setters.Apply(string(data))
	if err != nil {
		f.refusal = fmt.Errorf("%s: %w", path, err)
	}
	return []byte(text), err
}

func (f *limitedFiles) count(path string, data []byte) error {
	f.timesRead[path]++
	if f.timesRead[path] > maxReads {
		return fmt.Errorf("the kustomization includes %s more often than %w of %d times", path, textfile.ErrLimit, maxReads)
	}
	return f.budget.Spend(&textfile.File{Name: path, Text: string(data)})
}
