package helm

import (
	"strings"
	"testing"
	"time"
)

func TestTimeoutIn(t *testing.T) {
	for flags, want := range map[string]time.Duration{
		"--wait": 0, "--timeout": 0, "--timeout=soon": 0,
		"--timeout 15m --wait": 15 * time.Minute, "--timeout=1m --timeout=90s": 90 * time.Second,
	} {
		if got := timeoutIn(strings.Fields(flags)); got != want {
			t.Errorf("%s: got %s, want %s", flags, got, want)
		}
	}
}
