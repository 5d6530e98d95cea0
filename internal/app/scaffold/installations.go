package scaffold

import (
	"cmp"
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/tool"
)

// method is a way to deploy. An earlier one is preferred.
type method int

const (
	plainFiles method = iota
	kustomization
	chart
)

var methodNames = map[method]string{plainFiles: "manifests", kustomization: "kustomization", chart: "chart"}

// installation is one thing that could be deployed: a chart, a kustomization, or plain manifests that belong together.
type installation struct {
	method method
	// path is its folder, or its only file.
	path string
	// files are its plain manifests, and release is the name for its chart.
	files   []string
	release string
	// objects leaves out a chart's tests.
	objects  []manifest.Object
	hasTests bool
	// images are as they are written.
	images []string
	// isNeeded says that another installation refers to it, and so comes after it.
	isNeeded bool
	// err says why it could not be rendered.
	err error
}

func (i installation) String() string {
	return "the " + methodNames[i.method] + " in " + i.path
}

func (f *findings) installations(ctx context.Context) []installation {
	kustomized, parts := f.readKustomizations()
	all := slices.Concat(f.groupPlainFiles(parts), kustomized)
	for _, dir := range f.charts {
		if read, isInstallable := readChart(ctx, dir); isInstallable {
			all = append(all, read)
		}
	}
	return all
}

// readKustomizations leaves out those that others build on. parts are the files and folders that any of them names.
func (f *findings) readKustomizations() (all []installation, parts []string) {
	for _, dir := range f.kustomizations {
		for _, name := range kustomizationNames {
			documents, _ := yamldoc.ReadFile(path.Join(dir, name)) // kustomize says what is wrong with it
			for _, document := range documents {
				for _, key := range []string{"resources", "bases", "components"} {
					for _, used := range document.Get(key).Elements() {
						parts = append(parts, path.Join(dir, used.Str()))
					}
				}
			}
		}
	}
	for _, dir := range f.kustomizations {
		if !slices.Contains(parts, dir) {
			objects, err := manifest.Kustomize(dir, nil, nil, func(string) {})
			all = append(all, installation{method: kustomization, path: dir, objects: objects, images: manifest.References(objects), err: err})
		}
	}
	return all, parts
}

// readChart goes by the chart's values where Helm cannot render it.
func readChart(ctx context.Context, dir string) (read installation, isInstallable bool) {
	read = installation{method: chart, path: dir, release: nameOf(dir)}
	documents, _ := yamldoc.ReadFile(path.Join(dir, "Chart.yaml")) // Helm says what is wrong with it
	for _, document := range documents {
		if document.Get("type").Str() == "library" {
			return read, false
		}
		read.release = nameFrom(cmp.Or(document.Get("name").Str(), read.release))
	}
	objects, err := renderChart(ctx, read.release, dir)
	if err != nil {
		read.err, read.hasTests = err, exists(path.Join(dir, "templates", "tests"))
		documents, _ = yamldoc.ReadFile(path.Join(dir, "values.yaml")) // a chart need not have values
		for _, values := range documents {
			read.images = append(read.images, imagesInValues(values)...)
		}
		return read, true
	}
	read.hasTests = slices.ContainsFunc(objects, func(o manifest.Object) bool { return helm.IsTestHook(o) && manifest.HasPods(o.GetKind()) })
	read.objects = slices.DeleteFunc(objects, helm.IsOnlyTestHook)
	read.images = manifest.References(read.objects)
	return read, true
}

// anyNamespace stands for the namespace of the run, which the config must not name.
const anyNamespace = "namespace-of-the-run"

func renderChart(ctx context.Context, release, dir string) ([]manifest.Object, error) {
	if _, err := exec.LookPath("helm"); err != nil {
		return nil, err
	}
	text, err := tool.Runner{}.Output(ctx, "helm", "template", release, "./"+dir, "--namespace", anyNamespace)
	if err != nil {
		return nil, err
	}
	objects, err := manifest.ParseApplication(&textfile.File{Name: "chart " + dir, Text: text})
	for _, object := range objects {
		if object.GetNamespace() == anyNamespace {
			object.SetNamespace("")
		}
	}
	return objects, err
}

