package ko

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
)

// HashSources goes on after an error, so that as much as possible is watched.
func (k *koBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	// Such files reach the image only through a hook, whose output Go then names.
	if listed := k.settings.DependenciesSettings(); listed != nil {
		h.WatchGlobs(k.job.Dir, listed.Paths, listed.Ignore)
	}
	h.Pairs(k.settings.Labels)
	allComplete := true
	var errs []error
	for _, platform := range k.platforms {
		complete, err := k.hashProgram(ctx, h, platform)
		allComplete = allComplete && complete
		errs = append(errs, err)
	}
	return allComplete, errors.Join(errs...)
}

// layoutVersion goes up when the same program comes to give another image, so that no image from before is reused.
const layoutVersion = "2"

// readsUnlistedFiles matches the flags with which go reads files that `go list` does not name.
var readsUnlistedFiles = regexp.MustCompile(`-(overlay|toolexec|extld|extldflags)\b|-pgo[= ]\S*[./]`)

func (k *koBuilder) hashProgram(ctx context.Context, h *inputs.Hasher, platform string) (complete bool, err error) {
	compiler, err := k.compilerFor(platform)
	if err != nil {
		return false, err
	}
	main, packages, err := compiler.list(ctx)
	if err != nil {
		return false, err
	}
	k.mains[platform] = main

	toolchain, workspace, err := compiler.toolchain(ctx)
	errs := []error{err}
	h.Text(slices.Concat([]string{"ko", layoutVersion, toolchain, main.DefaultGODEBUG}, compiler.runner.Env, compiler.flags)...)
	complete = !readsUnlistedFiles.MatchString(toolchain + " " + strings.Join(compiler.flags, " "))
	for _, p := range packages {
		errs = append(errs, hashPackage(h, p))
		// C code can include and link any file of the machine.
		complete = complete && (p.Standard || len(p.CgoFiles) == 0)
	}
	h.Text(path.Base(main.ImportPath))
	h.Watch(watch.Path(filepath.Join(main.Dir, dataFolder)).Exactly())
	errs = append(errs, h.File("go.work", workspace), h.File("profile", filepath.Join(main.Dir, "default.pgo")), walkData(main.Dir, h.Content))
	return complete, errors.Join(errs...)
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
	h.Watch(watch.Under(p.Dir, "*.{go,c,cc,cpp,cxx,h,hh,hpp,s,S,syso}").Less(p.Dir, "*_test.go"))
	for _, pattern := range p.EmbedPatterns {
		// To go:embed, braces are plain characters.
		glob := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(pattern, "all:"))
		h.Watch(watch.Under(p.Dir, glob).Exactly())
	}
	if p.Module.GoMod != "" {
		h.Watch(watch.Path(filepath.Join(filepath.Dir(p.Module.GoMod), "go.sum")))
	}
}

func (k *koBuilder) Bases(ctx context.Context) ([]builder.Base, error) {
	var bases []builder.Base
	for _, platform := range k.platforms {
		base, err := k.base(ctx, platform)
		if err != nil {
			return nil, err
		}
		digest, err := base.Digest()
		if err != nil {
			return nil, err
		}
		bases = append(bases, builder.Base{Identity: digest.String()})
	}
	return bases, nil
}
