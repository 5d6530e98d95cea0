package ko

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/filesum"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/scratch"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// fileMode is that of every file of the program's layer.
const fileMode = 0o555

// mirror compiles the program as a build would, and leaves the image out.
type mirror struct {
	builder *koBuilder
	began   time.Time
	// folder holds the latest binary, which has the number of its compile for a name.
	folder   *scratch.Folder
	compiles int
}

// Mirror implements builder.Mirrored.
func (k *koBuilder) Mirror() (builder.Mirror, error) {
	if len(k.platforms) > 1 {
		return nil, errors.New("it is built for several platforms")
	}
	return &mirror{builder: k, began: time.Now()}, nil
}

// Built does not know the binary's content, since the build may have been skipped.
func (m *mirror) Built(helper.Startup) (*helper.Files, error) {
	main, isListed := m.builder.mains[m.builder.platforms[0]]
	if !isListed {
		return nil, errors.New("its main package is not known")
	}
	err := filepath.Walk(filepath.Join(main.Dir, dataFolder), func(name string, info fs.FileInfo, err error) error {
		if err == nil && (watch.ChangeTime(info).After(m.began) || info.ModTime().After(m.began)) {
			return fmt.Errorf("%s changed during its last build", name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return filesOf(main, "")
}

func (m *mirror) Peek() (*helper.Files, error) { return nil, nil } //nolint:nilnil // only a compile can tell

func (m *mirror) Read(ctx context.Context, reads func(watch.Input), sink result.Sink) (*helper.Files, error) {
	compiler, err := m.builder.compilerFor(m.builder.platforms[0])
	if err != nil {
		return nil, err
	}
	compiler.runner.Sink = sink
	main, packages, err := compiler.list(ctx)
	if err != nil {
		return nil, err
	}
	h := inputs.NewHasher(reads)
	for _, p := range slices.DeleteFunc(packages, goPackage.isImmutable) {
		watchPackage(h, p)
		if p.Module.GoMod != "" {
			h.Watch(watch.Path(p.Module.GoMod).Exactly())
		}
	}
	if m.folder == nil {
		if m.folder, err = scratch.New(); err != nil {
			return nil, err
		}
	}
	binary := filepath.Join(m.folder.Path, strconv.Itoa(m.compiles+1))
	if err := compiler.compile(ctx, main, binary); err != nil {
		return nil, err
	}
	files, err := filesOf(main, binary)
	if err == nil {
		_ = os.Remove(filepath.Join(m.folder.Path, strconv.Itoa(m.compiles))) // there is none before the first
		m.compiles++
	}
	return files, err
}

func (m *mirror) CheckBases(ctx context.Context) error {
	// There is none for scratch.
	for platform, built := range m.builder.bases {
		now, err := m.builder.job.Registry.Fetch(ctx, m.builder.baseName(), platform)
		if err != nil {
			return err
		}
		was, wasErr := built.Digest()
		is, isErr := now.Digest()
		if err := errors.Join(wasErr, isErr); err != nil {
			return err
		}
		if is != was {
			return builder.ErrBaseChanged
		}
	}
	return nil
}

func (m *mirror) Close() {
	if m.folder != nil {
		m.folder.Remove()
	}
}

// filesOf describes the program's layer. binary is empty if it is not at hand.
func filesOf(main goPackage, binary string) (*helper.Files, error) {
	var entries []wire.Entry
	sources := map[string]string{}
	add := func(name, source string) (err error) {
		entry := wire.Entry{Path: "/" + name, Mode: fileMode}
		if source != "" {
			entry.Sum, err = filesum.Of(source)
			sources[entry.Sum] = source
		}
		entries = append(entries, entry)
		return err
	}
	if err := add(programOf(main), binary); err != nil {
		return nil, err
	}
	roots := []string{"/" + programOf(main)}
	err := walkData(main.Dir, func(name, source string) error {
		roots = append(roots, "/"+dataDirInImage)
		// The layer has no folders, so a runtime makes them.
		for folder := path.Dir(name); folder != dataDirInImage && name != dataDirInImage; folder = path.Dir(folder) {
			if entry := (wire.Entry{Path: "/" + folder, Mode: fs.ModeDir | 0o755}); !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
		return add(name, source)
	})
	return helper.NewFiles(entries, sources, roots), err
}
