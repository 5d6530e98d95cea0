package template

import (
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	vars := map[string]string{"A": "a", "EMPTY": ""}
	for text, want := range map[string]string{
		"{{.A | upper}}-{{.EMPTY}}":                 "A-",
		`{{default "x" .B}} {{.B | default "y"}}`:   "x y",
		`{{env "A"}}{{env "B"}}`:                    "a",
		"{{if .B}}{{.B}}{{.C}}{{else}}none{{end}}":  "none",
		`{{cmd "go" "env" "GOFLAGS" | len | le 0}}`: "true",
	} {
		if got, err := Expand(text, vars); got != want || err != nil {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"{{.B}}": "variable B is not set", "{{.B | quote}}": "variable B is not set", "{{if .A}}{{.C}}{{end}}": "variable C is not set",
		"{{.A": "invalid template", `{{cmd "go" "absent"}}`: "unknown command",
	} {
		if _, err := Expand(text, vars); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
