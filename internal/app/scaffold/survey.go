package scaffold

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/ignore"
)

// findings are the files of a project that say how it is built, deployed and tested. Paths are relative to it, with slashes.
type findings struct {
	dockerfiles []string
	// yamlFiles lie outside the charts.
	yamlFiles []string
	// These are folders.
	charts, kustomizations, goModules, goMains, npmPackages []string
	// goTests and pythonTests are files.
	goTests, pythonTests []string
	// testScripts are named like tests, but only their authors know how to run them.
	testScripts []string
	// folders are all that were looked at.
	folders []string
	// unreadable grows as the files are read.
	unreadable []unusable
}

// foreignFolders hold other people's code, or data.
var foreignFolders = []string{"vendor", "node_modules", "testdata", "third_party", "site-packages", "__pycache__"}

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

func survey(ctx context.Context) (*findings, error) {
	root, err := filepath.Abs(".")
	if err != nil {
		return nil, err
	}
	f := &findings{}
	rules := map[string]ignore.GitRules{}
	err = filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what cannot be read is not part of the config
		}
		outer, absolute := rules[filepath.Dir(file)], filepath.Join(root, file)
		isIgnored := outer.Match(absolute, entry.IsDir())
		switch name := entry.Name(); {
		case !entry.IsDir():
			if !isIgnored {
				f.addFile(filepath.ToSlash(file))
			}
		case file != "." && (isIgnored || strings.HasPrefix(name, ".") || slices.Contains(foreignFolders, name)):
			return fs.SkipDir
		default:
			rules[file] = outer.Enter(absolute)
			f.addFolder(filepath.ToSlash(file))
		}
		return ctx.Err()
	})
	return f, err
}

func (f *findings) addFolder(dir string) {
	f.folders = append(f.folders, dir)
	if exists(path.Join(dir, "Chart.yaml")) && !f.isInChart(dir) {
		f.charts = append(f.charts, dir)
	}
	if slices.ContainsFunc(kustomizationNames, func(name string) bool { return exists(path.Join(dir, name)) }) {
		f.kustomizations = append(f.kustomizations, dir)
	}
}

func (f *findings) isInChart(file string) bool {
	return slices.ContainsFunc(f.charts, func(chart string) bool { return within(file, chart) })
}

func (f *findings) addFile(file string) {
	dir, name := path.Dir(file), path.Base(file)
	switch extension := path.Ext(name); {
	case isDockerfile(name):
		f.dockerfiles = append(f.dockerfiles, file)
	case name == "go.mod":
		f.goModules = append(f.goModules, dir)
	case name == "package.json":
		f.npmPackages = append(f.npmPackages, dir)
	case strings.HasSuffix(name, "_test.go"):
		f.goTests = append(f.goTests, file)
	case extension == ".go" && !slices.Contains(f.goMains, dir) && isMain(file):
		f.goMains = append(f.goMains, dir)
	case extension == ".py" && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py")):
		f.pythonTests = append(f.pythonTests, file)
	case (extension == ".sh" || extension == ".bats") && hasWord(file, "test", "tests", "e2e", "smoke"):
		f.testScripts = append(f.testScripts, file)
	case (extension == ".yaml" || extension == ".yml") && !f.isInChart(file):
		f.yamlFiles = append(f.yamlFiles, file)
	}
}

func isMain(file string) bool {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
	isNeverBuilt := func(group *ast.CommentGroup) bool { return strings.HasPrefix(group.List[0].Text, "//go:build ignore") }
	return err == nil && parsed.Name.Name == "main" && !slices.ContainsFunc(parsed.Comments, isNeverBuilt)
}
