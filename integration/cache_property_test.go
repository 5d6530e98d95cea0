//go:build integration

package integration

import (
	"archive/tar"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/pkg/config"
)

var (
	cacheSeeds     = flag.Int("cache.seeds", 6, "how many contexts TestAnEqualKeyMeansAnEqualImage tries with each builder")
	cacheFirstSeed = flag.Int("cache.first", 1, "the first of those seeds")
)

// editsPerContext are tried, and those that leave the key as it is are kept. So two builds check them all.
const editsPerContext = 25

func TestAnEqualKeyMeansAnEqualImage(t *testing.T) {
	t.Parallel()
	if os.Getenv("VERIFY_TEST_STATE") == "" {
		t.Skip("needs the built-in cluster's Docker engine")
	}
	var compared, keptEdits atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d pairs of images compared, across %d edits that kept the key", compared.Load(), keptEdits.Load())
		if compared.Load() == 0 {
			t.Error("no context could be built")
		}
	})
	for seed := *cacheFirstSeed; seed < *cacheFirstSeed+*cacheSeeds; seed++ {
		for _, useBuildKit := range []bool{false, true} {
			t.Run(fmt.Sprintf("seed=%d,BuildKit=%t", seed, useBuildKit), func(t *testing.T) {
				random := contextMaker{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), useBuildKit: useBuildKit}
				first := random.context()
				want, err := first.imageContent(t)
				if err != nil {
					t.Skipf("the builder refuses this context: %v", err)
				}
				key := first.key(t)
				last := first
				for range editsPerContext {
					edited := random.edit(last)
					if !maps.Equal(edited.entries, last.entries) && edited.key(t) == key {
						last = edited
						keptEdits.Add(1)
					}
				}
				got, err := last.imageContent(t)
				compared.Add(1)
				if diff := cmp.Diff(want, got); err != nil || diff != "" {
					t.Errorf("the image changed (%v):\n%s\nthe context was:\n%v\nand changed so:\n%s",
						err, diff, first.entries, cmp.Diff(first.entries, last.entries))
				}
			})
		}
	}
}

// key is that of a fresh copy of the context.
func (c buildContext) key(t *testing.T) string {
	job := builder.Job{Dir: c.write(t), Local: config.LocalBuild{UseBuildkit: &c.useBuildKit}, Templates: &template.Set{}}
	imageBuilder := must(docker.Kind.New(job))
	h := inputs.NewHasher(nil)
	complete, err := imageBuilder.HashSources(t.Context(), h)
	if err != nil || !complete {
		t.Fatalf("the build would never be skipped (%v): %v", err, c.entries)
	}
	for _, base := range must(imageBuilder.Bases(t.Context())) {
		h.Text(base.Identity)
	}
	return h.Sum()
}

// imageContent builds a fresh copy of the context without any cache, and describes each entry under /out.
func (c buildContext) imageContent(t *testing.T) (map[string]string, error) {
	name := fmt.Sprintf("verify-test-%x", rand.Uint64())
	build := exec.Command("docker", "build", "--no-cache", "--force-rm", "--tag", name, c.write(t))
	build.Env = append(os.Environ(), fmt.Sprint("DOCKER_BUILDKIT=", c.useBuildKit))
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out[max(len(out)-200, 0):])
	}
	defer func() { must(exec.Command("docker", "rmi", name).Output()) }()
	must(exec.Command("docker", "create", "--name", name, "--network=none", name, "none").Output())
	defer func() { must(exec.Command("docker", "rm", name).Output()) }()

	content := map[string]string{}
	archive := tar.NewReader(strings.NewReader(string(must(exec.Command("docker", "export", name).Output()))))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return content, nil
		}
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(header.Name, "out") {
			content[header.Name] = fmt.Sprintf("%v %s %q", header.FileInfo().Mode(), header.Linkname, must(io.ReadAll(archive)))
		}
	}
}

// write makes a fresh copy of the context.
func (c buildContext) write(t *testing.T) (dir string) {
	dir = t.TempDir()
	for _, name := range c.names() {
		entry, path := c.entries[name], filepath.Join(dir, name)
		var err error
		switch {
		case entry.Mode&os.ModeSymlink != 0:
			err = os.Symlink(entry.Text, path)
		case entry.Mode.IsDir():
			err = errors.Join(os.Mkdir(path, 0o700), os.Chmod(path, entry.Mode))
		default:
			err = errors.Join(os.WriteFile(path, []byte(entry.Text), 0o600), os.Chmod(path, entry.Mode))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
