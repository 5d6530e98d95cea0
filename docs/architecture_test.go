package docs

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tableRows gives the names in code quotes of each row that has any.
func tableRows(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		var names []string
		for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(line, -1) {
			names = append(names, match[1])
		}
		if strings.HasPrefix(line, "|") && len(names) > 0 {
			rows = append(rows, names)
		}
	}
	return rows
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../cmd/...", "../pkg/...", "../internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	reaches := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(listed), "github.com/verify/verify/", "./")) {
		words := strings.Fields(line)
		reaches[words[0]] = words[1:]
	}
	top, bottom, _ := strings.Cut(read(t, "architecture.md"), "## Import rules")
	layers, rules := tableRows(top), tableRows(bottom)
	if len(layers) != 6 || len(rules) == 0 {
		t.Fatalf("the page has %d layers and %d rules", len(layers), len(rules))
	}
	for _, name := range slices.Concat(layers...) {
		if _, exists := reaches["./"+name]; !exists {
			t.Errorf("there is no package %s", name)
		}
	}
	layerOf := func(path string) int {
		if at := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, strings.TrimPrefix(path, "./")) }); at >= 0 {
			return at
		}
		return len(layers) - 1
	}
	for name, others := range reaches {
		for _, other := range others {
			if strings.HasPrefix(other, "./") && layerOf(other) < layerOf(name) {
				t.Errorf("%s reaches %s, which is of a layer above it", name, other)
			}
		}
	}
	for _, rule := range rules {
		for _, other := range reaches["./"+rule[0]] {
			if slices.ContainsFunc(rule[1:], func(banned string) bool {
				return strings.HasPrefix(other+"/", "./"+banned+"/") || strings.Contains(banned, ".") && strings.HasPrefix(other+"/", banned+"/")
			}) {
				t.Errorf("%s reaches %s", rule[0], other)
			}
		}
	}
}
