package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verify/verify/pkg/config"
)

// TestCompose has a project in each file of testdata, whose first part is the config that it should get. UPDATE_GOLDEN rewrites those.
func TestCompose(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar") // the pattern is well-formed
	// There is no helm, so the integration tests have the charts that it renders.
	tools := t.TempDir()
	for _, name := range []string{"go", "npm"} {
		check(t, os.WriteFile(filepath.Join(tools, name), nil, 0o700))
	}
	t.Setenv("PATH", tools)
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			project, err := txtar.ParseFile(file)
			check(t, err)
			file, err := filepath.Abs(file)
			check(t, err)
			dir := filepath.Join(t.TempDir(), "My Project")
			check(t, os.Mkdir(dir, 0o700))
			check(t, txtar.Write(project, dir))
			t.Chdir(dir)

			got, err := Compose(t.Context())
			check(t, err)
			if os.Getenv("UPDATE_GOLDEN") != "" {
				project.Comment = []byte(got.Text)
				check(t, os.WriteFile(file, txtar.Format(project), 0o600))
			}
			if diff := cmp.Diff(string(project.Comment), got.Text); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			check(t, got.Write("verify.yaml"))
			_, err = config.Load(t.Context(), config.Options{})
			check(t, err)
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
