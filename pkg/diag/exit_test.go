package diag_test

import (
	"strings"
	"testing"

	"github.com/verify/verify/pkg/diag"
)

func TestAnUnexplainedSIGKILLNamesTheMemoryLimit(t *testing.T) {
	for name, test := range map[string]struct {
		exit    diag.Exit
		wantFix string
	}{
		"SIGKILL with a limit": {diag.Exit{Code: 137, MemoryLimit: "24Mi"}, "memory limit of 24Mi"},
		"SIGKILL with none":    {diag.Exit{Code: 137}, "SIGKILL is often the kernel"},
		"another signal":       {diag.Exit{Code: 139, MemoryLimit: "24Mi"}, "are crashes"},
	} {
		t.Run(name, func(t *testing.T) {
			got := diag.Judge(test.exit).Diagnosis
			if got.Code != "killed-by-signal" || !strings.Contains(got.Fix, test.wantFix) {
				t.Errorf("got %s with the fix %q, want killed-by-signal with %q", got.Code, got.Fix, test.wantFix)
			}
		})
	}
}
