package docker

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// wholeContext is the source that stands in wherever there is any doubt about what is read.
const wholeContext = "."

// buildPlatform stands for the platform of the engine itself.
const buildPlatform = "$BUILDPLATFORM"

// dockerfile is what a Dockerfile reads.
type dockerfile struct {
	// sources are clean paths or globs from the context.
	sources []string
	// images are those that it builds on, copies from, mounts, or is interpreted by.
	images []imageUse
	// unknowable says that it reads something that cannot be hashed, such as a URL.
	unknowable bool
}

type imageUse struct {
	name string
	// platform is empty for the one that is being built for.
	platform string
}

var (
	standardFrontend = regexp.MustCompile(`(^|/)docker/dockerfile(-upstream)?([:@]|$)`)
	// automaticArg matches the arguments that BuildKit defines and the classic builder does not.
	automaticArg = regexp.MustCompile(`^(BUILD|TARGET)(PLATFORM|OS|OSVERSION|ARCH|VARIANT|STAGE)$`)
	// remoteSource matches URLs and the addresses of git repositories.
	remoteSource = regexp.MustCompile(`:|^github\.com/|^[^./].*\.git([#?]|$)`)
)

// buildArgs are the arguments of a build.
type buildArgs struct {
	values map[string]string
	// mayHaveMore says that the build is someone else's command, which may pass others too.
	mayHaveMore bool
}

// reader goes through a Dockerfile from the top.
type reader struct {
	found dockerfile
	lexer *shell.Lex
	given buildArgs
	// globals are the arguments declared before the first FROM, which are all that a FROM can use.
	globals map[string]string
	// stages are the names of those so far, in lower case.
	stages []string
}

// readDockerfile takes one that it cannot parse as unknowable. The builder may be newer, or else will say what is wrong.
func readDockerfile(text []byte, given buildArgs) dockerfile {
	unknown := dockerfile{sources: []string{wholeContext}, unknowable: true}
	parsed, err := parser.Parse(bytes.NewReader(text))
	if err != nil {
		return unknown
	}
	stages, globals, err := instructions.Parse(parsed.AST, nil)
	if err != nil {
		return unknown
	}
	r := &reader{lexer: shell.NewLex(parsed.EscapeToken), given: given, globals: map[string]string{}}

	frontend, _, _, _ := parser.DetectSyntax(text)
	if chosen := given.values["BUILDKIT_SYNTAX"]; chosen != "" {
		frontend = chosen
	}
	if frontend != "" {
		// Any other program may give the file another meaning.
		if !standardFrontend.MatchString(frontend) {
			return unknown
		}
		r.addImage(frontend, buildPlatform)
	}
	for _, command := range globals {
		r.declare(command.Args)
	}
	for _, stage := range stages {
		r.addStage(stage)
	}
	return r.found
}

// readTriggers reads the ONBUILD steps of an image. They run among the stages and variables of the build that sets them off.
func readTriggers(triggers []string) dockerfile {
	found := readDockerfile([]byte("FROM scratch\n"+strings.Join(triggers, "\n")), buildArgs{})
	if len(found.sources) > 0 {
		found.sources = []string{wholeContext}
	}
	found.unknowable = found.unknowable || len(found.images) > 0
	found.images = nil
	return found
}

func (d *dockerfile) include(other dockerfile) {
	d.sources = append(d.sources, other.sources...)
	d.unknowable = d.unknowable || other.unknowable
}

// Get implements shell.EnvGetter, and notes a value that cannot be known.
func (r *reader) Get(name string) (string, bool) {
	_, isGiven := r.given.values[name]
	if !isGiven && (r.given.mayHaveMore || automaticArg.MatchString(name)) {
		r.found.unknowable = true
	}
	value, isSet := r.globals[name]
	return value, isSet
}

// Keys implements shell.EnvGetter.
func (r *reader) Keys() []string { return slices.Collect(maps.Keys(r.globals)) }

func (r *reader) expand(word string) string {
	expanded, _, err := r.lexer.ProcessWord(word, r)
	if err != nil {
		r.found.unknowable = true
	}
	return expanded
}

