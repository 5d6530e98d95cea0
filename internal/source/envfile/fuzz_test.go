package envfile

import (
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/textfile"
)

// FuzzParse wants an error to have a position, and a value to come back whole from between single quotes.
func FuzzParse(f *testing.F) {
	f.Add("export A=x=y # note\nB: \"two\\nlines ${A}\"\nC='$B \\n'\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := textfile.ReadFrom("f", strings.NewReader(text))
		if err != nil {
			t.Skip()
		}
		if _, err := Parse(file); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("an error without a position: %v", err)
		}
		if strings.ContainsAny(file.Text, `'\`) {
			return
		}
		got, err := Parse(&textfile.File{Name: "f", Text: "A='" + file.Text + "'\n"})
		if err != nil || len(got) != 1 || got[0].Value != file.Text {
			t.Errorf("got %q and %v, want %q", got, err, file.Text)
		}
	})
}
