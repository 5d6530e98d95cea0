package watch_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/verify/verify/internal/sys/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type tree struct {
	*testing.T
	dir     string
	watcher *watch.Watcher
	saves   int
}

func (t *tree) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *tree) at(name string) string { return filepath.Join(t.dir, name) }

func (t *tree) write(name, content string) {
	t.check(os.MkdirAll(filepath.Dir(t.at(name)), 0o755))
	t.check(os.WriteFile(t.at(name), []byte(content), 0o644))
}

// sees ends with a save of its own, so that it need not wait to know that nothing else was seen.
func (t *tree) sees(want ...string) {
	t.Helper()
	t.saves++
	t.write("last", fmt.Sprint(t.saves))
	var got []string
	for !slices.Contains(got, "last") || len(got) <= len(want) {
		select {
		case change := <-t.watcher.Changes:
			for _, path := range change.Paths {
				got = append(got, filepath.ToSlash(strings.TrimPrefix(path, t.dir+string(filepath.Separator))))
			}
			got = slices.Compact(slices.Sorted(slices.Values(got)))
		case <-time.After(time.Minute):
			t.Fatalf("saw only %v of %v", got, want)
		}
	}
	if want = slices.Sorted(slices.Values(append(want, "last"))); !slices.Equal(got, want) {
		t.Fatalf("saw %v, want %v", got, want)
	}
}

func TestChangesOfContentAreSeenAndNothingElse(t *testing.T) {
	for _, poll := range []bool{false, true} {
		t.Run(fmt.Sprint("poll=", poll), func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			f := &tree{T: t, dir: t.TempDir()}
			f.write("src/a", "a")
			f.write("shared/target", "1")
			f.write("k8s/app.yaml", "1")
			f.check(os.Symlink(f.at("shared/target"), f.at("src/link")))
			f.check(os.Symlink(f.at("src"), f.at("src/loop")))
			f.watcher = watch.Start(ctx, watch.Options{Poll: poll, Own: []string{f.at("src/reports")}, FellBack: func(err error) { t.Error(err) }})
			defer func() { stop(); <-f.watcher.Changes }()
			sources := watch.Path(f.at("src")).Less(f.at("src"), "*.md", "vendor")
			f.watcher.Track([]watch.Input{sources, watch.Glob(f.at("k8s/*.yaml")), watch.Path(f.at("not/yet/there")), watch.Path(f.at("last"))})
			before := f.watcher.Digest(sources)

			f.write("src/a", "a")
			for _, name := range []string{"src/.a.swp", "src/a~", "src/.git/index", "src/x.md", "src/vendor/x", "src/reports/x", "k8s/x.txt", "k8s/sub/x.yaml", "beside"} {
				f.write(name, "x")
			}
			if f.sees(); f.watcher.Digest(sources) != before {
				t.Error("the digest has changed")
			}

			f.write("new", "b")
			f.check(os.Rename(f.at("new"), f.at("src/a")))
			f.write("src/new/deep/file", "x")
			f.write("shared/target", "2")
			f.write("k8s/more.yaml", "x")
			f.write("not/yet/there", "x")
			if f.sees("src/a", "src/new/deep/file", "src/link", "k8s/more.yaml", "not/yet/there"); f.watcher.Digest(sources) == before {
				t.Error("the digest is the same")
			}

			f.check(os.RemoveAll(f.at("src/new")))
			f.check(os.Chmod(f.at("src/a"), 0o755))
			f.check(os.Rename(f.at("k8s"), f.at("old")))
			f.sees("src/a", "src/new/deep/file", "k8s/app.yaml", "k8s/more.yaml")

			f.write("other/yet/there", "y")
			f.check(os.Rename(f.at("not"), f.at("gone")))
			f.check(os.Symlink(f.at("other"), f.at("not")))
			f.sees("not/yet/there")

			var burst []string
			for i := range 200 {
				burst = append(burst, fmt.Sprintf("src/new/%d/file", i))
				f.write(burst[i], "x")
			}
			f.write("k8s/app.yaml", "2")
			f.sees(append(burst, "k8s/app.yaml")...)
			f.write("src/new/7/file", "y")
			f.sees("src/new/7/file")
		})
	}
}

func TestAFolderIsStillWatchedAfterItHasMoved(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	f := &tree{T: t, dir: t.TempDir()}
	f.write("src/a/deep/file", "a")
	f.write("src/b/deep/file", "b")
	f.watcher = watch.Start(ctx, watch.Options{FellBack: func(err error) { t.Error(err) }})
	defer func() { stop(); <-f.watcher.Changes }()
	f.watcher.Track([]watch.Input{watch.Path(f.at("src")), watch.Path(f.at("last"))})
	move := func(from, to string) { f.check(os.Rename(f.at(from), f.at(to))) }
	seesAnEditOf := func(name string) {
		t.Helper()
		f.write(name, fmt.Sprint("edit ", f.saves))
		f.sees(name)
	}

	move("src/a", "src/c")
	f.sees("src/a/deep/file", "src/c/deep/file")
	seesAnEditOf("src/c/deep/file")

	t.Log("two folders change places")
	move("src/b", "between")
	move("src/c", "src/b")
	move("between", "src/c")
	f.sees("src/b/deep/file", "src/c/deep/file")
	seesAnEditOf("src/b/deep/file")
	seesAnEditOf("src/c/deep/file")
}
