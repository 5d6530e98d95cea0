package docs

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var codeQuotes = regexp.MustCompile("`([^`]+)`")

// quotedNames gives the names that stand in code quotes.
func quotedNames(text string) []string {
	var names []string
	for _, match := range codeQuotes.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// rule is a row of a table on the architecture page: a folder, and the names in its last column.
type rule struct {
	folder string
	others []string
}

// rulesUnder reads the table of one section.
func rulesUnder(t *testing.T, heading string) []rule {
	t.Helper()
	_, section, _ := strings.Cut(read(t, "architecture.md"), heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var rules []rule
	for line := range strings.Lines(section) {
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(strings.Trim(line, "|\n"), "|")
		rules = append(rules, rule{folder: quotedNames(cells[0])[0], others: quotedNames(cells[len(cells)-1])})
	}
	if len(rules) == 0 {
		t.Fatalf("there is no table under %q", heading)
	}
	return rules
}

// listPackages maps each of the product's packages to a list field of `go list`. Our own packages lose the module's path.
func listPackages(t *testing.T, field string) map[string][]string {
	t.Helper()
	format := "{{.ImportPath}} {{join ." + field + ` " "}}`
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, "../pkg/...", "../internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(listed), "github.com/verify/verify/", "./")) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func isUnder(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func TestEachFolderImportsOnlyTheLayersBelowIt(t *testing.T) {
	layers := rulesUnder(t, "## Layers")
	entries, err := os.ReadDir("../internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(layers, func(layer rule) bool { return layer.folder == entry.Name() }) {
			t.Errorf("the page does not describe internal/%s", entry.Name())
		}
	}
	for name, imports := range listPackages(t, "Imports") {
		for _, layer := range layers {
			if !isUnder(name, "./internal/"+layer.folder) {
				continue
			}
			allowed := append([]string{layer.folder}, layer.others...)
			for _, imported := range imports {
				isAllowed := slices.ContainsFunc(allowed, func(folder string) bool { return isUnder(imported, "./internal/"+folder) })
				if isUnder(imported, "./internal") && !isAllowed {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

func TestPackagesStayIndependent(t *testing.T) {
	dependencies := listPackages(t, "Deps")
	for _, rule := range rulesUnder(t, "## Independent packages") {
		reached, exists := dependencies["./"+rule.folder]
		if !exists {
			t.Errorf("there is no package %s", rule.folder)
		}
		for _, banned := range rule.others {
			// A name without a dot is one of our own folders.
			if !strings.Contains(banned, ".") {
				banned = "./" + banned
			}
			for _, dependency := range reached {
				if isUnder(dependency, banned) {
					t.Errorf("%s depends on %s", rule.folder, dependency)
				}
			}
		}
	}
}
