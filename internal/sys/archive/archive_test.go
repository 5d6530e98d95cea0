package archive_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/sys/archive"
)

func pack(t *testing.T, headers ...tar.Header) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, header := range headers {
		if err := w.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(bytes.Repeat([]byte("x"), int(header.Size)))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// unpack lists the files of the folder's parent, so that an escape would show.
func unpack(t *testing.T, packed []byte) (files []string, err error) {
	parent := t.TempDir()
	u := archive.Unpacker{Dir: filepath.Join(parent, "in"), Limit: 1000}
	_ = os.Mkdir(u.Dir, 0o755)
	err = u.Unpack(bytes.NewReader(packed), "/top")
	_ = fs.WalkDir(os.DirFS(parent), ".", func(name string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); !entry.IsDir() {
			files = append(files, name+" "+info.Mode().String()[:4])
		}
		return nil
	})
	return files, err
}

func TestOnlyFilesAreWritten(t *testing.T) {
	files, err := unpack(t, pack(t,
		tar.Header{Name: "./", Typeflag: tar.TypeDir},
		tar.Header{Name: "a/run", Size: 3, Mode: 0o4700},
		tar.Header{Name: "same", Typeflag: tar.TypeLink, Linkname: "a/run"},
		tar.Header{Name: "up", Typeflag: tar.TypeSymlink, Linkname: "../.."},
		tar.Header{Name: "up/through", Size: 1},
		tar.Header{Name: "pipe", Typeflag: tar.TypeFifo},
	))
	if diff := cmp.Diff([]string{"in/top/a/run -rwx", "in/top/same -rw-", "in/top/up/through -rw-"}, files); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		header tar.Header
		want   string
	}{
		"parent":      {tar.Header{Name: "../../out", Size: 1}, "outside"},
		"absolute":    {tar.Header{Name: "/out", Size: 1}, "outside"},
		"link":        {tar.Header{Name: "out", Typeflag: tar.TypeLink, Linkname: "../../secret"}, "outside"},
		"size":        {tar.Header{Name: "big", Size: 401}, "limit of 1000B"},
		"size, again": {tar.Header{Name: "twin", Typeflag: tar.TypeLink, Linkname: "first"}, "limit of 1000B"},
	} {
		files, err := unpack(t, pack(t, tar.Header{Name: "first", Size: 600}, c.header))
		if !errors.Is(err, archive.ErrRefused) || !strings.Contains(err.Error(), c.want) || len(files) != 1 {
			t.Errorf("%s: got %v and %v", name, files, err)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	packed := pack(t, tar.Header{Name: "a", Size: 512}, tar.Header{Name: "b", Size: 3})
	for size := 0; size < len(packed); size += 128 {
		if _, err := unpack(t, packed[:size]); err == nil || errors.Is(err, archive.ErrRefused) {
			t.Errorf("cut at %d: got %v", size, err)
		}
	}
}
