package scaffold

import (
	"encoding/json"
	"os/exec"
	"path"
	"slices"
	"strings"
)

const npmTest = "npm-test"

// hostTest runs a command in a folder of the project. It is switched off if this machine lacks the program.
func hostTest(kind, dir, watched string, command ...string) test {
	fields := "command: " + list(command)
	t := test{name: kind}
	if dir != "." {
		t.name, fields = nameOf(dir)+"-"+kind, fields+", dir: "+scalar(dir)
	}
	if kind == npmTest {
		// Some JavaScript runners otherwise wait for changes.
		fields += `, env: {CI: "true"}`
	}
	t.lines = []string{"host: {" + fields + "}"}
	if watched != "" {
		t.lines = append(t.lines, "watch: "+list([]string{path.Join(dir, watched)}))
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		t.isOff, t.comment = true, "This needs "+command[0]+", which is not on the PATH."
	}
	return t
}

func (f *findings) goSuites(isLeftOut func(dir string) bool) []test {
	var tests []test
	for _, module := range f.goModules {
		isOwn := func(file string) bool {
			home, _ := innermost(file, f.goModules)
			return home == module
		}
		if slices.ContainsFunc(f.goTests, isOwn) && !isAside(module) && !isLeftOut(module) {
			tests = append(tests, hostTest("go-test", module, "**/*.go", "go", "test", "./..."))
		}
	}
	return tests
}

// npmPackage is the part of a package.json that says how to test.
type npmPackage struct {
	Scripts struct {
		Test string `json:"test"`
	} `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

func (f *findings) npmSuites(isLeftOut func(dir string) bool) []test {
	var tests []test
	for _, dir := range f.npmPackages {
		var read npmPackage
		file := path.Join(dir, "package.json")
		if err := json.Unmarshal([]byte(textOf(file)), &read); err != nil {
			f.unreadable = append(f.unreadable, unusable{file, err})
			continue
		}
		// `npm init` writes a script that only fails.
		hasTests := read.Scripts.Test != "" && !strings.Contains(read.Scripts.Test, "no test specified")
		if hasTests && !isAside(dir) && !isLeftOut(dir) {
			tests = append(tests, hostTest(npmTest, dir, "", read.testCommand(dir)...))
		}
	}
	return tests
}

func (p npmPackage) testCommand(dir string) []string {
	switch {
	case exists(path.Join(dir, "yarn.lock")):
		return []string{"yarn", "test"}
	case exists(path.Join(dir, "pnpm-lock.yaml")):
		return []string{"pnpm", "test"}
	case len(p.Dependencies)+len(p.DevDependencies) == 0:
		return []string{"npm", "test"}
	}
	return []string{"npm", "install-test", "--no-save"}
}
