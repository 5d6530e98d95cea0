package docker

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// copies sorts what a Dockerfile reads by whether any step can see it.
type copies struct {
	// plain are the COPY steps of the final stage whose result can be worked out from the context, in order.
	plain []plainCopy
	// read are the sources of all steps but the plain ones after the last RUN.
	read  []string
	lexer *shell.Lex
}

// plainCopy is a COPY from the context.
type plainCopy struct {
	// sources are clean paths or globs.
	sources []string
	destination
	// overwritten has the destinations of the later steps that are not plain. Which file wins there cannot be known.
	overwritten []destination
	owner       string
	// mode is nil without --chmod.
	mode *fs.FileMode
	// isLate says that no RUN follows.
	isLate bool
}

// destination is that of a COPY or an ADD.
type destination struct {
	// written may hold variables.
	written string
	// folder is the WORKDIR at that step. It is empty if that is the image's own.
	folder string
}

// findCopies takes the name of the final stage, which is empty for the last.
func findCopies(text []byte, given buildArgs, target string) (copies, error) {
	if readDockerfile(text, given).unknowable {
		return copies{}, errors.New("its Dockerfile reads something that cannot be followed, such as a URL")
	}
	parsed, err := parser.Parse(bytes.NewReader(text))
	if err != nil {
		return copies{}, err
	}
	stages, _, err := instructions.Parse(parsed.AST, nil)
	if err != nil {
		return copies{}, err
	}
	final := len(stages) - 1
	if target != "" {
		final = slices.IndexFunc(stages, func(stage instructions.Stage) bool { return strings.EqualFold(stage.Name, target) })
	}
	if final < 0 {
		return copies{}, fmt.Errorf("its Dockerfile has no stage %q", target)
	}

	r := &reader{lexer: shell.NewLex(parsed.EscapeToken)}
	found := copies{lexer: r.lexer}
	found.plain, stages[final].Commands = splitCopies(stages[final].Commands, r)
	for i, stage := range stages {
		// BuildKit lets a stage copy from a later one.
		if i <= final || slices.ContainsFunc(stages[:final+1], namesOtherStages) {
			r.addStage(stage)
		}
	}
	found.read = r.found.sources
	return found, nil
}

func namesOtherStages(stage instructions.Stage) bool {
	return slices.ContainsFunc(stage.Commands, func(command instructions.Command) bool {
		return strings.Contains(strings.ToLower(fmt.Sprint(command)), "from=")
	})
}

// splitCopies also gives the commands other than the late plain copies.
func splitCopies(commands []instructions.Command, r *reader) (plain []plainCopy, others []instructions.Command) {
	folder := ""
	for i, command := range commands {
		later := commands[i+1:]
		if change, isChange := command.(*instructions.WorkdirCommand); isChange {
			folder = folderAfter(folder, change.Path)
		}
		each, isPlain := plainCopyOf(command, r)
		written, isCopying := destinationIn(command)
		each.written, each.isLate = written, !has[*instructions.RunCommand](later)
		// Only a step's own variables and folder are known, or else those that the image ends up with.
		isKnown := !strings.Contains(written, "$") || !has[*instructions.EnvCommand](later) && !has[*instructions.ArgCommand](commands)
		if has[*instructions.WorkdirCommand](later) {
			each.folder = folder
			isKnown = isKnown && (folder != "" || path.IsAbs(written))
		}
		if !isKnown {
			isPlain, each.destination = false, destination{written: "/"}
		}
		if isPlain {
			plain = append(plain, each)
		} else if isCopying {
			for earlier := range plain {
				plain[earlier].overwritten = append(plain[earlier].overwritten, each.destination)
			}
		}
		if !isPlain || !each.isLate {
			others = append(others, command)
		}
	}
	return plain, others
}

func destinationIn(command instructions.Command) (written string, isCopying bool) {
	switch step := command.(type) {
	case *instructions.CopyCommand:
		return step.DestPath, true
	case *instructions.AddCommand:
		return step.DestPath, true
	}
	return "", false
}

func has[Kind instructions.Command](commands []instructions.Command) bool {
	return slices.ContainsFunc(commands, func(command instructions.Command) bool {
		_, isKind := command.(Kind)
		return isKind
	})
}

// folderAfter is empty if the folder cannot be known from the Dockerfile.
func folderAfter(folder, change string) string {
	switch {
	case strings.ContainsAny(change, `$"'\`):
		return ""
	case path.IsAbs(change):
		return path.Clean(change)
	case folder == "":
		return ""
	}
	return path.Join(folder, change)
}

func plainCopyOf(command instructions.Command, r *reader) (plain plainCopy, isPlain bool) {
	step, isCopy := command.(*instructions.CopyCommand)
	if !isCopy || step.From != "" || step.Parents || len(step.ExcludePatterns)+len(step.SourceContents) > 0 {
		return plainCopy{}, false
	}
	plain = plainCopy{owner: step.Chown}
	if step.Chmod != "" {
		bits, err := strconv.ParseUint(step.Chmod, 8, 9)
		if err != nil {
			return plainCopy{}, false
		}
		plain.mode = new(fs.FileMode(bits))
	}
	for _, word := range step.SourcePaths {
		source := r.expand(word)
		if strings.Contains(word, "$") || isAmbiguous(source) {
			return plainCopy{}, false
		}
		plain.sources = append(plain.sources, path.Join(".", source))
	}
	return plain, !strings.ContainsAny(step.Chown, `$"'\`)
}
