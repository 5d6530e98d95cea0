package kubectlflags

import (
	"strings"
	"testing"
)

// FuzzForApply wants a flag that cannot be followed to be refused, whatever comes before it.
func FuzzForApply(f *testing.F) {
	f.Add("--namespace=a -l app=b --validate=warn --force -v 3")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Fields(line)
		if _, err := ForApply(words); err != nil {
			return
		}
		if _, err := ForApply(append(words, "--prune")); err == nil {
			t.Errorf("--prune is accepted after %q", words)
		}
	})
}
