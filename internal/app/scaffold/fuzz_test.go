package scaffold

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// FuzzScalar wants any name in a project to stay that text in the config.
func FuzzScalar(f *testing.F) {
	for _, text := range []string{"k8s/app.yaml", "no", "1.10", "a: b", "-m", "http://a:80", "#", "a\nb", "{{", "a,b", "~", ".inf", "a:"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		var p page
		p.comment("", text)
		p.line("block: %s\nflow: %s", scalar(text), list([]string{text}))
		file, err := textfile.ReadFrom("f", strings.NewReader(p.String()))
		if err != nil {
			t.Fatal(err)
		}
		read, err := yamldoc.Parse(file)
		if err != nil || len(read[0].Entries()) != 2 || read[0].Get("block").Str() != text || read[0].Get("flow", "0").Str() != text {
			t.Errorf("%s: %v", p.String(), err)
		}
	})
}
