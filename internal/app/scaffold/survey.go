package scaffold

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// findings is what a project's folder holds. Paths are relative to it, with slashes.
type findings struct {
	dockerfiles, goMains, goModules       []string
	manifests, kustomizations, chartPaths []string
	// images are those that the manifests and charts name.
	images   []string
	services []service
	// bases are kustomizations that others build on.
	bases []string
}

type service struct{ host, port string }

func survey() (*findings, error) {
	f := &findings{}
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what cannot be read is not part of the config
		}
		file = filepath.ToSlash(file)
		if entry.IsDir() {
			return f.enter(file)
		}
		f.examine(file)
		return nil
	})
	f.kustomizations = slices.DeleteFunc(f.kustomizations, func(dir string) bool { return slices.Contains(f.bases, dir) })
	return f, err
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func (f *findings) enter(dir string) error {
	name := path.Base(dir)
	if dir != "." && (strings.HasPrefix(name, ".") || slices.Contains([]string{"vendor", "node_modules", "testdata", "third_party"}, name)) {
		return fs.SkipDir
	}
	if exists(path.Join(dir, "Chart.yaml")) && !slices.ContainsFunc(f.chartPaths, func(chart string) bool { return within(dir, chart) }) {
		f.chartPaths = append(f.chartPaths, dir)
		documents, _ := yamldoc.ReadFile(path.Join(dir, "values.yaml")) // a chart need not have values
		for _, values := range documents {
			f.noteImages(values)
		}
	}
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		documents, _ := yamldoc.ReadFile(path.Join(dir, name)) // most folders have none
		for _, document := range documents {
			f.kustomizations = append(f.kustomizations, dir)
			for _, used := range slices.Concat(document.Get("resources").Elements(), document.Get("bases").Elements(), document.Get("components").Elements()) {
				f.bases = append(f.bases, path.Join(dir, used.Str()))
			}
		}
	}
	return nil
}

func within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

func (f *findings) examine(file string) {
	dir, name := path.Dir(file), path.Base(file)
	switch extension := path.Ext(name); {
	case strings.HasSuffix(name, ".dockerignore"):
	case name == "Dockerfile" || strings.HasPrefix(name, "Dockerfile.") || extension == ".Dockerfile" || extension == ".dockerfile":
		f.dockerfiles = append(f.dockerfiles, file)
	case name == "go.mod":
		f.goModules = append(f.goModules, dir)
	case extension == ".go" && !strings.HasSuffix(name, "_test.go") && !slices.Contains(f.goMains, dir) && isMain(file):
		f.goMains = append(f.goMains, dir)
	case extension == ".yaml" || extension == ".yml":
		if !slices.ContainsFunc(f.chartPaths, func(chart string) bool {
			return within(file, path.Join(chart, "templates")) || within(file, path.Join(chart, "crds"))
		}) {
			f.examineYAML(file)
		}
	}
}

func isMain(file string) bool {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && parsed.Name.Name == "main" &&
		!slices.ContainsFunc(parsed.Comments, func(group *ast.CommentGroup) bool { return strings.HasPrefix(group.List[0].Text, "//go:build ignore") })
}

func (f *findings) examineYAML(file string) {
	documents, err := yamldoc.ReadFile(file)
	isObject := func(n *yamldoc.Node) bool {
		version := n.Get("apiVersion").Str()
		return version != "" && n.Get("kind") != nil && n.Get("metadata", "name") != nil &&
			!strings.HasPrefix(version, "skaffold/") && !strings.HasPrefix(version, "verify/") && !strings.HasPrefix(version, "kustomize.")
	}
	if err != nil || len(documents) == 0 || !isObject(documents[0]) {
		return
	}
	if !slices.ContainsFunc(f.kustomizations, func(dir string) bool { return within(file, dir) }) {
		f.manifests = append(f.manifests, file)
	}
	for _, object := range documents {
		f.noteImages(object)
		port := object.Get("spec", "ports", "0")
		if object.Get("kind").Str() != "Service" || port.Get("port") == nil || port.Get("protocol").Str() == "UDP" {
			continue
		}
		host := strings.TrimSuffix(object.Get("metadata", "name").Str()+"."+object.Get("metadata", "namespace").Str(), ".")
		if !slices.ContainsFunc(f.services, func(other service) bool { return other.host == host }) {
			f.services = append(f.services, service{host, port.Get("port").Str()})
		}
	}
}

func (f *findings) noteImages(n *yamldoc.Node) {
	for _, field := range n.Entries() {
		if (field.Key == "image" || field.Key == "repository") && field.Value.Kind == yamldoc.String {
			f.images = append(f.images, field.Value.Text)
		}
		f.noteImages(field.Value)
	}
	for _, item := range n.Elements() {
		f.noteImages(item)
	}
}
