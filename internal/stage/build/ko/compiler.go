package ko

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/verify/verify/internal/sys/tool"
)

// compiler runs go for one platform.
type compiler struct {
	runner tool.Runner
	flags  []string
	// pattern picks the main package.
	pattern string
}

func (k *koBuilder) compilerFor(platform string) (compiler, error) {
	target, err := v1.ParsePlatform(platform)
	if err != nil {
		return compiler{}, err
	}
	env := []string{"CGO_ENABLED=0", "GOOS=" + target.OS, "GOARCH=" + target.Architecture}
	if target.Architecture == "arm" && target.Variant != "" {
		env = append(env, "GOARM="+strings.TrimPrefix(target.Variant, "v"))
	}
	env = append(env, k.settings.Env...)

	// A commit's stamp would change the image without a change to its sources.
	flags := append([]string{"-trimpath", "-buildvcs=false"}, k.settings.Flags...)
	if len(k.settings.Ldflags) > 0 {
		flags = append(flags, "-ldflags="+strings.Join(k.settings.Ldflags, " "))
	}

	dir := filepath.Join(k.job.Dir, k.settings.Dir)
	runner := tool.Runner{Dir: dir, Env: env, Sink: k.job.Sink}
	return compiler{runner: runner, flags: flags, pattern: k.mainPattern(dir)}, nil
}

func (k *koBuilder) mainPattern(dir string) string {
	main := k.settings.Main
	if importPath, hasScheme := strings.CutPrefix(k.job.Artifact.Image, Scheme); hasScheme {
		return cmp.Or(main, importPath)
	}
	if _, err := os.Stat(filepath.Join(dir, main)); err == nil {
		return "./" + main // or go would look for cmd/app in its own library
	}
	return main
}

// goPackage is the part of `go list -json` that says what a package is made from.
type goPackage struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	Module                struct{ Sum, GoMod string }
	DefaultGODEBUG        string
	EmbedPatterns         []string
	// ForTest is set on a package as it is compiled for the tests of that one.
	ForTest                                                          string
	TestGoFiles, XTestGoFiles, TestEmbedPatterns, XTestEmbedPatterns []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

const goPackageFields = "ImportPath,Name,Dir,Standard,DepOnly,Module,DefaultGODEBUG,EmbedPatterns," +
	"ForTest,TestGoFiles,XTestGoFiles,TestEmbedPatterns,XTestEmbedPatterns," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"

func (p goPackage) files() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

// isImmutable reports whether the package cannot change without its version.
func (p goPackage) isImmutable() bool {
	isVendored := strings.Contains(filepath.ToSlash(p.Dir), "/vendor/")
	return p.Standard || p.Module.Sum != "" && !isVendored
}

// listAll returns the packages that the arguments pick, and all that they are built from.
func (c compiler) listAll(ctx context.Context, args []string) (all []goPackage, err error) {
	out, err := c.runner.Output(ctx, slices.Concat([]string{"go", "list", "-deps", "-json=" + goPackageFields}, c.flags, args)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var listed goPackage
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		all = append(all, listed)
	}
	return all, nil
}

// list returns the main package, and all that it is built from.
func (c compiler) list(ctx context.Context) (main goPackage, all []goPackage, err error) {
	all, err = c.listAll(ctx, []string{c.pattern})
	if err != nil {
		return goPackage{}, nil, err
	}
	mains := slices.DeleteFunc(slices.Clone(all), func(p goPackage) bool { return p.Name != "main" || p.DepOnly })
	if len(mains) != 1 {
		return goPackage{}, nil, fmt.Errorf("%s in %s holds %d main packages; `main` must pick one", c.pattern, c.runner.Dir, len(mains))
	}
	return mains[0], all, nil
}

// toolchain gives go's version with those of its settings that change what it makes, and the path of its go.work if it has one.
func (c compiler) toolchain(ctx context.Context) (settings, workspace string, err error) {
	out, err := c.runner.Output(ctx, "go", "env",
		"GOVERSION", "GOWORK", "GOFLAGS", "GOEXPERIMENT", "GOFIPS140", "CC", "CGO_CFLAGS", "CGO_LDFLAGS",
		"GOAMD64", "GOARM64", "GOARM", "GO386", "GOPPC64", "GORISCV64", "GOMIPS", "GOMIPS64")
	version, rest, _ := strings.Cut(out, "\n")
	workspace, rest, _ = strings.Cut(rest, "\n")
	if workspace == "off" {
		workspace = ""
	}
	return version + "\n" + rest, workspace, err
}

func (c compiler) compile(ctx context.Context, main goPackage, binary string) error {
	target := c.pattern
	if strings.Contains(target, "...") {
		target = main.ImportPath
	}
	return c.runner.Run(ctx, slices.Concat([]string{"go", "build", "-o", binary}, c.flags, []string{target})...)
}
