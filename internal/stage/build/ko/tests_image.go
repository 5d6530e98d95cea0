package ko

import (
	"archive/tar"
	"context"
	_ "embed" // for the runner's source
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// runnerSource is compiled with the tests, so that the image needs no shell, and suits any platform.
//
//go:embed testrunner/main.go
var runnerSource string

const testsDirInImage = "verify-tests"

// testedPackage is an entry of the list that the runner reads.
type testedPackage struct {
	ImportPath, Dir, Binary string
	Tests                   []string
}

// layerFile is a file of this machine, and its name in the image.
type layerFile struct{ name, source string }

func (t *testsBuilder) Build(ctx context.Context) (string, error) {
	return t.buildEach(ctx, t.buildFor)
}

// buildFor works in the folder scratch. The image reads files there until it is stored.
func (t *testsBuilder) buildFor(ctx context.Context, platform, scratch string) (v1.Image, error) {
	compiler, err := t.compilerFor(platform)
	if err != nil {
		return nil, err
	}
	tested, _, err := t.listTests(ctx, compiler)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(scratch, 0o750); err != nil {
		return nil, err
	}
	files, err := compileTests(ctx, compiler, tested, scratch)
	if err != nil {
		return nil, err
	}
	runner, err := compileRunner(ctx, compiler, scratch)
	if err != nil {
		return nil, err
	}
	layerPath := filepath.Join(scratch, "layer.tar")
	err = writeLayer(layerPath, func(layer *tar.Writer) error { return addTests(layer, tested, append(files, runner)) })
	if err != nil {
		return nil, err
	}
	return t.onBase(ctx, platform, layerPath, runner.name)
}

// compileTests gives the packages' binaries, and the list of them.
func compileTests(ctx context.Context, c compiler, tested []goPackage, scratch string) (files []layerFile, err error) {
	var list []testedPackage
	for i, p := range tested {
		name := fmt.Sprintf("%d.test", i)
		binary := layerFile{name: path.Join(testsDirInImage, name), source: filepath.Join(scratch, name)}
		command := slices.Concat([]string{"go", "test", "-c", "-vet=off", "-o", binary.source}, c.flags, []string{p.ImportPath})
		if err := c.runner.Run(ctx, command...); err != nil {
			return nil, err
		}
		tests, err := testsOf(p)
		if err != nil {
			return nil, err
		}
		files = append(files, binary)
		list = append(list, testedPackage{ImportPath: p.ImportPath, Dir: "/" + p.dirInImage(), Binary: "/" + binary.name, Tests: tests})
	}
	text, err := json.Marshal(list)
	if err != nil {
		return nil, err
	}
	listFile := layerFile{name: path.Join(testsDirInImage, "packages.json"), source: filepath.Join(scratch, "packages.json")}
	return append(files, listFile), os.WriteFile(listFile.source, text, 0o600)
}

func compileRunner(ctx context.Context, c compiler, scratch string) (layerFile, error) {
	runner := layerFile{name: path.Join(testsDirInImage, "run"), source: filepath.Join(scratch, "run")}
	source := filepath.Join(scratch, "main.go")
	if err := os.WriteFile(source, []byte(runnerSource), 0o600); err != nil {
		return runner, err
	}
	return runner, c.runner.Run(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", runner.source, source)
}

// addTests lets any user write to /tmp and to each package's folder, as tests expect to.
func addTests(layer *tar.Writer, tested []goPackage, files []layerFile) error {
	errs := []error{layer.WriteHeader(&tar.Header{Name: "tmp/", Typeflag: tar.TypeDir, Mode: 0o1777})}
	for _, p := range tested {
		errs = append(errs, layer.WriteHeader(&tar.Header{Name: p.dirInImage() + "/", Typeflag: tar.TypeDir, Mode: 0o777}))
	}
	add := func(name, source string) error { return addFile(layer, name, source) }
	for _, file := range files {
		errs = append(errs, add(file.name, file.source))
	}
	for _, folder := range dataFoldersOf(tested) {
		errs = append(errs, walkFolder(folder.name, folder.source, add))
	}
	return errors.Join(errs...)
}
