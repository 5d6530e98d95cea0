package ignore

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// GitFile is the name of the file that lists what git ignores in a folder.
const GitFile = ".gitignore"

// GitRules are the lines of the ignore files that hold in one folder. The last that matches decides.
//
// They are matched here, since asking git would cost a process for each look at a folder.
type GitRules []gitRule

type gitRule struct {
	// prefix is the folder that the glob starts from, with a separator at its end.
	prefix, glob           string
	isNegated, onlyFolders bool
}

// Enter adds the rules of a folder's own ignore file.
func (rules GitRules) Enter(folder string) GitRules {
	return rules.with(folder, filepath.Join(folder, GitFile))
}

func (rules GitRules) with(folder, file string) GitRules {
	text, _ := os.ReadFile(file) // one that cannot be read ignores nothing
	rules = slices.Clip(rules)
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line != "" && !strings.HasPrefix(line, "#") {
			rules = append(rules, parseGitRule(folder, line))
		}
	}
	return rules
}

func parseGitRule(folder, line string) gitRule {
	rule := gitRule{prefix: strings.TrimSuffix(folder, separator) + separator}
	line, rule.isNegated = strings.CutPrefix(line, "!")
	line, rule.onlyFolders = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	// To git, a/** is what lies in a but not a itself, and braces are plain characters.
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	rule.glob = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
	return rule
}

// Match reports whether an entry of the folder that was entered last is ignored.
func (rules GitRules) Match(path string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		name, isUnder := strings.CutPrefix(path, rule.prefix)
		if isUnder && (isFolder || !rule.onlyFolders) && doublestar.MatchUnvalidated(rule.glob, filepath.ToSlash(name)) {
			return !rule.isNegated
		}
	}
	return false
}

// Git is what a repository says about one of its folders, apart from the ignore files in and under that folder.
type Git struct {
	// Outer are the rules from above the folder. There are none if they ignore the folder itself, since it was asked for.
	Outer GitRules
	// Tracked has the files that git tracks although a rule matches them, and the folders above those.
	Tracked map[string]bool
}

// AskGit takes an absolute path. Outside a repository, or without git, it has less to say.
func AskGit(folder string) Git {
	git := Git{Outer: outerRules(folder), Tracked: map[string]bool{}}
	for name := range strings.SplitSeq(runGit(folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"), "\x00") {
		for path := filepath.Join(folder, name); len(path) > len(folder); path = filepath.Dir(path) {
			git.Tracked[path] = true
		}
	}
	return git
}

func outerRules(folder string) GitRules {
	// way leads from the top of the repository down to the folder.
	way := []string{folder}
	for !exists(filepath.Join(way[0], ".git")) {
		above := filepath.Dir(way[0])
		if above == way[0] {
			return nil
		}
		way = slices.Insert(way, 0, above)
	}
	top := way[0]
	rules := GitRules{}.with(top, usersFile(top)).with(top, filepath.Join(top, ".git", "info", "exclude"))
	for i, inner := range way[1:] {
		rules = rules.Enter(way[i])
		if rules.Match(inner, true) {
			return nil
		}
	}
	return rules
}

// usersFile lists what the user has git ignore in every repository.
func usersFile(repository string) string {
	if file := strings.TrimSpace(runGit(repository, "config", "--path", "core.excludesFile")); file != "" {
		return file
	}
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Join(config, "git", "ignore")
	}
	home, _ := os.UserHomeDir() // without one there is no such file
	return filepath.Join(home, ".config", "git", "ignore")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// runGit gives nothing if git fails.
func runGit(folder string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.WaitDelay = folder, time.Second
	out, err := command.Output()
	if err != nil {
		return ""
	}
	return string(out)
}