// declare reads one ARG before the first FROM.
func (r *reader) declare(args []instructions.KeyValuePairOptional) {
	for i, arg := range args {
		value, isGiven := r.given.values[arg.Key]
		_, isDeclared := r.globals[arg.Key]
		// The builders disagree on whether a value sees those on its own line, and on whether a bare name undoes an earlier value.
		isDisputed := i > 0 && strings.Contains(arg.ValueString(), "$") || isDeclared && arg.Value == nil
		switch {
		case isGiven:
			r.globals[arg.Key] = value
		case isDisputed:
			r.found.unknowable = true
		case arg.Value != nil:
			r.globals[arg.Key] = r.expand(*arg.Value)
		}
	}
}

func (r *reader) addStage(stage instructions.Stage) {
	platform := r.platformOf(stage)
	r.addImage(r.expand(stage.BaseName), platform)
	for _, command := range stage.Commands {
		switch command := command.(type) {
		case *instructions.CopyCommand:
			r.addCopy(command, platform)
		case *instructions.AddCommand:
			r.addAdd(command)
		case *instructions.RunCommand:
			r.addMounts(command, platform)
		case *instructions.OnbuildCommand:
			// A later stage may be built on this one.
			r.found.include(readTriggers([]string{command.Expression}))
		}
	}
	r.stages = append(r.stages, strings.ToLower(stage.Name))
}

func (r *reader) platformOf(stage instructions.Stage) string {
	switch stage.Platform {
	case "$TARGETPLATFORM", "${TARGETPLATFORM}":
		return ""
	case "$BUILDPLATFORM", "${BUILDPLATFORM}":
		return buildPlatform
	}
	return r.expand(stage.Platform)
}

func (r *reader) addImage(name, platform string) {
	use := imageUse{name: name, platform: platform}
	isImage := name != "" && name != "scratch" && !slices.Contains(r.stages, strings.ToLower(name))
	if isImage && !slices.Contains(r.found.images, use) {
		r.found.images = append(r.found.images, use)
	}
}

// addFrom reads the value of a `from`, which may also be the number of a stage.
func (r *reader) addFrom(from, stagePlatform string) {
	if _, err := strconv.Atoi(from); err == nil {
		return
	}
	if strings.Contains(from, "$") {
		r.found.unknowable = true
		return
	}
	// BuildKit takes the platform of the build, and the classic builder that of the stage.
	r.addImage(from, "")
	r.addImage(from, stagePlatform)
}

func (r *reader) addCopy(command *instructions.CopyCommand, platform string) {
	switch {
	case command.From != "":
		r.addFrom(command.From, platform)
	case command.Parents:
		// It copies the folders above its sources too.
		r.addSource(wholeContext)
	default:
		for _, source := range command.SourcePaths {
			r.addSource(source)
		}
	}
}

func (r *reader) addAdd(command *instructions.AddCommand) {
	for _, source := range command.SourcePaths {
		mayBeRemote := strings.Contains(source, "$") || remoteSource.MatchString(strings.Trim(source, `"'`))
		if mayBeRemote && command.Checksum == "" {
			r.found.unknowable = true
		}
		// The builder takes a checksum only for what is remote.
		if command.Checksum == "" {
			r.addSource(source)
		}
	}
}

func (r *reader) addMounts(command *instructions.RunCommand, platform string) {
	// The options of a mount are parsed only when they are expanded.
	if err := command.Expand(func(word string) (string, error) { return word, nil }); err != nil {
		r.found.include(dockerfile{sources: []string{wholeContext}, unknowable: true})
		return
	}
	for _, mount := range instructions.GetMounts(command) {
		if mount.From != "" {
			r.addFrom(mount.From, platform)
		} else if mount.Type == instructions.MountTypeBind {
			r.addSource(mount.Source)
		}
	}
}

// addSource takes the whole context for a variable, which the base image may set, and for syntax that differs between builders.
func (r *reader) addSource(word string) {
	source := wholeContext
	if !strings.Contains(word, "$") {
		source = r.expand(word)
	}
	if isAmbiguous(source) {
		source = wholeContext
	}
	r.found.sources = append(r.found.sources, path.Join(".", source))
}

func isAmbiguous(source string) bool {
	return strings.ContainsAny(source, `[]{}\:`) || strings.Contains(source, "**") || strings.Contains(source, "..")
}
