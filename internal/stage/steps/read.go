package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// Step is a step as far as it can be read before the run.
type Step struct {
	// Config still holds the templates whose variables do not exist yet.
	Config config.Step
	// Objects are those that it names and that could be read.
	Objects []manifest.Object
	// Images are the names of the images that it may run.
	Images []string
	// Files are what its objects are read from.
	Files []watch.Input
	// FileIsUnknown says that its file's path depends on a variable that does not exist yet.
	FileIsUnknown bool

	written config.Step
	// ownTemplates are in the step's strings, and fileTemplates in its files.
	ownTemplates, fileTemplates template.Set
}

// Read checks all that can be checked before the run. It returns a Step also with an error.
func Read(ctx context.Context, written config.Step, vars template.Vars) (*Step, error) {
	s := &Step{written: written}
	var err error
	s.Config, err = written.ExpandWith(s.ownTemplates.Planning(vars))
	if err != nil {
		return s, err
	}
	if s.Config.Run != nil {
		s.Images = append(s.Images, s.Config.Run.Image)
	}
	if wait := s.Config.Wait; wait != nil && wait.Image != nil {
		s.Images = append(s.Images, *wait.Image)
	}
	err = s.readObjects(ctx, vars)
	// A template that is evaluated only later may take an image's name from a variable.
	for _, set := range s.Templates() {
		if set.Deferred() > 0 {
			for _, value := range set.Uses().ValuesIn(vars.Known) {
				s.Images = append(s.Images, value)
			}
		}
	}
	if s.Config.Delete != nil {
		s.Images = nil
	}
	return s, err
}

// Templates lists the step's sets of templates.
func (s *Step) Templates() []*template.Set { return []*template.Set{&s.ownTemplates, &s.fileTemplates} }

// Expand fills in the templates that planning has left.
func (s *Step) Expand(ctx context.Context, vars map[string]string) (config.Step, error) {
	expanded, err := s.written.ExpandWith(s.ownTemplates.Running(vars, template.CommandsUnder(ctx)))
	if err != nil || expanded.Run == nil {
		return expanded, err
	}
	escaped, err := s.written.ExpandWith(s.ownTemplates.ForKubelet())
	if err != nil {
		return expanded, err
	}
	expanded.Run.Env, expanded.Run.Command, expanded.Run.Args = escaped.Run.Env, escaped.Run.Command, escaped.Run.Args
	return expanded, nil
}

// Claim tells the mover, which may be nil, of the namespaces that the step is known to change.
func (s *Step) Claim(mover *manifest.Mover) error {
	err := cmp.Or(claimTarget(mover, s.Config), mover.Move(s.Objects))
	if err != nil {
		return s.Config.Errorf(s.Config.Kind(), "%v", err)
	}
	return nil
}

// claimTarget is for the steps that change a namespace without listing objects. Those that only read may look anywhere.
func claimTarget(mover *manifest.Mover, step config.Step) error {
	var namespace string
	switch {
	case step.Run != nil:
		namespace = step.Run.Namespace
	case step.Expose != nil:
		namespace = step.Expose.Namespace
	case step.Delete != nil:
		namespace = step.Delete.Namespace
		kind, name, _ := strings.Cut(step.Delete.Resource, "/")
		if slices.Contains([]string{"ns", "namespace", "namespaces"}, strings.ToLower(kind)) {
			namespace = name
		}
	}
	if template.In(namespace) {
		return nil // it is claimed when the step is taken
	}
	return mover.Claim(namespace, "a "+step.Kind()+" step")
}

// IsRepeatable reports whether taking the step a second time does no harm.
func (s *Step) IsRepeatable() bool {
	return s.Config.Apply != nil || s.Config.Get != nil || s.Config.Wait != nil
}

