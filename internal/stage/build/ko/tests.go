package ko

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// TestsKind describes the builder of an image that runs those packages' tests. The artifact's ko settings give its base and flags.
func TestsKind(patterns []string) builder.Kind {
	kind := Kind
	// The test has filled them in.
	kind.Templates = func(config.Artifact) []builder.Template { return nil }
	kind.FindTool = func(config.Artifact, string) error {
		_, err := exec.LookPath("go")
		return err
	}
	kind.New = func(job builder.Job) (builder.Builder, error) {
		return &testsBuilder{koBuilder: builderFor(job, *job.Artifact.Ko), patterns: patterns}, nil
	}
	return kind
}

type testsBuilder struct {
	*koBuilder
	patterns []string
}

// listTests returns the packages that have tests, and all that their test binaries are built from.
func (t *testsBuilder) listTests(ctx context.Context, c compiler) (tested, all []goPackage, err error) {
	listed, err := c.listAll(ctx, append([]string{"-test"}, t.patterns...))
	if err != nil {
		return nil, nil, err
	}
	for _, p := range listed {
		// Go generates this one from the others.
		if p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		all = append(all, p)
		if !p.DepOnly && p.ForTest == "" && len(p.testFiles()) > 0 {
			tested = append(tested, p)
		}
	}
	if len(tested) == 0 {
		return nil, nil, fmt.Errorf("%s in %s has no test files; check the packages and the tags", strings.Join(t.patterns, " "), c.runner.Dir)
	}
	slices.SortFunc(tested, func(a, b goPackage) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return tested, all, nil
}

// HashSources goes on after an error, so that as much as possible is watched.
func (t *testsBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	// A pattern with ... also stands for packages that are yet to be written.
	h.Watch(watch.Under(t.job.Dir, "**/*_test.go").LessDroppings())
	h.Text(slices.Concat([]string{"go test", layoutVersion, runnerSource}, t.patterns)...)
	allComplete := true
	var errs []error
	for _, platform := range t.platforms {
		complete, err := t.hashTests(ctx, h, platform)
		allComplete = allComplete && complete
		errs = append(errs, err)
	}
	return allComplete, errors.Join(errs...)
}

func (t *testsBuilder) hashTests(ctx context.Context, h *inputs.Hasher, platform string) (complete bool, err error) {
	compiler, err := t.compilerFor(platform)
	if err != nil {
		return false, err
	}
	tested, all, err := t.listTests(ctx, compiler)
	if err != nil {
		return false, err
	}
	complete, err = hashPackages(ctx, h, compiler, all, "")
	errs := []error{err}
	for _, p := range tested {
		h.Watch(watch.Under(p.Dir, "*_test.go"))
		watchEmbedded(h, p.Dir, slices.Concat(p.TestEmbedPatterns, p.XTestEmbedPatterns))
	}
	for _, folder := range dataFoldersOf(tested) {
		h.Watch(watch.Path(folder.source).Exactly())
		errs = append(errs, walkFolder(folder.name, folder.source, h.Content))
	}
	return complete, errors.Join(errs...)
}

// testData is a testdata folder, which need not exist, and its name in the image.
type testData struct{ name, source string }

// dataFoldersOf also has those of the folders above each package, up to its module's, since packages share ../testdata.
func dataFoldersOf(tested []goPackage) []testData {
	var folders []testData
	for _, p := range tested {
		name, dir := p.dirInImage(), p.Dir
		for {
			folder := testData{name: path.Join(name, "testdata"), source: filepath.Join(dir, "testdata")}
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
			if !strings.HasPrefix(filepath.Dir(dir), filepath.Dir(p.Module.GoMod)) || p.Module.GoMod == "" || dir == filepath.Dir(dir) {
				break
			}
			name, dir = path.Dir(name), filepath.Dir(dir)
		}
	}
	return folders
}

func (p goPackage) testFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

func (p goPackage) dirInImage() string { return path.Join(testsDirInImage, "src", p.ImportPath) }

// testName matches what `go test` runs. What follows the prefix must not begin with a lower-case letter.
var testName = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)

// testsOf reads the source, since asking the binary would run its TestMain.
func testsOf(p goPackage) ([]string, error) {
	var names []string
	for _, file := range p.testFiles() {
		parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, file), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range parsed.Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			if isFunction && function.Recv == nil && function.Name.Name != "TestMain" && testName.MatchString(function.Name.Name) {
				names = append(names, function.Name.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
