package helm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestWhichChartsAreReadAndBuilt(t *testing.T) {
	const remote = "dependencies: [{repository: 'https://charts.example'}]"
	local := func(folder string) string { return "dependencies: [{repository: 'file://../" + folder + "'}]" }
	for name, test := range map[string]struct {
		files       map[string]string
		read, built []string
	}{
		"none":   {files: map[string]string{"c/Chart.yaml": "name: c"}, read: []string{"c"}},
		"remote": {files: map[string]string{"c/Chart.yaml": remote}, read: []string{"c"}, built: []string{"c"}},
		"nested": {
			files: map[string]string{"c/Chart.yaml": local("sub"), "sub/Chart.yaml": local("lib"), "lib/Chart.yaml": remote},
			read:  []string{"c", "lib", "sub"}, built: []string{"sub", "c"},
		},
		"a cycle": {
			files: map[string]string{"c/Chart.yaml": local("sub"), "sub/Chart.yaml": local("c")},
			read:  []string{"c", "sub"}, built: []string{"sub", "c"},
		},
		"requirements":        {files: map[string]string{"c/requirements.yaml": remote}, read: []string{"c"}, built: []string{"c"}},
		"packed requirements": {files: map[string]string{"c/requirements.yaml": remote, "c/charts/a.tgz": ""}, read: []string{"c"}},
		"local requirements": {
			files: map[string]string{"c/requirements.yaml": local("sub"), "c/charts/sub.tgz": "", "sub/Chart.yaml": "name: sub"},
			read:  []string{"c", "sub"}, built: []string{"c"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for path, text := range test.files {
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			release, err := readRelease(t, "deploy: {helm: {releases: [{name: r, chartPath: c}]}}", Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.read, release.Paths) + cmp.Diff(test.built, chartsToBuild("c"), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