func imagesInValues(values *yamldoc.Node) (images []string) {
	for _, field := range values.Entries() {
		name := field.Value.Str()
		if registry := values.Get("registry").Str(); registry != "" && field.Key == "repository" {
			name = registry + "/" + name
		}
		if (field.Key == "image" || field.Key == "repository") && field.Value.Kind == yamldoc.String && field.Value.Text != "" {
			images = append(images, name)
		}
		images = append(images, imagesInValues(field.Value)...)
	}
	return images
}

// groupPlainFiles makes one installation of each widest folder in which no object is declared twice.
// In a folder that does declare one twice, the files that repeat another are installations of their own.
func (f *findings) groupPlainFiles(kustomized []string) []installation {
	var files []installation
	for _, file := range f.yamlFiles {
		isKustomized := slices.ContainsFunc(slices.Concat(f.kustomizations, kustomized), func(part string) bool { return within(file, part) })
		if isKustomized {
			continue
		}
		if objects := f.readManifest(file); len(objects) > 0 {
			files = append(files, installation{path: file, files: []string{file}, objects: objects, images: manifest.References(objects)})
		}
	}
	slices.SortStableFunc(files, func(a, b installation) int { return cmp.Compare(stageOf(a.path), stageOf(b.path)) })

	var groups []installation
	for _, file := range files {
		home := f.widestHome(file.path, files)
		at := slices.IndexFunc(groups, func(group installation) bool { return group.path == home })
		switch {
		case at < 0:
			file.path = home
			groups = append(groups, file)
		case groups[at].overlaps(file):
			groups = append(groups, file)
		default:
			groups[at].add(file)
		}
	}
	return groups
}

func (i *installation) add(other installation) {
	i.files = slices.Concat(i.files, other.files)
	i.objects = slices.Concat(i.objects, other.objects)
	i.images = slices.Concat(i.images, other.images)
}

// combined has the files, objects and images of all of them.
func combined(all []installation) installation {
	var sum installation
	for _, each := range all {
		sum.add(each)
	}
	return sum
}

// widestHome stops below a folder that also has examples, or any other way to deploy.
func (f *findings) widestHome(file string, all []installation) string {
	home := path.Dir(file)
	for _, dir := range upwardsFrom(home)[1:] {
		isInside := func(other string) bool { return within(other, dir) }
		if slices.ContainsFunc(slices.Concat(f.charts, f.kustomizations), isInside) || !belongTogether(all, dir) {
			break
		}
		if slices.ContainsFunc(all, func(other installation) bool { return isInside(other.path) && !within(other.path, home) }) {
			home = dir
		}
	}
	return home
}

func belongTogether(files []installation, dir string) bool {
	declared := map[string]bool{}
	for _, file := range files {
		if !within(file.path, dir) {
			continue
		}
		if isAside(relative(file.path, dir)) || file.needsController() {
			return false
		}
		for _, object := range file.objects {
			if declared[keyOf(object)] {
				return false
			}
			declared[keyOf(object)] = true
		}
	}
	return true
}

// readManifest gives nothing for YAML that is not Kubernetes', and notes a manifest that cannot be read.
func (f *findings) readManifest(file string) []manifest.Object {
	text := textOf(file)
	objects, err := manifest.ParseApplication(&textfile.File{Name: file, Text: text})
	if err != nil {
		if hasWord(text, "apiversion") && hasWord(text, "metadata") && !isAside(file) {
			f.unreadable = append(f.unreadable, unusable{file, err})
		}
		return nil
	}
	isOfTool := func(object manifest.Object) bool {
		group, _, _ := strings.Cut(object.GetAPIVersion(), "/")
		return group == "skaffold" || group == "verify" || group == "kind.x-k8s.io" || group == "k3d.io" || group == "backstage.io" ||
			strings.HasPrefix(group, "kustomize.config")
	}
	return slices.DeleteFunc(objects, isOfTool)
}

// keyOf leaves out the namespace, which is what alternatives often differ in.
func keyOf(object manifest.Object) string {
	return object.GetKind() + "/" + manifest.NameOrPrefix(object)
}

func (i installation) overlaps(other installation) bool {
	return slices.ContainsFunc(i.objects, func(own manifest.Object) bool {
		return slices.ContainsFunc(other.objects, func(object manifest.Object) bool { return keyOf(object) == keyOf(own) })
	})
}
