package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
)

func isDockerfile(name string) bool {
	name = strings.ToLower(name)
	if slices.Contains([]string{".dockerignore", ".go", ".md", ".tmpl", ".j2"}, path.Ext(name)) {
		return false
	}
	return name == "dockerfile" || strings.HasPrefix(name, "dockerfile.") || strings.HasPrefix(name, "dockerfile-") ||
		strings.HasSuffix(name, ".dockerfile")
}

// dockerfile is what can be told of one without building it.
type dockerfile struct {
	path, text string
	// bases are the images that its stages start from.
	bases []string
	// sources are what it copies from the context, and scripts what it runs.
	sources, scripts []string
	// workDir and ports are those of its last stage.
	workDir string
	ports   []int32
	// commandLine has its entrypoints and commands.
	commandLine string
	// targets has the place of each folder that its last stage copies.
	targets map[string]string
	// variables have the defaults of its arguments.
	variables map[string]string
}

func readDockerfile(file string) (dockerfile, error) {
	d := dockerfile{path: file, text: textOf(file), targets: map[string]string{}, variables: map[string]string{}}
	parsed, err := parser.Parse(strings.NewReader(d.text))
	if err != nil {
		return d, err
	}
	stages, arguments, err := instructions.Parse(parsed.AST, nil)
	if err != nil {
		return d, err
	}
	for i := range arguments {
		d.add(&arguments[i])
	}
	workDirs, ports := map[string]string{}, map[string][]int32{}
	for _, stage := range stages {
		base := d.expand(stage.BaseName)
		d.bases, d.workDir, d.ports = append(d.bases, base), cmp.Or(workDirs[base], "/"), ports[base]
		if _, isStage := workDirs[base]; !isStage {
			clear(d.targets)
		}
		for _, command := range stage.Commands {
			d.add(command)
		}
		workDirs[stage.Name], ports[stage.Name] = d.workDir, d.ports
	}
	// Many have no EXPOSE.
	d.addPort(d.variables["PORT"])
	if match := portArgument.FindStringSubmatch(d.commandLine); match != nil {
		d.addPort(match[1])
	}
	return d, nil
}

// expand keeps a dollar sign where a variable has no known value.
func (d *dockerfile) expand(text string) string {
	return os.Expand(strings.Trim(text, `"'`), func(name string) string { return cmp.Or(d.variables[name], "$"+name) })
}

func (d *dockerfile) add(command instructions.Command) {
	switch command := command.(type) {
	case *instructions.ArgCommand:
		for _, argument := range command.Args {
			if argument.Value != nil {
				d.variables[argument.Key] = d.expand(*argument.Value)
			}
		}
	case *instructions.EnvCommand:
		for _, variable := range command.Env {
			d.variables[variable.Key] = d.expand(variable.Value)
		}
	case *instructions.CopyCommand:
		if command.From == "" {
			d.addSources(command.SourcesAndDest)
		}
	case *instructions.AddCommand:
		d.addSources(command.SourcesAndDest)
	case *instructions.RunCommand:
		d.scripts = append(d.scripts, strings.Join(command.CmdLine, " "))
	case *instructions.CmdCommand:
		d.commandLine += " " + d.expand(strings.Join(command.CmdLine, " "))
	case *instructions.EntrypointCommand:
		d.commandLine += " " + d.expand(strings.Join(command.CmdLine, " "))
	case *instructions.WorkdirCommand:
		d.workDir = d.absolute(command.Path)
	case *instructions.ExposeCommand:
		for _, written := range command.Ports {
			d.addPort(strings.TrimSuffix(d.expand(written), "/tcp"))
		}
	}
}

func (d *dockerfile) addPort(text string) {
	if port, err := strconv.ParseUint(text, 10, 16); err == nil {
		d.ports = append(slices.Clip(d.ports), int32(port))
	}
}

// portArgument finds the port in a server's command line.
var portArgument = regexp.MustCompile(`(?:--port[ =]|-p |0\.0\.0\.0:| :)(\d+)\b`)

func (d *dockerfile) absolute(written string) string {
	place := d.expand(written)
	if path.IsAbs(place) {
		return path.Clean(place)
	}
	return path.Join(d.workDir, place)
}

func (d *dockerfile) addSources(copied instructions.SourcesAndDest) {
	for _, written := range copied.SourcePaths {
		if strings.Contains(written, "://") {
			continue
		}
		source := path.Join(".", d.expand(written))
		d.sources = append(d.sources, source)
		// Only a folder's place is needed, and what has no extension is taken for one.
		if source == "." || path.Ext(source) == "" {
			d.targets[source] = d.absolute(copied.DestPath)
		}
	}
}

// variant is what the file's name says beside "Dockerfile".
func (d *dockerfile) variant() string {
	return strings.Join(wordsOf(strings.Replace(strings.ToLower(path.Base(d.path)), "dockerfile", "", 1)), "-")
}

// impliedFiles are those that a command reads from the working directory.
var impliedFiles = map[string]*regexp.Regexp{
	"requirements.txt": regexp.MustCompile(`-r requirements\.txt`),
	"package.json":     regexp.MustCompile(`\b(npm (ci|install)|yarn install)\s*($|&|--)`),
	"go.mod":           regexp.MustCompile(`\bgo (mod download|build|install \.)`),
}

// context finds the folder that has all that the Dockerfile copies, and prefers the nearest above it.
// It fails for one that packages what another build has made.
func (d *dockerfile) context(folders []string) (string, error) {
	var wanted []string
	for _, source := range d.sources {
		switch {
		case strings.Contains(source, "$TARGET"):
			return "", fmt.Errorf("it copies %s, which has to be built first", source)
		case source != "." && !strings.ContainsAny(source, "$*?["):
			wanted = append(wanted, source)
		}
	}
	candidates := upwardsFrom(path.Dir(d.path))
	if len(wanted) == 0 && slices.Contains(d.sources, ".") {
		for name, command := range impliedFiles {
			if slices.ContainsFunc(d.scripts, command.MatchString) {
				wanted = append(wanted, name)
			}
		}
		if at := slices.IndexFunc(slices.Concat(candidates, folders), hasAll(wanted)); at >= 0 {
			return slices.Concat(candidates, folders)[at], nil
		}
		return candidates[0], nil
	}
	if at := slices.IndexFunc(candidates, hasAll(wanted)); at >= 0 {
		return candidates[at], nil
	}
	isNowhere := func(source string) bool { return !slices.ContainsFunc(candidates, hasAll([]string{source})) }
	return "", fmt.Errorf("it copies %s, which has to be built first", wanted[max(slices.IndexFunc(wanted, isNowhere), 0)])
}

func hasAll(files []string) func(dir string) bool {
	return func(dir string) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return !exists(filepath.Join(dir, file)) })
	}
}
