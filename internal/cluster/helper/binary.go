// Package helper puts a small program into pods, and talks to it. That program restarts an application with new files,
// and holds a test until it is told to begin. It needs nothing of the container's image, not even a shell.
package helper

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/moby/sys/atomicwriter"

	"github.com/verify/verify/internal/sys/scratch"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/result"
)

// Architectures are those of the nodes that the helper can run on.
var Architectures = []string{"amd64", "arm64"}

//go:embed filesum/*.go program/*.go wire/*.go
var source embed.FS

// goMod makes the source a module of its own, in which its import paths still hold.
const goMod = "module github.com/verify/verify/internal/cluster/helper\n\ngo 1.24\n"

// sourceFiles maps their paths to their content.
var sourceFiles = sync.OnceValue(func() map[string]string {
	files := map[string]string{"go.mod": goMod}
	// Neither can fail on what is embedded.
	names, _ := fs.Glob(source, "*/*.go")
	for _, name := range names {
		if content, _ := source.ReadFile(name); !strings.HasSuffix(name, "_test.go") {
			files[name] = string(content)
		}
	}
	return files
})

// FileName is that of the compressed helper, in a release's archive and in the cache. It changes with the helper's source.
func FileName(architecture string) string {
	return fmt.Sprintf("verify-helper-%.6x-linux-%s.gz", sha256.Sum256(fmt.Append(nil, sourceFiles())), architecture)
}

// load finds the compressed helper beside this program or in the cache, and else compiles it.
func load(ctx context.Context, architecture string, sink result.Sink) ([]byte, error) {
	name := FileName(architecture)
	if packed, err := readBesideProgram(name); err == nil {
		return packed, nil
	}
	cache, cacheErr := os.UserCacheDir()
	cached := filepath.Join(cache, "verify", "helpers-v1", name)
	if packed, err := os.ReadFile(cached); err == nil && cacheErr == nil {
		return packed, nil
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%s is not beside this program, and there is no go to compile it; the release's archive has it", name)
	}
	sink.Progressf("compiling the helper for linux/%s, which is done only once", architecture)
	packed, err := Compile(ctx, architecture)
	if err == nil && cacheErr == nil && os.MkdirAll(filepath.Dir(cached), 0o750) == nil {
		_ = atomicwriter.WriteFile(cached, packed, 0o600) // it can be compiled again
	}
	return packed, err
}

func readBesideProgram(name string) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// A package manager may have put only a link on the PATH.
	program, err = filepath.EvalSymlinks(program)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(filepath.Dir(program), name))
}

// Compile gives the compressed helper for Linux.
func Compile(ctx context.Context, architecture string) ([]byte, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	for name, content := range sourceFiles() {
		if err := os.MkdirAll(filepath.Join(folder.Path, path.Dir(name)), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(folder.Path, name), []byte(content), 0o600); err != nil {
			return nil, err
		}
	}
	// The user's own settings are meant for the user's own programs.
	env := []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + architecture, "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=mod", "GOWORK=off"}
	compiler := tool.Runner{Dir: folder.Path, Env: env}
	_, err = compiler.Output(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "helper", "./program")
	if err != nil {
		return nil, fmt.Errorf("cannot compile the helper: %w", err)
	}
	program, err := os.ReadFile(filepath.Join(folder.Path, "helper"))
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err = compressor.Write(program)
	err = errors.Join(err, compressor.Close())
	return packed.Bytes(), err
}
