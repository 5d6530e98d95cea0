package config

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/verify/verify/internal/textfile"
	"github.com/verify/verify/internal/yamldoc"
)

// ErrNotFound means that no file was named and the working directory has none.
var ErrNotFound = errors.New("there is no verify.yaml or skaffold.yaml here; name a config with -f")

// Options say which config to load.
type Options struct {
	// File is the config's path, or "-" for Stdin. If empty, the working
	// directory's verify.yaml is used, or else its skaffold.yaml.
	File  string
	Stdin io.Reader
}

// Load reads and validates a config.
func Load(options Options) (*Pipeline, error) {
	file, err := open(options)
	if err != nil {
		return nil, err
	}
	documents, err := yamldoc.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, file.At(0).Errorf("the config is empty")
	}
	l := &loader{pipeline: Pipeline{File: file.Name}}
	for _, node := range documents {
		l.addDocument(node)
	}
	l.checkNeeds()
	if err := l.Problems.Err(); err != nil {
		return nil, err
	}
	return &l.pipeline, nil
}

func open(options Options) (*textfile.File, error) {
	switch {
	case options.File == "-" && options.Stdin != nil:
		return textfile.ReadFrom("<stdin>", options.Stdin)
	case options.File != "":
		return textfile.Read(options.File)
	}
	for _, name := range []string{"verify.yaml", "verify.yml", "skaffold.yaml", "skaffold.yml"} {
		if _, err := os.Lstat(name); err == nil {
			return textfile.Read(name)
		}
	}
	return nil, ErrNotFound
}

type loader struct {
	yamldoc.Checker
	pipeline Pipeline
}

func (l *loader) addDocument(node *yamldoc.Node) {
	if version := node.Get("apiVersion").Str(); version != "verify/v1" && !strings.HasPrefix(version, "skaffold/") {
		l.Problems.Add(node.PosOf("apiVersion").Errorf("apiVersion must be verify/v1 or a version of Skaffold's schema, not %q", version))
		return
	}
	node = yamldoc.Conform[document](&l.Checker, node, "the config")
	for _, key := range []string{"requires", "profiles"} {
		if !node.Get(key).Absent() {
			l.Problems.Add(node.PosOf(key).Errorf("%s is not supported", key))
		}
	}
	for _, test := range node.Get("verify").Elements() {
		l.addTest(test, node.Get("defaults"))
	}
	deploy := node.Get("deploy")
	l.pipeline.KubeContext = cmp.Or(deploy.Get("kubeContext").Str(), l.pipeline.KubeContext)
	l.pipeline.Namespace = cmp.Or(deploy.Get("kubectl", "defaultNamespace").Str(), l.pipeline.Namespace)
	if releases := deploy.Get("helm", "releases").Elements(); len(releases) == 1 {
		l.pipeline.Namespace = cmp.Or(l.pipeline.Namespace, releases[0].Get("namespace").Str())
	}
}
