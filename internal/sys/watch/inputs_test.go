package watch_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/verify/verify/internal/sys/watch"
)

func (t *tree) watch(poll bool, inputs ...watch.Input) {
	ctx, stop := context.WithCancel(t.Context())
	t.watcher = watch.Start(ctx, watch.Options{Poll: poll, FellBack: func(err error) { t.Error(err) }})
	t.Cleanup(func() {
		stop()
		<-t.watcher.Changes
	})
	t.watcher.Track(append(inputs, watch.Path(t.at("last"))))
}

func (t *tree) git(args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", t.dir}, args...)...).Output()
	t.check(err)
	return string(out)
}

func TestPollingSeesAWriteThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	f := &tree{T: t, dir: t.TempDir()}
	longAgo := time.Now().Add(-time.Hour)
	f.write("src/a", "good")
	f.check(os.Chtimes(f.at("src/a"), longAgo, longAgo))
	// A file is read again anyway while its last change is recent.
	time.Sleep(2100 * time.Millisecond)
	f.watch(true, watch.Path(f.at("src")))
	f.write("src/a", "evil")
	f.check(os.Chtimes(f.at("src/a"), longAgo, longAgo))
	f.sees("src/a")
}

func TestAnExactInputHasModesLinksAndFolders(t *testing.T) {
	for _, poll := range []bool{false, true} {
		t.Run(fmt.Sprint("poll=", poll), func(t *testing.T) {
			t.Parallel()
			f := &tree{T: t, dir: t.TempDir()}
			f.write("src/a", "a")
			sources := watch.Path(f.at("src")).Less(f.at("src"), ".*").Exactly()
			f.watch(poll, sources)
			f.check(os.Chmod(f.at("src/a"), 0o444))
			f.check(os.Mkdir(f.at("src/empty"), 0o755))
			f.check(os.Symlink("nowhere", f.at("src/link")))
			f.write("src/.ignored", "x")
			f.write("src/a~", "x")
			f.sees("src/a", "src/empty", "src/link")

			before := f.watcher.Digest(sources)
			f.watcher.Reread()
			if f.watcher.Digest(sources) == before {
				t.Error("reading all again has missed the scratch file")
			}
		})
	}
}

func TestAGuessHasWhatGitLists(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	f := &tree{T: t, dir: t.TempDir()}
	f.git("init", "-q")
	f.write(".git/info/exclude", "private")
	f.write(".gitignore", "# note\n*.log\n!kept.log\n/t/top\nout/\nt/deep/**\n!t/deep/a\n{a,b}\n\\#x \ndist/\n*.js\n")
	f.write("t/sub/.gitignore", "/a\n!sub.log\nx/**/y\n")
	names := strings.Fields("a x.log kept.log top private {a,b} #x out/a out/forced out/kept.log deep/a deep/b " +
		"sub/a sub/top sub/out sub/sub.log sub/more/a sub/x/y sub/x/m/n/y sub/x/z")
	for _, name := range names {
		f.write("t/"+name, "1")
	}
	f.write("dist/bundle.js", "1")
	f.git("add", "-f", "t/out/forced")
	listed := strings.Fields(f.git("ls-files", "--cached", "--others", "--exclude-standard", "t"))
	listed = slices.DeleteFunc(listed, func(name string) bool { return filepath.Base(name) == ".gitignore" })

	f.watch(false, watch.Guess(f.at("t")), watch.Path(f.at("dist")).LessDroppings())
	for _, name := range append(names, "__pycache__/a.pyc", ".a.swp") {
		f.write("t/"+name, "2")
	}
	// A folder that is asked for counts, even if git ignores it.
	f.write("dist/bundle.js", "2")
	f.sees(append(listed, "dist/bundle.js")...)
}

func TestCatchingUpTellsAGuessFromAnInput(t *testing.T) {
	f := &tree{T: t, dir: t.TempDir()}
	f.write("t/script", "1")
	f.watch(true, watch.Guess(f.at("t")), watch.Path(f.at("t/script")))
	f.write("t/log", "x")
	if change := f.watcher.CatchUp(); change.IsCertain || !slices.Equal(change.CameOrWent, []string{f.at("t/log")}) {
		t.Errorf("a new file gave %+v", change)
	}
	f.write("t/script", "2")
	if change := f.watcher.CatchUp(); !change.IsCertain || len(change.CameOrWent) > 0 {
		t.Errorf("a saved script gave %+v", change)
	}
}
