package ko

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
)

// HashSources goes on after an error, so that as much as possible is watched.
func (k *koBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	h.Pairs(k.settings.Labels)
	var errs []error
	for _, platform := range k.platforms {
		errs = append(errs, k.hashProgram(ctx, h, platform))
	}
	return true, errors.Join(errs...)
}

func (k *koBuilder) hashProgram(ctx context.Context, h *inputs.Hasher, platform string) error {
	compiler, err := k.compilerFor(platform)
	if err != nil {
		return err
	}
	main, packages, err := compiler.list(ctx)
	if err != nil {
		return err
	}
	k.mains[platform] = main

	toolchain, err := compiler.toolchain(ctx)
	errs := []error{err}
	h.Text(slices.Concat([]string{"ko", toolchain}, compiler.runner.Env, compiler.flags)...)
	for _, p := range packages {
		errs = append(errs, hashPackage(h, p))
	}
	h.Text(path.Base(main.ImportPath))
	h.Watch(watch.Path(filepath.Join(main.Dir, dataFolder)))
	errs = append(errs, h.File("profile", filepath.Join(main.Dir, "default.pgo")), walkData(main.Dir, h.Content))
	return errors.Join(errs...)
}

func hashPackage(h *inputs.Hasher, p goPackage) error {
	h.Text(p.ImportPath, p.Module.Sum)
	if p.isImmutable() {
		return nil
	}
	watchPackage(h, p)
	var errs []error
	for _, file := range p.files() {
		errs = append(errs, h.Content(file, filepath.Join(p.Dir, file)))
	}
	errs = append(errs, h.File("go.mod", p.Module.GoMod))
	return errors.Join(errs...)
}

// watchPackage also covers files that the package does not have yet.
func watchPackage(h *inputs.Hasher, p goPackage) {
	h.Watch(watch.Under(p.Dir, "*.{go,c,cc,cpp,h,s,syso}").Less(p.Dir, "*_test.go"))
	for _, file := range p.EmbedFiles {
		top, _, _ := strings.Cut(file, "/")
		h.Watch(watch.Path(filepath.Join(p.Dir, top)))
	}
	if p.Module.GoMod != "" {
		h.Watch(watch.Path(filepath.Join(filepath.Dir(p.Module.GoMod), "go.sum")))
	}
}

func (k *koBuilder) Bases(ctx context.Context) (string, error) {
	var digests strings.Builder
	for _, platform := range k.platforms {
		base, err := k.base(ctx, platform)
		if err != nil {
			return "", err
		}
		digest, err := base.Digest()
		if err != nil {
			return "", err
		}
		digests.WriteString(digest.String())
	}
	return digests.String(), nil
}
