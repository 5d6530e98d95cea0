package scaffold

import (
	"path"
	"slices"
	"strings"
)

// source is something that an image can be built from: a Dockerfile, or else a Go program.
type source struct {
	context    string
	dockerfile *dockerfile
	// main is the program's package, from the context.
	main string
	// names are what its image may be called. The first is the likeliest.
	names []string
}

func (s source) String() string {
	if s.dockerfile != nil {
		return s.dockerfile.path
	}
	return path.Join(s.context, s.main)
}

// unusable is a file that cannot be read, or a Dockerfile that cannot be built from the project as it is.
type unusable struct {
	path string
	err  error
}

// sources lists the likelier ones first.
func (f *findings) sources() (all []source, left []unusable) {
	for _, file := range f.dockerfiles {
		read, err := readDockerfile(file)
		var context string
		if err == nil {
			context, err = read.context(f.folders)
		}
		if err != nil {
			left = append(left, unusable{file, err})
			continue
		}
		all = append(all, source{context: context, dockerfile: &read, names: namesOfDockerfile(read)})
	}
	slices.SortStableFunc(all, func(a, b source) int { return strings.Compare(a.dockerfile.variant(), b.dockerfile.variant()) })
	for _, dir := range f.goMains {
		if module, found := innermost(dir, f.goModules); found {
			all = append(all, source{context: module, main: relative(dir, module), names: []string{nameOf(dir)}})
		}
	}
	return all, left
}

// genericFolders hold a service's files, and say nothing of its name.
var genericFolders = []string{"docker", "build", "deploy", "deployment", "deployments", "src", "app", "image", "container"}

func namesOfDockerfile(d dockerfile) []string {
	var names []string
	for _, dir := range upwardsFrom(path.Dir(d.path)) {
		names = append(names, nameOf(dir))
		if !slices.Contains(genericFolders, nameOf(dir)) {
			break
		}
	}
	slices.Reverse(names)
	if variant := d.variant(); variant != "" {
		names = append([]string{nameFrom(names[0] + "-" + variant), variant}, names...)
	}
	return names
}

// namesAny reports whether one of the words is in the source's Dockerfile, or in a file that lists its libraries.
func (s source) namesAny(words ...string) bool {
	text := s.dockerfile.text
	for _, name := range []string{"requirements.txt", "pyproject.toml", "package.json"} {
		text += "\n" + textOf(path.Join(s.context, name))
	}
	return hasWord(text, words...)
}

// isBuiltBy reports whether the source is a Go program, and the other a Dockerfile that compiles it.
func (s source) isBuiltBy(other source) bool {
	if s.dockerfile != nil || other.dockerfile == nil || other.context != s.context {
		return false
	}
	return s.main == "." || strings.Contains(other.dockerfile.text, s.names[0])
}

func (s source) hasWebFramework() bool {
	return s.namesAny("flask", "django", "fastapi", "gunicorn", "uvicorn", "express", "fastify", "nginx")
}
