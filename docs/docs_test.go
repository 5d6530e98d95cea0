// Package docs has no code but tests, which keep the manual true.
package docs

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/verify/verify/internal/testkit/generated"
	"github.com/verify/verify/pkg/diag"
)

func read(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestDiagnoses(t *testing.T) {
	var b strings.Builder
	for _, section := range diag.Catalogue() {
		fmt.Fprintf(&b, "\n## %s\n\n| Code | State | Meaning | Fix |\n|---|---|---|---|\n", section.Title)
		for _, rule := range section.Rules {
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", rule.Code, rule.State, rule.Meaning, rule.Fix)
		}
	}
	generated.Check(t, "diagnoses.md", b.String())
}

func TestTheWorkflowsPassActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs actionlint")
	}
	for _, page := range []string{"ci.md", "tutorial.md"} {
		_, rest, _ := strings.Cut(read(t, page), "# .github/workflows/verify.yaml\n")
		workflow, _, _ := strings.Cut(rest, "```")
		check := exec.CommandContext(t.Context(), actionlint, "-")
		check.Stdin = strings.NewReader(workflow)
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("actionlint on %s: %v\n%s", page, err, out)
		}
	}
}
