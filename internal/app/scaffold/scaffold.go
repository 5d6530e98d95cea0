// Package scaffold writes a first config for the project in the working directory.
package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// Init writes file, by default verify.yaml, and says so on out. For "-" it prints the config instead.
func Init(file string, out io.Writer) error {
	if file == "" && exists("verify.yml") {
		file = "verify.yml"
	}
	file = cmp.Or(file, "verify.yaml")
	if filepath.Dir(file) != "." {
		return fmt.Errorf("a config's paths start from its folder: run `verify init` in %s", filepath.Dir(file))
	}
	text, err := compose()
	if err != nil {
		return err
	}
	if file == "-" {
		_, err := io.WriteString(out, text)
		return err
	}
	created, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // a config is no secret
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is; `verify init -f -` prints what would be written", file)
	} else if err != nil {
		return err
	}
	_, err = created.WriteString(text)
	if err := errors.Join(err, created.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Wrote %s. Read it over, then try `verify list`.\n", file)
	return err
}

func compose() (string, error) {
	var b strings.Builder
	b.WriteString("apiVersion: verify/v1\n")
	for _, name := range []string{"skaffold.yaml", "skaffold.yml"} {
		if exists(name) {
			fmt.Fprintf(&b, "requires:\n  - path: %s\n", name)
			b.WriteString("# Keys here reach the tests of " + name + " too.\ndefaults: {}\n# Add tests, or keys to one of the same name.\nverify: []\n")
			return b.String(), nil
		}
	}
	f, err := survey()
	if err != nil {
		return "", err
	}
	f.writeArtifacts(&b)
	f.writeManifests(&b)
	f.writeTests(&b)
	return b.String(), nil
}

var (
	plain     = regexp.MustCompile(`^[A-Za-z.][\w./-]*$`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// scalar quotes whatever YAML could read as structure or as null.
func scalar(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

// nameOf names a thing after its folder.
func nameOf(dir string) string {
	absolute, _ := filepath.Abs(dir) // without it, the name falls back to "app"
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-"), "app")
}

func (f *findings) writeArtifacts(b *strings.Builder) {
	var names []string
	add := func(name, context, builder string) {
		// The manifests' own name for it, so that the built image replaces theirs.
		for _, used := range f.images {
			if repository, _, err := image.Split(used); err == nil && path.Base(repository) == name {
				name = repository
			}
		}
		for base, n := name, 2; slices.Contains(names, name); n++ {
			name = fmt.Sprint(base, "-", n)
		}
		if names = append(names, name); len(names) == 1 {
			b.WriteString("build:\n  artifacts:\n")
		}
		fmt.Fprintf(b, "    - image: %s\n      context: %s\n      %s\n", scalar(name), scalar(context), builder)
	}
	for _, file := range f.dockerfiles {
		dir, name := path.Dir(file), path.Base(file)
		artifact := nameOf(dir)
		if variant := strings.Trim(strings.Replace(strings.ToLower(name), "dockerfile", "", 1), "."); variant != "" {
			artifact += "-" + nameOf(variant)
		}
		add(artifact, dir, "docker: {dockerfile: "+scalar(name)+"}")
	}
	for _, dir := range f.goMains {
		module := ""
		for _, candidate := range f.goModules {
			if within(dir, candidate) && len(candidate) >= len(module) {
				module = candidate
			}
		}
		hasDockerfile := slices.ContainsFunc(f.dockerfiles, func(file string) bool { return path.Dir(file) == dir || path.Dir(file) == module })
		if main, err := filepath.Rel(module, dir); module != "" && !hasDockerfile && err == nil {
			add(nameOf(dir), module, "ko: {main: "+scalar(strings.TrimSuffix("./"+filepath.ToSlash(main), "/."))+"}")
		}
	}
}

func (f *findings) writeManifests(b *strings.Builder) {
	if len(f.manifests)+len(f.kustomizations)+len(f.chartPaths) > 0 {
		b.WriteString("manifests:\n")
	}
	if len(f.manifests) > 0 {
		b.WriteString("  rawYaml:\n")
	}
	for _, file := range f.manifests {
		fmt.Fprintf(b, "    - %s\n", scalar(file))
	}
	// Overlays are usually alternatives, so only one is taken.
	for i, dir := range f.kustomizations {
		if i == 0 {
			fmt.Fprintf(b, "  kustomize:\n    paths:\n      - %s\n", scalar(dir))
		} else {
			fmt.Fprintf(b, "      # - %s\n", scalar(dir))
		}
	}
	if len(f.chartPaths) > 0 {
		b.WriteString("  helm:\n    releases:\n")
	}
	for _, dir := range f.chartPaths {
		fmt.Fprintf(b, "      - name: %s\n        chartPath: %s\n", scalar(nameOf(dir)), scalar(dir))
	}
}

func (f *findings) writeTests(b *strings.Builder) {
	b.WriteString("defaults:\n  timeout: 5m\nverify:\n")
	for _, s := range f.services {
		fmt.Fprintf(b, "  - name: %s\n    executionMode: {kubernetesCluster: {}}\n    container:\n      image: busybox\n", scalar(s.host+"-answers"))
		fmt.Fprintf(b, "      command: [sh, -c, %q]\n", fmt.Sprintf("nc -w 5 %s %s </dev/null", s.host, s.port))
	}
	if slices.Contains(f.goModules, ".") {
		b.WriteString("  - name: go-test\n    host: {command: [go, test, ./...]}\n")
	} else if len(f.services) == 0 {
		b.WriteString("  # This one checks nothing. Replace it.\n  - name: example\n    host: {command: [echo, replace me]}\n")
	}
}
