package docker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/verify/verify/internal/stage/build/inputs"
)

func TestWhatADockerfileReads(t *testing.T) {
	for text, want := range map[string]string{
		"FROM a AS b\ncopy --chown=1 x y/*.go /z\nFROM b\nCOPY --from=b /z /z":      "{[x y/*.go] [a] false}",
		"FROM a\nCOPY x \\\n# note\n  y /z\nADD [\"j\", \"/k\"]":                    "{[x y j] [a] false}",
		"ARG V=1\nARG B\nFROM ${B}:$V\nCOPY --from=other:2 /a /b":                   "{[] [given:1 other:2] false}",
		"ARG V=1\nARG I=a:${V}\nFROM $I\nRUN --mount=type=cache,from=b,target=/c x": "{[] [a:1 b] false}",
		"FROM a:${V%.*}":                                "{[] [a:] true}",
		"FROM scratch\nCOPY $DIR /x":                    "{[.] [] false}",
		"FROM a\nRUN --mount=target=/src make":          "{[.] [a] false}",
		"FROM a\nRUN --mount=type=cache,target=/c make": "{[] [a] false}",
		"FROM a\nRUN <<EOF\nEOF":                        "{[.] [a] false}",
		"FROM a\nADD https://example.com/x /x":          "{[] [a] true}",
	} {
		if got := fmt.Sprint(scanDockerfile(text, map[string]string{"B": "given"})); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestWhichChangesCount(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	sum := func() string {
		h := inputs.NewHasher(nil)
		if err := hashContext(h, dir, filepath.Join(dir, "Dockerfile"), []string{"src/", "*.txt"}); err != nil {
			t.Fatal(err)
		}
		return h.Sum()
	}
	write(".dockerignore", "src/logs\n!src/logs/kept")
	write("src/logs/first", "")
	for _, c := range []struct {
		file   string
		counts bool
	}{{"src/a", true}, {"new.txt", true}, {"Dockerfile", true}, {"src/logs/kept", true}, {"src/logs/other", false}, {"elsewhere", false}} {
		before := sum()
		write(c.file, "changed")
		if (sum() != before) != c.counts {
			t.Errorf("%s should count: %t", c.file, c.counts)
		}
	}
}