// readObjects leaves a text unparsed while it holds a template, since only its value has to be YAML.
func (s *Step) readObjects(ctx context.Context, vars template.Vars) error {
	source, hasObjects := sourceOf(s.Config)
	if !hasObjects {
		return nil
	}
	hasDeferred := s.ownTemplates.Deferred() > 0
	if text, isText := inlineText(source); isText && hasDeferred && template.In(text) {
		s.Images = append(s.Images, imagesIn(text)...)
		return nil
	}
	if hasDeferred && template.In(source.File) {
		s.FileIsUnknown = true
		return nil
	}
	if source.File != "" {
		s.Files = append(s.Files, fileInput(s.Config, source))
	}

	expand := s.fileTemplates.Planning(vars)
	var err error
	s.Objects, err = parseObjects(ctx, s.Config, source, func(text string) (string, error) {
		deferredBefore := s.fileTemplates.Deferred()
		expanded, err := expand(text)
		if s.fileTemplates.Deferred() > deferredBefore {
			s.Images = append(s.Images, imagesIn(text)...)
			return "", err
		}
		return expanded, err
	})
	s.Images = append(s.Images, manifest.Images(s.Objects)...)
	if err == nil && len(s.Objects) == 0 && s.fileTemplates.Deferred() == 0 {
		return errNoObjects(s.Config)
	}
	return err
}

var imageField = regexp.MustCompile(`image["']?\s*:\s*["']?([^\s"',{}\]]+)`)

// imagesIn finds the names of the images in a manifest that cannot be parsed yet.
func imagesIn(text string) []string {
	var names []string
	for _, match := range imageField.FindAllStringSubmatch(text, -1) {
		names = append(names, image.Repository(match[1]))
	}
	return names
}

// sourceOf is false for a step that names no objects by file or inline.
func sourceOf(step config.Step) (source config.Objects, hasObjects bool) {
	if d := step.Delete; d != nil {
		source = config.Objects{File: d.File, Inline: d.Inline, Literal: d.Literal, Namespace: d.Namespace}
	} else if given := cmp.Or(step.Create, step.Apply); given != nil {
		source = *given
	}
	return source, source.File != "" || source.Inline != nil
}

func fileInput(step config.Step, source config.Objects) watch.Input {
	return watch.Glob(step.Beside(step.Kind(), source.File))
}

// inlineText is false unless the objects are written as one string.
func inlineText(source config.Objects) (text string, isText bool) {
	if source.Inline == nil {
		return "", false
	}
	err := json.Unmarshal(*source.Inline, &text)
	return text, err == nil
}

func errNoObjects(step config.Step) error {
	return step.Errorf(step.Kind(), "there is no object in it")
}

// parseObjects points at the step, unless the mistake has a place in a file.
func parseObjects(ctx context.Context, step config.Step, source config.Objects, expand template.Expander) ([]manifest.Object, error) {
	found, err := parseSource(ctx, step, source, expand)
	if problem, isPlaced := errors.AsType[*textfile.Problem](err); isPlaced && problem.Pos.File.Name == "" {
		return nil, step.Errorf(step.Kind(), "%s", problem.Message)
	} else if err != nil && !isPlaced {
		return nil, step.Errorf(step.Kind(), "%w", err)
	}
	for _, object := range found {
		object.SetNamespace(cmp.Or(object.GetNamespace(), source.Namespace))
	}
	return found, err
}

func parseSource(ctx context.Context, step config.Step, source config.Objects, expand template.Expander) ([]manifest.Object, error) {
	if source.Inline == nil {
		if source.Literal {
			expand = nil
		}
		return manifest.Read(ctx, step.Beside(step.Kind(), source.File), expand)
	}
	return manifest.Parse(manifest.Inline(*source.Inline))
}

// objects reads those that the step names, and is empty for a step that names none.
func (t Taker) objects(ctx context.Context) ([]manifest.Object, error) {
	source, hasObjects := sourceOf(t.Step)
	if !hasObjects {
		return nil, nil
	}
	if t.Planned.FileIsUnknown {
		t.Reads(fileInput(t.Step, source))
	}
	found, err := parseObjects(ctx, t.Step, source, t.Planned.fileTemplates.Running(t.Vars, template.CommandsUnder(ctx)))
	if err == nil && len(found) == 0 {
		return nil, errNoObjects(t.Step)
	}
	return found, err
}
