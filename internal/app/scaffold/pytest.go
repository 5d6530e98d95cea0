package scaffold

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// pytestSuites run in the image that has the code, since that also has its libraries. Tests that no such image is for run on this machine.
func (d *draft) pytestSuites(files []string) []test {
	var contexts []string
	for _, a := range d.artifacts {
		if a.hasPython() {
			contexts = append(contexts, a.context)
		}
	}
	byContext, rest := map[string][]string{}, []string{}
	for _, file := range files {
		context, found := innermost(file, contexts)
		switch {
		case hasWord(path.Dir(file), "example", "examples", "docs"):
		case found:
			byContext[context] = append(byContext[context], file)
		default:
			rest = append(rest, file)
		}
	}
	var tests []test
	for _, a := range d.artifacts {
		if own := byContext[a.context]; len(own) > 0 && a.hasPython() {
			tests = append(tests, d.pytestIn(a, own))
			delete(byContext, a.context)
		}
	}
	if len(rest) > 0 {
		tests = append(tests, hostTest("pytest", ".", "**/*.py", append([]string{"pytest"}, testRoots(rest, ".")...)...))
	}
	return tests
}

func (a artifact) hasPython() bool {
	return a.dockerfile != nil && hasWord(a.dockerfile.text, "python", "python3", "pip", "pip3")
}

// testRoots are the files' outermost folders of tests, from dir. A file that is in none stands for itself.
func testRoots(files []string, dir string) []string {
	roots := map[string]bool{}
	for _, file := range files {
		root := relative(file, dir)
		for _, folder := range upwardsFrom(path.Dir(root)) {
			if hasWord(path.Base(folder), "test", "tests", "e2e") {
				root = folder
			}
		}
		roots[root] = true
	}
	return slices.Sorted(maps.Keys(roots))
}

func (d *draft) pytestIn(a artifact, files []string) test {
	t := test{name: "pytest", isInCluster: true}
	if a.context != "." {
		t.name = nameOf(a.context) + "-pytest"
	}
	var mounts, arguments []string
	ship := func(name string) (target string) {
		target = a.dockerfile.placeOf(name)
		mounts = append(mounts, "  "+scalar(target)+": "+scalar(path.Join(a.context, name)))
		return target
	}
	for _, root := range testRoots(files, a.context) {
		arguments = append(arguments, ship(root))
	}
	for _, name := range []string{"pytest.ini", "conftest.py"} {
		if exists(path.Join(a.context, name)) {
			ship(name)
		}
	}

	// The files are read-only, so pytest could not write its cache.
	command := slices.Concat([]string{"python3", "-m", "pytest", "-p", "no:cacheprovider"}, arguments)
	if !a.installsPytest() {
		wanted := "pytest"
		if name, found := a.testRequirements(); found {
			wanted = "-r " + ship(name)
		}
		d.doubt("%s does not seem to have pytest, so each run installs it with pip; add it to the image to save that time", a.image)
		// For a user other than root, pip installs into the home folder, and such a user often has none.
		install := `test -w "$HOME" || export HOME=/tmp; python3 -m pip install -q ` + wanted
		command = slices.Concat([]string{"sh", "-c", install + ` && exec "$@"`, "sh"}, command)
	}
	t.lines = slices.Concat([]string{"in: cluster", "files:"}, mounts)
	t.lines = append(t.lines, "container:", "  image: "+scalar(a.image), "  command: "+list(command))
	if env := d.variablesFor(a, files); len(env) > 0 {
		t.lines = append(t.lines, "  env:")
		for _, name := range slices.Sorted(maps.Keys(env)) {
			t.lines = append(t.lines, "    - {name: "+scalar(name)+", value: "+template(env[name])+"}")
		}
	}
	return t
}

// placeOf is where a file of the context is in the image, or would be if it were copied with the rest.
func (d *dockerfile) placeOf(name string) string {
	for _, folder := range upwardsFrom(name) {
		if target, isCopied := d.targets[folder]; isCopied {
			return path.Join(target, relative(name, folder))
		}
	}
	return path.Join(d.workDir, name)
}

func (a artifact) installsPytest() bool {
	text := a.dockerfile.text
	for _, name := range regexp.MustCompile(`[\w.-]*requirements[\w.-]*\.txt`).FindAllString(text, -1) {
		text += "\n" + textOf(path.Join(a.context, name))
	}
	for _, source := range a.dockerfile.sources {
		if strings.Contains(source, "requirements") {
			text += "\n" + textOf(path.Join(a.context, source))
		}
	}
	return regexp.MustCompile(`(?m)^[^#\n]*\bpytest\b`).MatchString(text)
}

// testRequirements finds a list of libraries that has pytest, and includes no other list.
func (a artifact) testRequirements() (name string, found bool) {
	for _, name := range []string{"requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt", "test-requirements.txt"} {
		if text := textOf(path.Join(a.context, name)); hasWord(text, "pytest") && !strings.Contains(text, "-r ") {
			return name, true
		}
	}
	return "", false
}

// readsURL finds the variables for addresses that Python code reads.
var readsURL = regexp.MustCompile(`(?:environ(?:\.get\(|\[)|getenv\()\s*["'](\w*URL)["']`)

// variablesFor gives the tests the application's own variables, and the address of its Service where they ask for one.
func (d *draft) variablesFor(a artifact, files []string) map[string]string {
	env := map[string]string{}
	var address string
	for _, w := range d.workloads {
		container, _ := w.containerOf(a.image)
		for _, variable := range container.Env {
			if variable.Value != "" && !strings.Contains(variable.Value, "$(") && !strings.Contains(variable.Value, anyNamespace) {
				env[variable.Name] = variable.Value
			}
		}
	}
	for _, e := range slices.Backward(d.endpoints) {
		if _, runs := e.behind.containerOf(a.image); runs {
			address = e.url()
		}
	}
	for _, file := range files {
		for _, match := range readsURL.FindAllStringSubmatch(textOf(file)+textOf(path.Join(path.Dir(file), "conftest.py")), -1) {
			isOfStore := hasWord(match[1], "db", "database", "redis", "postgres", "mongo", "mysql", "amqp", "broker", "cache")
			if name := match[1]; env[name] == "" && address != "" && !isOfStore {
				env[name] = address
			}
		}
	}
	return env
}
