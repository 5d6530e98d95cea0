//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// codeBlock is a fenced block of the manual.
type codeBlock struct {
	language, text string
	// file is what a comment on its first line names, if anything.
	file string
	// place is its page and line.
	place string
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`^# (Dockerfile|[\w./-]+\.\w+)\n`)
)

func blocksOf(page string) []codeBlock {
	return blocksIn(filepath.Base(page), string(must(os.ReadFile(page))))
}

func blocksIn(page, text string) []codeBlock {
	var blocks []codeBlock
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(text, -1) {
		block := codeBlock{language: text[at[2]:at[3]], text: text[at[4]:at[5]]}
		block.place = fmt.Sprint(page, ":", strings.Count(text[:at[0]], "\n")+1)
		if match := fileComment.FindStringSubmatch(block.text); match != nil {
			block.file = match[1]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// TestEveryConfigOfTheManualIsValid takes each block of YAML for a config or a part of one, unless its first line names another file.
func TestEveryConfigOfTheManualIsValid(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.check(txtar.Write(must(txtar.ParseFile("testdata/manual.txtar")), p.dir))
	p.env = append(p.env, helmOnPath("helm4"), "TOKEN=a-token", "API_TOKEN=a-token", "STAGE=dev", "NODE=22", "SHA=1234567", "GITHUB_SHA=1234567",
		"PREVIOUS=shop:1")
	count := 0
	for _, page := range append(must(filepath.Glob("../docs/*.md")), "../README.md") {
		for _, block := range blocksOf(page) {
			if block.language != "yaml" || block.file != "" && block.file != "verify.yaml" {
				continue
			}
			if !strings.Contains("\n"+block.text, "\napiVersion:") {
				block.text = "apiVersion: verify/v1\n" + block.text
			}
			p.write("verify.yaml", block.text)
			lint := p.start("lint")
			if <-lint.ended; !lint.cmd.ProcessState.Success() {
				t.Errorf("%s: %s", block.place, lint.all())
			}
			count++
		}
	}
	if count == 0 {
		t.Error("the manual has no config")
	}
}

// TestTheTutorial writes the page's files and runs its commands, in order. What it shows of their output must be in that.
func TestTheTutorial(t *testing.T) {
	p := buildProject(t)
	p.dir = filepath.Join(p.dir, "greeter")
	var loop *devLoop
	for _, block := range blocksOf("../docs/tutorial.md") {
		command, shown, _ := strings.Cut(block.text, "\n")
		arguments, isCommand := strings.CutPrefix(command, "$ verify ")
		switch {
		case block.file == "verify.yaml" && loop == nil:
			if got := "# verify.yaml\n" + p.read("verify.yaml"); got != block.text {
				t.Fatalf("%s: init has written\n%s", block.place, got)
			}
		case block.file != "":
			p.write(block.file, block.text)
		case block.language != "console":
		case arguments == "dev":
			loop = p.dev()
			loop.until(patternOf(shown))
		case isCommand:
			if loop != nil && !loop.hasEnded() {
				loop.press("q")
				loop.finishes(0)
			}
			run := p.command(strings.Fields(arguments)...)
			if strings.Contains(arguments, "--ephemeral-namespace") {
				run.cmd.Args = slices.Delete(run.cmd.Args, 1, 3) // the test's own -n
			}
			run.launch().finishes(0)
			p.wantMatches(run.stderr.String()+run.stdout.String(), patternOf(shown))
		default:
			loop.until(patternOf(block.text))
		}
	}
	p.wantApplication()
	if !p.has("reports/junit.xml") {
		t.Error("the tutorial has not got as far as its reports")
	}
}

var shownTime = regexp.MustCompile(` +\d+\\\.\d+s\b`)

// patternOf matches the lines in order, with any times, and with any others between them. … stands for any text in a line.
func patternOf(shown string) string {
	var lines []string
	for line := range strings.Lines(shown) {
		if line = strings.TrimSpace(line); line != "" && line != "…" {
			line = shownTime.ReplaceAllString(regexp.QuoteMeta(line), ` +[\d.m]+s`)
			lines = append(lines, strings.ReplaceAll(line, "…", `[^\n]*`))
		}
	}
	return "(?s)" + strings.Join(lines, ".*?")
}
