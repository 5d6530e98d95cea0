package ignore

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
)

// A walk passes over such a folder, so a mistake here would hide all that it holds.
func TestAFolderIgnoredWithItsContentHoldsNothingThatABuilderIsSent(t *testing.T) {
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 1, 4)
	pattern := rapid.Custom(func(t *rapid.T) string {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "*", "**"}), 1, 3).Draw(t, "parts")
		return rapid.SampledFrom([]string{"", "!"}).Draw(t, "sign") + strings.Join(parts, "/")
	})
	proptest.CheckTimes(t, 10_000, func(t *rapid.T) {
		d, err := NewDocker(rapid.SliceOfN(pattern, 1, 4).Draw(t, "patterns"))
		if err != nil {
			t.Fatal(err)
		}
		parts := names.Draw(t, "path")
		for i := range parts {
			_, withContent := d.Match(filepath.Join(parts[:i+1]...))
			if withContent && (!d.isIgnoredByCurrentDocker(parts) || !d.isIgnoredByDocker20(parts)) {
				t.Fatalf("%v is passed over, but a builder is sent %v", parts[:i+1], parts)
			}
		}
	})
}
