package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
)

const (
	koScheme      = "ko://"
	koDefaultBase = "gcr.io/distroless/static:nonroot"
)

type koBuilder struct {
	*job
	// baseImages holds each platform's base, so that the cache's key and the build agree on it.
	baseImages map[string]v1.Image
	// mains holds each platform's main package, once that has been listed.
	mains map[string]goPackage
}

func newKoBuilder(j *job) *koBuilder {
	return &koBuilder{job: j, baseImages: map[string]v1.Image{}, mains: map[string]goPackage{}}
}

func (k *koBuilder) targets() []string {
	if len(k.platforms) == 0 {
		return []string{"linux/" + runtime.GOARCH}
	}
	return k.platforms
}

func (k *koBuilder) expand(texts ...string) (expanded []string, err error) {
	for _, text := range texts {
		// ko's own templates reach the environment through .Env.
		text, err := template.Expand(strings.ReplaceAll(text, ".Env.", "."), k.vars())
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, text)
	}
	return expanded, nil
}

// goCommand is how go is run for a platform, and the flags and package to give it.
func (k *koBuilder) goCommand(platform string) (run tool.Runner, flags []string, main string, err error) {
	target, err := v1.ParsePlatform(platform)
	if err != nil {
		return run, nil, "", err
	}
	env, envErr := k.expand(k.Ko.Env...)
	own, flagsErr := k.expand(k.Ko.Flags...)
	ldflags, ldflagsErr := k.expand(k.Ko.Ldflags...)
	run = tool.Runner{Dir: filepath.Join(k.dir, k.Ko.Dir), Sink: k.sink, Env: []string{"CGO_ENABLED=0", "GOOS=" + target.OS, "GOARCH=" + target.Architecture}}
	if target.Architecture == "arm" && target.Variant != "" {
		run.Env = append(run.Env, "GOARM="+strings.TrimPrefix(target.Variant, "v"))
	}
	run.Env = append(run.Env, env...)
	// A commit's stamp would change the image without a change to its sources.
	if flags = append([]string{"-trimpath", "-buildvcs=false"}, own...); len(ldflags) > 0 {
		flags = append(flags, "-ldflags="+strings.Join(ldflags, " "))
	}
	if main = k.Ko.Main; strings.HasPrefix(k.Image, koScheme) {
		main = cmp.Or(main, strings.TrimPrefix(k.Image, koScheme))
	} else if _, err := os.Stat(filepath.Join(run.Dir, main)); err == nil {
		main = "./" + main // or go would look for cmd/app in its own library
	}
	return run, flags, main, errors.Join(envErr, flagsErr, ldflagsErr)
}

// goPackage is the part of `go list -json` that says what a package is made from.
type goPackage struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	Module                *goModule

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

type goModule struct{ Sum, GoMod string }

// list returns the main package, and all that it is built from.
func (k *koBuilder) list(ctx context.Context, platform string) (main goPackage, all []goPackage, err error) {
	run, flags, pattern, err := k.goCommand(platform)
	if err != nil {
		return main, nil, err
	}
	const fields = "-json=ImportPath,Name,Dir,Standard,DepOnly,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"
	out, err := run.Output(ctx, slices.Concat([]string{"go", "list", "-deps", fields}, flags, []string{pattern})...)
	if err != nil {
		return main, nil, err
	}
	mains := 0
	for decoder := json.NewDecoder(strings.NewReader(out)); ; {
		var p goPackage
		if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return main, nil, err
		}
		if all = append(all, p); p.Name == "main" && !p.DepOnly {
			main, mains = p, mains+1
		}
	}
	if mains != 1 {
		return main, nil, fmt.Errorf("%s in %s holds %d main packages; `main` must pick one", pattern, run.Dir, mains)
	}
	k.mains[platform] = main
	return main, all, nil
}

func (k *koBuilder) sources(ctx context.Context, h *hasher) (bool, error) {
	labels, err := k.labels()
	h.pairs(labels)
	for _, platform := range k.targets() {
		err = errors.Join(err, k.hashProgram(ctx, h, platform))
	}
	return true, err
}

func (k *koBuilder) hashProgram(ctx context.Context, h *hasher, platform string) error {
	main, packages, err := k.list(ctx, platform)
	if err != nil {
		return err
	}
	run, flags, _, _ := k.goCommand(platform) // list has checked it
	settings, err := run.Output(ctx, "go", "env", "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOFIPS140", "CC", "CGO_CFLAGS", "CGO_LDFLAGS")
	h.text(slices.Concat([]string{"ko", settings}, run.Env, flags)...)
	for _, p := range packages {
		module := cmp.Or(p.Module, &goModule{})
		if h.text(p.ImportPath, module.Sum); p.Standard || module.Sum != "" && !strings.Contains(filepath.ToSlash(p.Dir), "/vendor/") {
			continue // these cannot change without their version
		}
		h.reads(watch.Under(p.Dir, "*.{go,c,cc,cpp,h,s,syso}").Less(p.Dir, "*_test.go"))
		for _, file := range p.EmbedFiles {
			top, _, _ := strings.Cut(file, "/")
			h.reads(watch.Path(filepath.Join(p.Dir, top)))
		}
		if module.GoMod != "" {
			h.reads(watch.Path(filepath.Join(filepath.Dir(module.GoMod), "go.sum")))
		}
		for _, file := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
			err = errors.Join(err, h.content(file, filepath.Join(p.Dir, file)))
		}
		err = errors.Join(err, h.file("go.mod", module.GoMod))
	}
	h.text(path.Base(main.ImportPath))
	h.reads(watch.Path(filepath.Join(main.Dir, "kodata")))
	return errors.Join(err, h.file("profile", filepath.Join(main.Dir, "default.pgo")), walkData(main.Dir, h.content))
}

func (k *koBuilder) labels() (map[string]string, error) {
	labels := map[string]string{}
	for key, value := range k.Ko.Labels {
		expanded, err := k.expand(key, value)
		if err != nil {
			return nil, err
		}
		labels[expanded[0]] = expanded[1]
	}
	return labels, nil
}

func (k *koBuilder) bases(ctx context.Context) (digests string, err error) {
	for _, platform := range k.targets() {
		base, err := k.base(ctx, platform)
		if err != nil {
			return "", err
		}
		digest, err := base.Digest()
		if digests += digest.String(); err != nil {
			return "", err
		}
	}
	return digests, nil
}

func (k *koBuilder) build(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var variants []variant
	for i, platform := range k.targets() {
		main, listed := k.mains[platform]
		if !listed {
			if main, _, err = k.list(ctx, platform); err != nil {
				return "", err
			}
		}
		run, flags, pattern, _ := k.goCommand(platform) // list has checked it
		if strings.Contains(pattern, "...") {
			pattern = main.ImportPath
		}
		binary := filepath.Join(scratch, fmt.Sprint(i))
		if err := run.Run(ctx, slices.Concat([]string{"go", "build", "-o", binary}, flags, []string{pattern})...); err != nil {
			return "", err
		}
		image, err := k.assemble(ctx, platform, main, binary)
		if err != nil {
			return "", err
		}
		variants = append(variants, variant{platform, image})
	}
	if k.push {
		return k.pushVariants(ctx, variants)
	}
	return k.archive(variants[0].image)
}
