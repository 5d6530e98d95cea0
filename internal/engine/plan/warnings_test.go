package plan

import (
	"slices"
	"testing"
)

func TestWarningsWithTheSameTextAreOneLine(t *testing.T) {
	for name, test := range map[string]struct{ warnings, want []string }{
		"none":      {nil, nil},
		"different": {[]string{"a: x", "b: y", "z"}, []string{"a: x", "b: y", "z"}},
		"equal":     {[]string{"z", "a: x", "z", "a: x"}, []string{"z", "a: x"}},
		"two":       {[]string{"a: x: 1", "z", "b: x: 1", "c: x: 2"}, []string{"a, b: x: 1", "z", "c: x: 2"}},
		"many":      {[]string{"f:1:2: x", "f:2:2: x", "f:3:2: x", "f:4:2: x", "f:5:2: x"}, []string{"f:1:2, f:2:2, f:3:2 and 2 more: x"}},
	} {
		if got := foldWarnings(test.warnings); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
