package ko

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheProgramIsOnThePath(t *testing.T) {
	for base, want := range map[string]string{"": "PATH=/ko-app", "A=1 PATH=/bin B=2": "A=1 PATH=/bin:/ko-app B=2"} {
		if got := strings.Join(withAppOnPath(strings.Fields(base)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinksInTheDataAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.Mkdir("kodata", 0o755), os.Mkdir("assets", 0o755), os.WriteFile("assets/file", nil, 0o644),
		os.Symlink("../assets", "kodata/folder"), os.Symlink("../assets/file", "kodata/single"))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	visit := func(name, _ string) error {
		names = append(names, name)
		return nil
	}
	if err := walkData(".", visit); err != nil || !slices.Equal(names, []string{"var/run/ko/folder/file", "var/run/ko/single"}) {
		t.Errorf("got %v and %v", names, err)
	}

	if err := os.Symlink("../kodata", filepath.Join("assets", "loop")); err != nil {
		t.Fatal(err)
	}
	if err := walkData(".", visit); err == nil || !strings.Contains(err.Error(), "leads back") {
		t.Errorf("a loop gave %v", err)
	}
}
