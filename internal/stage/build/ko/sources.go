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

	complete, err = hashPackages(ctx, h, compiler, packages, main.DefaultGODEBUG)
	h.Text(path.Base(main.ImportPath))
	h.Watch(watch.Path(filepath.Join(main.Dir, dataFolder)).Exactly())
	return complete, errors.Join(err, h.File("profile", filepath.Join(main.Dir, "default.pgo")), walkData(main.Dir, h.Content))
}

// hashPackages also adds the toolchain that compiles them, and the defaults of GODEBUG.
func hashPackages(ctx context.Context, h *inputs.Hasher, c compiler, packages []goPackage, godebug string) (complete bool, err error) {
	toolchain, workspace, err := c.toolchain(ctx)
	errs := []error{err}
	h.Text(slices.Concat([]string{"ko", layoutVersion, toolchain, godebug}, c.runner.Env, c.flags)...)
	complete = !readsUnlistedFiles.MatchString(toolchain + " " + strings.Join(c.flags, " "))
	for _, p := range packages {
		errs = append(errs, hashPackage(h, p))
		// C code can include and link any file of the machine.
		complete = complete && (p.Standard || len(p.CgoFiles) == 0)
	}
	return complete, errors.Join(append(errs, h.File("go.work", workspace))...)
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
	watchEmbedded(h, p.Dir, p.EmbedPatterns)
	if p.Module.GoMod != "" {
		h.Watch(watch.Path(filepath.Join(filepath.Dir(p.Module.GoMod), "go.sum")))
	}
}

func watchEmbedded(h *inputs.Hasher, dir string, patterns []string) {
	for _, pattern := range patterns {
		// To go:embed, braces are plain characters.
		glob := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(pattern, "all:"))
		h.Watch(watch.Under(dir, glob).Exactly())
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
