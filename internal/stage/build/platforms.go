package build

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
)

// anyPlatform is Skaffold's word for no limit.
const anyPlatform = "all"

// choosePlatforms narrows the flag's platforms, or else the module's, to those of the nodes and then to the artifact's own.
// Where two lists have nothing in common, the more specific wish wins, and warning says so. Nothing in this file has a side effect.
func choosePlatforms(artifact Artifact, options Options) (platforms []string, warning string) {
	wanted, own := limitsOf(artifact.Module.Build.Platforms), limitsOf(artifact.Platforms)
	if len(options.Platforms) > 0 {
		wanted = limitsOf(options.Platforms)
	}
	platforms = inBoth(wanted, own)
	if len(platforms) == 0 && len(wanted) > 0 {
		platforms = own
		if len(options.Platforms) > 0 {
			platforms = wanted
		}
		const format = "the platforms of %s (%s) have none in common with those asked for (%s), so it is built for %s"
		warning = fmt.Sprintf(format, artifact.Image, listed(own), listed(wanted), listed(platforms))
	}

	nodes := options.Destination.Nodes.Platforms
	if len(platforms) == 0 {
		return preferLinux(nodes), warning
	}
	if runnable := inBoth(platforms, nodes); len(runnable) > 0 {
		return runnable, warning
	}
	const format = "%s is built for %s, but the cluster's nodes are %s"
	return platforms, cmp.Or(warning, fmt.Sprintf(format, artifact.Image, listed(platforms), listed(nodes)))
}

// platformsToBuild also allows for where the image goes: only a registry holds one for several platforms.
func platformsToBuild(artifact Artifact, options Options) ([]string, error) {
	platforms, _ := choosePlatforms(artifact, options)
	if len(platforms) == 0 && wantsEveryPlatform(artifact, options) && artifact.Custom != nil {
		return []string{anyPlatform}, nil
	}
	if len(platforms) <= 1 || options.pushes(artifact) {
		return platforms, nil
	}
	// An image that is not pushed runs on this machine, if it is to run at all.
	runsHere := options.isLocal() || options.Destination.KubeContext == ""
	if native := inBoth(platforms, []string{"linux/" + runtime.GOARCH}); runsHere && len(native) > 0 {
		return native[:1], nil
	}
	return nil, fmt.Errorf("an image for several platforms (%s) must be pushed; choose one with --platform", listed(platforms))
}

func wantsEveryPlatform(artifact Artifact, options Options) bool {
	return slices.ContainsFunc(slices.Concat(options.Platforms, artifact.Platforms, artifact.Module.Build.Platforms), isAnyPlatform)
}

func isAnyPlatform(written string) bool { return strings.EqualFold(written, anyPlatform) }

func listed(platforms []string) string { return strings.Join(platforms, ", ") }

// limitsOf spells each platform as OS/ARCH[/VARIANT]. It is empty if any platform will do.
func limitsOf(written []string) []string {
	if slices.ContainsFunc(written, isAnyPlatform) {
		return nil
	}
	var platforms []string
	for _, text := range written {
		if platform := spellPlatform(text); !slices.Contains(platforms, platform) {
			platforms = append(platforms, platform)
		}
	}
	return platforms
}

var (
	systems       = []string{"linux", "windows", "darwin", "freebsd", "solaris", "illumos", "aix", "zos", "wasi", "wasip1", "js"}
	architectures = []string{
		"amd64", "arm64", "arm", "386", "ppc64", "ppc64le", "s390x", "riscv64", "loong64", "mips", "mipsle", "mips64", "mips64le", "wasm",
	}
	otherNames = map[string]string{
		"x86_64": "amd64", "x86-64": "amd64", "aarch64": "arm64", "i386": "386", "armhf": "arm/v7", "armel": "arm/v6",
	}
)

// spellPlatform fills in what Skaffold lets a user leave out.
func spellPlatform(written string) string {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(written)), "/")
	if len(parts) == 1 && slices.Contains(systems, parts[0]) {
		parts = append(parts, runtime.GOARCH)
	}
	if len(parts) == 1 {
		parts = []string{"linux", parts[0]}
	}
	parts[1] = cmp.Or(otherNames[parts[1]], parts[1])
	return strings.Join(parts, "/")
}

// withoutVariant is a platform as a node gives it.
func withoutVariant(platform string) string {
	parts := strings.Split(platform, "/")
	return strings.Join(parts[:min(len(parts), 2)], "/")
}

// inBoth takes an empty list for no limit. Of two spellings of a platform, it keeps the one with a variant.
func inBoth(platforms, others []string) []string {
	if len(platforms) == 0 || len(others) == 0 {
		return slices.Concat(platforms, others)
	}
	var both []string
	for _, platform := range platforms {
		for _, other := range others {
			isSame := platform == other || platform == withoutVariant(other) || other == withoutVariant(platform)
			if precise := max(platform, other); isSame && !slices.Contains(both, precise) {
				both = append(both, precise)
			}
		}
	}
	return both
}

// preferLinux leaves out a cluster's Windows nodes, for which an ordinary Dockerfile cannot be built.
func preferLinux(platforms []string) []string {
	linux := slices.DeleteFunc(slices.Clone(platforms), func(platform string) bool { return !strings.HasPrefix(platform, "linux/") })
	if len(linux) == 0 {
		return platforms
	}
	return linux
}

// CheckPlatforms finds those of the artifact and of its module that do not exist.
func (a Artifact) CheckPlatforms() error {
	var problems []error
	for _, setting := range []struct {
		key       string
		platforms []string
	}{{"build", a.Module.Build.Platforms}, {a.Key, a.Platforms}} {
		for i, written := range setting.platforms {
			if err := checkPlatform(written); err != nil {
				problems = append(problems, a.Module.Errorf(fmt.Sprint(setting.key, ".platforms.", i), "%v", err))
			}
		}
	}
	return textfile.Join(problems...)
}

func checkPlatform(written string) error {
	parts := strings.Split(spellPlatform(written), "/")
	isKnown := len(parts) <= 3 && slices.Contains(systems, parts[0]) && slices.Contains(architectures, parts[1])
	if !isKnown && !isAnyPlatform(written) {
		return fmt.Errorf("%q is not a platform such as linux/amd64 or linux/arm/v7", written)
	}
	return nil
}
