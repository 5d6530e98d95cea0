package links

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGlob(t *testing.T) {
	doubling := map[string]string{"k8s/start": "../level-0"}
	for level := range 30 {
		doubling[fmt.Sprintf("level-%d/a", level)] = fmt.Sprint("../level-", level+1)
		doubling[fmt.Sprintf("level-%d/b", level)] = fmt.Sprint("../level-", level+1)
	}
	for name, c := range map[string]struct {
		links   map[string]string
		want    []string
		refusal string
	}{
		"two links to a folder": {
			links: map[string]string{"k8s/a": "../base", "k8s/b": "../base", "k8s/dangling": "absent"},
			want:  []string{"k8s/a/app.yaml", "k8s/b/app.yaml"},
		},
		"a link to itself":    {links: map[string]string{"k8s/again": "."}, refusal: "again is a link to a folder that holds it"},
		"a loop of two":       {links: map[string]string{"k8s/a": "../base", "base/back": "../k8s"}, refusal: "back is a link to a folder"},
		"links that multiply": {links: doubling, refusal: "the limit of 100 paths"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(t, os.Mkdir("base", 0o755))
			check(t, os.WriteFile("base/app.yaml", nil, 0o644))
			for link, target := range c.links {
				check(t, os.MkdirAll(filepath.Dir(link), 0o755))
				check(t, os.Symlink(target, link))
			}
			got, err := Glob("k8s/**/*.yaml")
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
