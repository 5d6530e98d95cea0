package scaffold

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The config is put together as text, since its comments and its layout are for a person.

// mostNamed bounds a comment that lists what was left out.
const mostNamed = 12

var plainText = regexp.MustCompile(`^([A-Za-z/]|\./|--?[a-z])[\w./-]*(:[\w./-]+)*$|^\.$`)

// scalar quotes whatever YAML could read as anything but that text.
func scalar(text string) string {
	isKeyword := slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(text))
	if plainText.MatchString(text) && !isKeyword {
		return text
	}
	return strconv.Quote(text)
}

// template is scalar for a key that takes a Go template.
func template(text string) string { return scalar(strings.ReplaceAll(text, "{{", `{{"{{"}}`)) }

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = scalar(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// page collects lines.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(&p.Builder, format+"\n", args...) }

// comment keeps a file's name, which may hold a line break, from becoming YAML.
func (p *page) comment(indent, text string) {
	p.line("%s# %s", indent, strings.Trim(strconv.QuoteToGraphic(strings.ReplaceAll(text, `"`, "'")), `"`))
}

func (p *page) commentedList(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	p.comment("", heading)
	for _, item := range items[:min(len(items), mostNamed)] {
		p.comment("", "- "+item)
	}
	if len(items) > mostNamed {
		p.comment("", fmt.Sprintf("- and %d more", len(items)-mostNamed))
	}
}

func (d *draft) config() Config {
	var p page
	p.line("apiVersion: verify/v1")
	p.commentedList("Check these:", d.doubts)
	d.writeBuild(&p)
	d.writeDeployment(&p)
	d.writeTests(&p)
	c := Config{Text: p.String(), Summary: d.summary(), Doubts: d.doubts}
	c.UsesCluster = len(d.chosen)+len(d.started) > 0 || slices.ContainsFunc(d.tests, func(t test) bool { return t.isInCluster })
	c.BuildsForCluster = c.UsesCluster && len(d.artifacts) > 0
	return c
}

func (d *draft) summary() []string {
	var lines, tests []string
	for _, a := range d.artifacts {
		lines = append(lines, fmt.Sprintf("builds   %s from %s", a.image, a.source))
	}
	for _, each := range d.chosen {
		lines = append(lines, fmt.Sprint("deploys  ", each))
		if each.hasTests {
			tests = append(tests, "those of the chart "+each.release)
		}
	}
	for _, a := range d.started {
		lines = append(lines, fmt.Sprintf("starts   %s on port %d", a.image, a.dockerfile.ports[0]))
	}
	for _, t := range d.tests {
		if !t.isOff {
			tests = append(tests, t.name)
		}
	}
	return append(lines, "tests    "+strings.Join(tests, ", "))
}

func (d *draft) writeBuild(p *page) {
	p.commentedList("These Dockerfiles are not built:", d.unused)
	if len(d.artifacts) > 0 {
		p.line("build:\n  artifacts:")
	}
	for _, a := range d.artifacts {
		p.line("    - image: %s", scalar(a.image))
		if a.context != "." {
			p.line("      context: %s", scalar(a.context))
		}
		if a.dockerfile == nil {
			p.line("      ko: {main: %s}", scalar(strings.TrimSuffix("./"+a.main, "/.")))
			continue
		}
		// Both are relative to the project.
		file, _ := filepath.Rel(a.context, a.dockerfile.path)
		if file != "Dockerfile" {
			p.line("      docker: {dockerfile: %s}", scalar(filepath.ToSlash(file)))
		}
	}
}

func (d *draft) writeDeployment(p *page) {
	var others, files, kustomizations []string
	for _, each := range d.others {
		others = append(others, each.String())
	}
	p.commentedList("These other ways to deploy are left out:", others)
	for _, each := range d.chosen {
		files = append(files, asGlobs(each.files)...)
		if each.method == kustomization {
			kustomizations = append(kustomizations, each.path)
		}
	}
	if len(files)+len(kustomizations) > 0 {
		p.line("manifests:")
	}
	if len(files) > 0 {
		p.line("  rawYaml:")
	}
	for _, file := range files {
		p.line("    - %s", template(file))
	}
	if len(kustomizations) > 0 {
		p.line("  kustomize: {paths: %s}", list(kustomizations))
	}
	d.writeReleases(p)
	if len(d.started) > 0 {
		p.comment("", "There are no manifests, so a Deployment and a Service are made for each run.")
		p.line("setup:")
	}
	for _, a := range d.started {
		p.line("  - run: {name: %s, image: %[1]s, port: %d, expose: true}", scalar(a.image), a.dockerfile.ports[0])
	}
}

// asGlobs names a folder's files by a pattern where that matches just them, so that a new file is deployed too.
func asGlobs(files []string) []string {
	var patterns []string
	for _, file := range files {
		pattern := path.Join(path.Dir(file), "*"+path.Ext(file))
		matches, _ := filepath.Glob(pattern) // one that is malformed matches nothing
		isLeftOut := func(match string) bool { return !slices.Contains(files, filepath.ToSlash(match)) }
		// The config itself is about to be written into the project's folder.
		if len(matches) == 0 || slices.ContainsFunc(matches, isLeftOut) || path.Dir(file) == "." {
			pattern = file
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (d *draft) writeReleases(p *page) {
	heading := "deploy:\n  helm:\n    releases:\n"
	for _, each := range d.chosen {
		if each.method != chart {
			continue
		}
		p.line("%s      - name: %s\n        chartPath: %s", heading, scalar(each.release), template(each.path))
		if each.isNeeded {
			p.line("        wait: true")
		}
		if each.hasTests {
			p.line("        test: true")
		}
		heading = ""
	}
}

func (d *draft) writeTests(p *page) {
	p.line("defaults:\n  timeout: 5m\nverify:")
	for _, t := range d.tests {
		if t.comment != "" {
			p.comment("  ", t.comment)
		}
		indent := "  "
		if t.isOff {
			indent = "  # "
		}
		p.line("%s- name: %s", indent, scalar(t.name))
		for _, line := range t.lines {
			p.line("%s  %s", indent, line)
		}
	}
}
