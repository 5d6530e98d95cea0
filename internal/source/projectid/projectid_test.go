package projectid

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCheckoutsOfOneProjectShareItsID(t *testing.T) {
	t.Chdir(t.TempDir())
	origin := func(url string) string { return "[core]\n\turl = other\n[remote \"origin\"]\n\turl = " + url + "\n" }
	for name, content := range map[string]string{
		"https/.git/config":                origin("https://token:secret@Example.com/team/shop.git"),
		"scp/.git/config":                  "[remote \"fork\"]\n\turl = git@example.com:me/shop\n" + origin("git@example.com:team/shop.git"),
		"ssh/.git/config":                  "[remote \"upstream\"]\n\turl = ssh://git@example.com:2222/team/shop/\n",
		"clone/.git/config":                origin("../https"),
		"worktree/.git":                    "gitdir: ../https/.git/worktrees/a\n",
		"https/.git/worktrees/a/commondir": "../..\n",
		"bank/.git/config":                 origin("https://example.com/team/bank"),
		"local/.git/config":                "",
		"local-clone/.git/config":          origin("../local/.git"),
		"loop/.git/config":                 origin("../loop"),
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	projects := [][]string{
		{"https", "scp", "ssh", "clone", "worktree"},
		{"https/api", "scp/api"},
		{"bank"},
		{"local", "local-clone"},
		{"loop"},
		{"plain", "./plain/"},
		{"other"},
	}
	seen := map[string]string{}
	for _, folders := range projects {
		id := Of(folders[0])
		if earlier, isTaken := seen[id]; isTaken {
			t.Errorf("%s has the id of %s", folders[0], earlier)
		}
		seen[id] = folders[0]
		for _, folder := range folders[1:] {
			if Of(folder) != id {
				t.Errorf("%s should have the id of %s", folder, folders[0])
			}
		}
	}
}

func TestASharedConfigIsNotAProject(t *testing.T) {
	t.Chdir(t.TempDir())
	for config, want := range map[string]string{"verify.yaml": ".", "shop/verify.yaml": "shop", "../templates/verify.yaml": "."} {
		if got := FolderOf(config); got != want {
			t.Errorf("%s: got %q, want %q", config, got, want)
		}
	}
}
