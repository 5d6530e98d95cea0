package yamldoc

import (
	"errors"
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/textfile"
)

func nested(levels int) string {
	return strings.Repeat("[", levels-1) + "1" + strings.Repeat("]", levels-1)
}

// aliased expands to that many MiB.
func aliased(mebibytes int) string {
	return "- &a " + strings.Repeat("x", 1<<16) + strings.Repeat("\n- *a", mebibytes<<4-1)
}

func TestCheckLimits(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"JSON as deep as allowed":  {nested(MaxDepth), ""},
		"JSON a level deeper":      {nested(MaxDepth + 1), "f:1:101: values nest deeper than the limit of 100 levels"},
		"YAML as deep as allowed":  {"a: " + nested(MaxDepth-1), ""},
		"YAML a level deeper":      {"a: " + nested(MaxDepth), "100 levels"},
		"past the parser's limit":  {"a: " + nested(20_000), "100 levels"},
		"the second of two values": {"{} " + nested(MaxDepth+1), "100 levels"},
		"as much text as allowed":  {aliased(64), ""},
		"more text":                {aliased(65), "64 MiB"},
		"documents that add up":    {aliased(40) + "\n---\n" + aliased(40), "64 MiB"},
		"an alias in its anchor":   {"&a [*a]", "inside the value that it names"},
		"too many brackets":        {strings.Repeat("[[[[]]]],", 300_000), "1000000 values"},
		"too large":                {strings.Repeat("x", textfile.MaxSize+1), "16 MiB"},
		"a key twice":              {"a: 1\na: 2", ""},
		"no YAML at all":           {"\x00\xff: [", ""},
	} {
		err := CheckLimits(&textfile.File{Name: "f", Text: c.text})
		if c.want == "" && err == nil {
			continue
		}
		if c.want == "" || !errors.Is(err, textfile.ErrLimit) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.300v, want %q", name, err, c.want)
		}
	}
}
