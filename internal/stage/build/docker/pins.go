package docker

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// pinnedDockerfile is a Dockerfile in which the names of other artifacts have given way to this run's images.
type pinnedDockerfile struct {
	// text has the same line numbers as the original.
	text []byte
	// names are those of all the images that the original names.
	names []string
	// references are those that were put in.
	references []string
	// loose are the names that have a reference, but could not be replaced for sure.
	loose []string
}

var (
	// leadingFlags matches an instruction up to its first argument.
	leadingFlags = regexp.MustCompile(`(?i)^\s*(onbuild\s+)?\w+(\s+--\S+)*`)
	// fromOption matches the flag of COPY, and the option of a mount.
	fromOption = regexp.MustCompile(`(?i)(?:--|[=,"'])from=["']?([^\s,"']+)`)
)

// pinner goes through a Dockerfile from the top.
type pinner struct {
	reader
	pinned pinnedDockerfile
	// referenceOf is empty for a name that stays.
	referenceOf func(name string) string
	// laterStages are the names of the current stage and those below, in lower case.
	laterStages []string
}

// pinDockerfile leaves one that it cannot parse as it is. The builder will say what is wrong.
func pinDockerfile(text []byte, given buildArgs, referenceOf func(name string) string) pinnedDockerfile {
	parsed, err := parser.Parse(bytes.NewReader(text))
	if err != nil {
		return pinnedDockerfile{text: text}
	}
	p := &pinner{referenceOf: referenceOf}
	p.reader = reader{lexer: shell.NewLex(parsed.EscapeToken), given: given, globals: map[string]string{}}
	for _, node := range parsed.AST.Children {
		if strings.EqualFold(node.Value, "from") {
			p.laterStages = append(p.laterStages, stageName(node))
		}
	}
	lines := strings.Split(string(text), "\n")
	for _, node := range parsed.AST.Children {
		if line := p.rewrite(node); line != node.Original {
			replaceInstruction(lines, node, line)
		}
	}
	p.pinned.text = []byte(strings.Join(lines, "\n"))
	return p.pinned
}

// stageName is in lower case, and empty if the FROM gives none.
func stageName(from *parser.Node) string {
	if from.Next == nil || from.Next.Next == nil || from.Next.Next.Next == nil {
		return ""
	}
	return strings.ToLower(from.Next.Next.Next.Value)
}

// replaceInstruction keeps the instruction's here-documents, and leaves its other lines empty above the new one.
func replaceInstruction(lines []string, node *parser.Node, line string) {
	end := node.EndLine
	for _, heredoc := range node.Heredocs {
		end -= strings.Count(heredoc.Content, "\n") + 1
	}
	clear(lines[node.StartLine-1 : end])
	lines[end-1] = line
}

// rewrite gives the instruction on one line.
func (p *pinner) rewrite(node *parser.Node) string {
	switch strings.ToLower(node.Value) {
	case "arg":
		instruction, _ := instructions.ParseInstruction(node) // the builder reports it
		if command, isArg := instruction.(*instructions.ArgCommand); isArg && command != nil && len(p.stages) == 0 {
			p.declare(command.Args)
		}
	case "from":
		return p.rewriteFrom(node)
	case "copy", "run":
		return p.rewriteOptions(node.Original, true)
	case "onbuild":
		// It runs in another build, whose stages may have that name.
		return p.rewriteOptions(node.Original, false)
	}
	return node.Original
}

func (p *pinner) rewriteFrom(node *parser.Node) string {
	line := node.Original
	if node.Next != nil {
		word := node.Next.Value
		head := leadingFlags.FindString(line)
		name := p.expand(word)
		isSure := !p.found.unknowable || !strings.Contains(word, "$")
		if reference := p.pin(name, isSure); reference != "" {
			line = head + strings.Replace(line[len(head):], word, reference, 1)
		}
	}
	p.stages, p.laterStages = append(p.stages, p.laterStages[0]), p.laterStages[1:]
	return line
}

func (p *pinner) rewriteOptions(line string, isOwnStep bool) string {
	for _, match := range slices.Backward(fromOption.FindAllStringSubmatchIndex(leadingFlags.FindString(line), -1)) {
		start, end := match[2], match[3]
		word := line[start:end]
		if _, err := strconv.Atoi(word); err == nil {
			continue
		}
		// The builders disagree about a variable here, and about the name of a later stage.
		isSure := isOwnStep && !strings.Contains(word, "$") && !slices.Contains(p.laterStages, strings.ToLower(word))
		if reference := p.pin(p.expand(word), isSure); reference != "" {
			line = line[:start] + reference + line[end:]
		}
	}
	return line
}

// pin notes a name, and gives the reference to put in its place, if any.
func (p *pinner) pin(name string, isSure bool) string {
	if name == "scratch" || slices.Contains(p.stages, strings.ToLower(name)) {
		return ""
	}
	p.pinned.names = append(p.pinned.names, name)
	reference := p.referenceOf(name)
	if reference == "" {
		return ""
	}
	if !isSure {
		p.pinned.loose = append(p.pinned.loose, name)
		return ""
	}
	p.pinned.references = append(p.pinned.references, reference)
	return reference
}
