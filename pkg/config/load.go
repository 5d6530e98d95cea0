package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// ErrNotFound means that no file was named and the working directory has none.
var ErrNotFound = errors.New("there is no verify.yaml or skaffold.yaml here; name a config with -f, or write one with `verify init`")

// Options say which config to load, and how.
type Options struct {
	// File is the config's path or URL, or "-" for Stdin. If empty, the working
	// directory's verify.yaml is used, or else its skaffold.yaml.
	File  string
	Stdin io.Reader
	// Modules picks configs by name, with those that they require. The default is all.
	Modules []string
	// Profiles are activated in this order. A leading - turns one off.
	Profiles []string
	// NoAutoActivation leaves profiles off whose activation holds.
	NoAutoActivation bool
	// NoPropagation keeps Profiles from reaching required configs.
	NoPropagation bool

	// Command and Env are what profiles are activated by. Env also fills templates.
	Command string
	Env     map[string]string
	// KubeContext is the context that the caller chose. If it is empty, CurrentContext,
	// which may be nil, is asked.
	KubeContext    string
	CurrentContext func() string

	// CacheDir holds required git repositories. The default is in the user's cache folder.
	CacheDir string
	Sync     Sync
}

// Sync says when required git repositories are fetched.
type Sync string

// The choices. The zero value means SyncAlways.
const (
	SyncAlways  Sync = "always"
	SyncMissing Sync = "missing"
	SyncNever   Sync = "never"
)

// Load reads and validates a config and those that it requires.
func Load(ctx context.Context, options Options) (*Pipeline, error) {
	l := &loader{
		Options: options, files: map[string][]*yamldoc.Node{}, visits: map[visitKey]*visit{}, templates: map[textfile.Pos]bool{},
		names: map[string]*yamldoc.Node{}, repositories: map[gitSource]string{},
	}
	name := cmp.Or(options.File, findIn("."))
	if name == "" {
		return nil, ErrNotFound
	}
	documents, err := l.read(ctx, name)
	if err != nil {
		return nil, err
	}
	l.pipeline.File = documents[0].Pos.File.Name
	for _, document := range documents {
		l.visit(ctx, document, request{profiles: options.Profiles})
	}
	l.checkChoices()
	l.assemble()
	if len(l.Problems) > 0 {
		l.addManifestProblems()
		return nil, l.Problems.Err()
	}
	return &l.pipeline, nil
}

// findIn is the config of a folder, or empty.
func findIn(dir string) string {
	for _, name := range []string{"verify.yaml", "verify.yml", "skaffold.yaml", "skaffold.yml"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

type loader struct {
	Options
	yamldoc.Checker
	pipeline Pipeline

	// files holds the documents of each file, by its real path.
	files map[string][]*yamldoc.Node
	// visits and order hold the documents reached, those that are required first.
	visits map[visitKey]*visit
	order  []*visit
	// chain is the documents that are being read, each required by the one before.
	chain []*visit
	// names maps the names of configs to their documents.
	names        map[string]*yamldoc.Node
	repositories map[gitSource]string
	// templates holds the positions of the env values that are templates.
	templates map[textfile.Pos]bool
	// contextProfile is a profile that the kube context has activated.
	contextProfile *yamldoc.Node
}

func (l *loader) warn(text string) {
	if !slices.Contains(l.pipeline.Warnings, text) {
		l.pipeline.Warnings = append(l.pipeline.Warnings, text)
	}
}

func (l *loader) kubeContext() string {
	if l.KubeContext == "" && l.CurrentContext != nil {
		return l.CurrentContext()
	}
	return l.KubeContext
}

// read returns a file's documents, at least one, and the same nodes each time.
func (l *loader) read(ctx context.Context, name string) ([]*yamldoc.Node, error) {
	key := name
	if absolute, err := filepath.Abs(name); err == nil && !textfile.IsURL(name) {
		resolved, _ := filepath.EvalSymlinks(absolute) // reading reports a missing file
		key = cmp.Or(resolved, absolute)
	}
	if documents, known := l.files[key]; known {
		return documents, nil
	}
	file, err := textfile.Open(ctx, name, l.Stdin)
	if err != nil {
		return nil, err
	}
	documents, err := yamldoc.Parse(file)
	if err == nil && len(documents) == 0 {
		err = file.At(0).Errorf("the config is empty")
	}
	if err != nil {
		return nil, err
	}
	l.files[key] = documents
	if name != "-" && !textfile.IsURL(name) {
		l.pipeline.Files = append(l.pipeline.Files, name)
	}
	for _, document := range documents {
		for _, profile := range document.Get("profiles").Elements() {
			l.pipeline.Profiles = append(l.pipeline.Profiles, profile.Get("name").Str())
		}
	}
	return documents, nil
}

// checkChoices refuses a profile or module that does not exist, since going on would test something else.
func (l *loader) checkChoices() {
	slices.Sort(l.pipeline.Profiles)
	l.pipeline.Profiles = slices.Compact(l.pipeline.Profiles)
	for _, name := range l.Profiles {
		name = strings.TrimPrefix(name, "-")
		if name != "" && !slices.Contains(l.pipeline.Profiles, name) {
			l.Problems.Add(fmt.Errorf("there is no profile %q%s", name, suggest.Hint(name, l.pipeline.Profiles)))
		}
	}
	for _, name := range l.Modules {
		if l.names[name] == nil {
			l.Problems.Add(fmt.Errorf("there is no config named %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(l.names)))))
		}
	}
}

// addManifestProblems lets a failed load show these too. Otherwise only the manifests in use are read.
func (l *loader) addManifestProblems() {
	var manifests Manifests
	for _, test := range l.pipeline.Tests {
		_, err := manifests.Of(test.Source, test.Placement)
		l.Problems.Add(err)
	}
	for _, action := range l.pipeline.Actions {
		_, err := manifests.Of(action.Source, action.Placement)
		l.Problems.Add(err)
	}
}
