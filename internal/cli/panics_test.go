package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/safe"
)

type explosiveReader struct{}

func (explosiveReader) Read([]byte) (int, error) { panic("boom") }

func TestAPanicBeforeTheRunIsAMessageAReportAndExit3(t *testing.T) {
	reports := t.TempDir()
	for _, args := range [][]string{{"lint", "-f", "-"}, {"render", "-f", "-"}, {"run", "-f", "-", "--report-dir", reports}} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), "verify", args, explosiveReader{}, &stdout, &stderr)
		said := stderr.String()
		if code != exit.Trouble || !strings.HasPrefix(said, "verify: internal error: boom\n") || !strings.Contains(said, "panics_test.go") {
			t.Errorf("%v: exit %d, stderr:\n%s", args, code, said)
		}
	}
	report, err := os.ReadFile(filepath.Join(reports, "report.json"))
	if err != nil || !strings.Contains(string(report), `"error": "internal error: boom"`) {
		t.Errorf("report: %s, error: %v", report, err)
	}
}

func TestABackgroundPanicStopsACommandThatHasNoSupervisor(t *testing.T) {
	root := &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) error {
		safe.Go(cmd.Context(), func() { panic("boom") })
		<-cmd.Context().Done()
		return nil
	}}
	if _, err := execute(t.Context(), root, []string{}); exit.Of(err) != exit.Trouble || safe.As(err) == nil {
		t.Errorf("got %v", err)
	}
}
