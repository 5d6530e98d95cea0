//go:build integration

package integration

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
)

// buildContext is the content of a folder that Docker builds.
type buildContext struct {
	entries     map[string]contextEntry
	useBuildKit bool
}

type contextEntry struct {
	Mode os.FileMode
	// Text is a file's content, or a link's target.
	Text string
}

// names puts each folder before what it holds.
func (c buildContext) names() []string { return slices.Sorted(maps.Keys(c.entries)) }

// contextMaker draws contexts from a few names, so that patterns, sources and edits often meet.
type contextMaker struct {
	*rand.Rand
	useBuildKit bool
}

func pick[T any](m contextMaker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m contextMaker) context() buildContext {
	c := buildContext{entries: map[string]contextEntry{}, useBuildKit: m.useBuildKit}
	for range 25 {
		m.putEntry(c)
	}
	dockerfile := m.dockerfile(c)
	if m.IntN(5) > 0 {
		c.entries[".dockerignore"] = m.ignoreFile(c)
	}
	if m.IntN(4) == 0 {
		c.entries["Dockerfile.dockerignore"] = m.ignoreFile(c)
	}
	c.entries["Dockerfile"] = dockerfile
	return c
}

func (m contextMaker) edit(before buildContext) buildContext {
	c := buildContext{entries: maps.Clone(before.entries), useBuildKit: before.useBuildKit}
	name := pick(m, c.names()...)
	entry := c.entries[name]
	switch kind := m.IntN(10); {
	case name == "Dockerfile":
		c.entries[name] = m.dockerfile(c)
	case kind == 0 || strings.HasSuffix(name, "ignore"):
		c.entries[pick(m, ".dockerignore", "Dockerfile.dockerignore")] = m.ignoreFile(c)
	case kind <= 2:
		m.putEntry(c)
	case kind <= 4:
		maps.DeleteFunc(c.entries, func(other string, _ contextEntry) bool { return strings.HasPrefix(other+"/", name+"/") })
	case entry.Mode&os.ModeSymlink != 0:
		c.entries[name] = m.link(c, name)
	case kind == 5 || entry.Mode.IsDir():
		entry.Mode ^= 0o004
		c.entries[name] = entry
	default:
		entry.Text = fmt.Sprint(m.IntN(1000))
		c.entries[name] = entry
	}
	return c
}

// putEntry adds a file, folder or link, unless its name is taken.
func (m contextMaker) putEntry(c buildContext) {
	folders := []string{"."}
	for _, name := range c.names() {
		if c.entries[name].Mode.IsDir() && strings.Count(name, "/") < 2 {
			folders = append(folders, name)
		}
	}
	name := path.Join(pick(m, folders...), pick(m, "a", "b", "c", "ab", "a.txt", "b.txt", ".a", ".git"))
	if _, isTaken := c.entries[name]; isTaken {
		return
	}
	switch kind := m.IntN(10); {
	case kind < 3 || len(folders) == 1:
		c.entries[name] = contextEntry{Mode: os.ModeDir | 0o755}
	case kind < 5:
		c.entries[name] = m.link(c, name)
	default:
		c.entries[name] = contextEntry{Mode: pick[os.FileMode](m, 0o644, 0o755), Text: fmt.Sprint(m.IntN(1000))}
	}
}

// link points at an entry. To Docker, an absolute target is a path from the context.
func (m contextMaker) link(c buildContext, name string) contextEntry {
	start := pick(m, "/", strings.Repeat("../", strings.Count(name, "/")))
	return contextEntry{Mode: os.ModeSymlink, Text: start + pick(m, c.names()...)}
}

// glob matches an entry, and perhaps others.
func (m contextMaker) glob(c buildContext) string {
	parts := strings.Split(pick(m, c.names()...), "/")
	i := m.IntN(len(parts))
	parts[i] = pick(m, parts[i], parts[i], parts[i], "*", parts[i][:1]+"*", "?"+parts[i][1:])
	return strings.Join(parts, "/")
}

func (m contextMaker) ignoreFile(c buildContext) contextEntry {
	var lines []string
	for range 1 + m.IntN(5) {
		glob := m.glob(c)
		pattern := pick(m, glob, glob, glob, "/"+glob, glob+"/", glob+"/**", "**/"+path.Base(glob), path.Dir(glob), ".*", "**/.*")
		if len(lines) > 0 && m.IntN(3) == 0 {
			pattern = "!" + pattern
		}
		lines = append(lines, pattern)
	}
	return contextEntry{Mode: 0o644, Text: strings.Join(lines, "\n")}
}

func (m contextMaker) dockerfile(c buildContext) contextEntry {
	escape := pick(m, `\`, `\`, "`")
	source, plain := m.glob(c), pick(m, c.names()...)
	steps := []string{
		"COPY . /out/",
		"COPY . /out/",
		"COPY " + source + " /out/",
		"COPY " + plain + " /out/",
		"add ./" + plain + " /out/",
		fmt.Sprintf("COPY [%q, %q, \"/out/\"]", source, plain),
		"COPY '" + plain + "' " + escape + "\n# a note\n /out/",
		"COPY " + source[:1] + escape + "\n" + source[1:] + " /out/",
		"ARG SOURCE=" + source + "\nCOPY $SOURCE /out/",
		"ONBUILD COPY " + source + " /out/\nFROM first",
		"COPY " + source + " /made/\nFROM scratch\nCOPY --from=first /made /out/",
	}
	if m.useBuildKit {
		mount := "RUN --mount=type=bind,target=/in,source=" + pick(m, ".", plain) + " cp -a /in /out"
		steps = append(steps, fromBusybox+"\n"+mount)
	}
	text := "# escape=" + escape + "\nFROM scratch AS first\n" + pick(m, steps...) + "\n"
	return contextEntry{Mode: 0o644, Text: text}
}
