// Package manifest reads Kubernetes objects from files and kustomizations, and puts built images into them.
package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/internal/sys/links"
)

// Object is of any kind, so it has no Go type of its own.
type Object = *unstructured.Unstructured

// ErrNoMatch says that a pattern stands for no file.
var ErrNoMatch = errors.New("matches no manifest")

// Files lists the files that a path, folder, glob or URL stands for, which is at least one.
func Files(pattern string) ([]string, error) {
	if textfile.IsURL(pattern) {
		return []string{pattern}, nil
	}
	matches := []string{pattern}
	if _, err := os.Stat(pattern); err != nil {
		if matches, err = links.Glob(pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
	}
	var files []string
	isListed := map[string]bool{}
	for _, match := range slices.Sorted(slices.Values(matches)) {
		// The walk follows no links, unless it starts with one that ends in a separator.
		if info, err := os.Stat(match); err == nil && info.IsDir() {
			match += string(filepath.Separator)
		}
		err := filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || isListed[path] {
				return err
			}
			if path == pattern || hasManifestName(entry.Name()) {
				files = append(files, path)
				isListed[path] = true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s %w", pattern, ErrNoMatch)
	}
	return files, nil
}

func hasManifestName(name string) bool {
	isEditorsLock := strings.HasPrefix(name, ".#")
	return !isEditorsLock && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}

// Read reads the objects of all that a pattern stands for. edit, if set, changes each file's text first.
func Read(ctx context.Context, pattern string, edit func(string) (string, error)) ([]Object, error) {
	return read(ctx, pattern, edit, Parse)
}

// ReadApplication is Read for objects that may have a generateName in place of a name.
func ReadApplication(ctx context.Context, pattern string, setters Setters) ([]Object, error) {
	return read(ctx, pattern, setters.Apply, ParseApplication)
}

// ReadUnnamed is Read for objects that may have a generateName in place of a name, and that no setter changes.
func ReadUnnamed(ctx context.Context, pattern string, edit func(string) (string, error)) ([]Object, error) {
	return read(ctx, pattern, edit, ParseApplication)
}

// ReadPartial is Read for objects that are only compared with others. They need no name, and keep every field.
func ReadPartial(ctx context.Context, pattern string, edit func(string) (string, error)) ([]Object, error) {
	return read(ctx, pattern, edit, func(file *textfile.File) ([]Object, error) {
		return parse(file, func(Object) error { return nil })
	})
}

func read(
	ctx context.Context, pattern string, edit func(string) (string, error), parse func(*textfile.File) ([]Object, error),
) ([]Object, error) {
	names, err := Files(pattern)
	if err != nil {
		return nil, err
	}
	var all []Object
	for _, name := range names {
		file, err := textfile.Open(ctx, name, nil)
		if err == nil && edit != nil {
			if file.Text, err = edit(file.Text); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		if err != nil {
			return nil, err
		}
		objects, err := parse(file)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// Parse reads values as kubectl does, and replaces each List by its items.
func Parse(file *textfile.File) ([]Object, error) { return parse(file, toCreate(Object.GetName)) }

// ParseApplication also takes objects that have only a generateName. A reference without a name means all the objects of a kind,
// so they need GenerateNames before anything is done with them in a cluster.
func ParseApplication(file *textfile.File) ([]Object, error) {
	return parse(file, toCreate(NameOrPrefix))
}

// parse has admit check each object, which it may also change.
func parse(file *textfile.File, admit func(Object) error) ([]Object, error) {
	if err := yamldoc.CheckLimits(file); err != nil {
		return nil, err
	}
	var objects []Object
	decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(file.Text), 4096)
	for index := 0; ; index++ {
		var raw runtime.RawExtension
		object := &unstructured.Unstructured{}
		err := decoder.Decode(&raw)
		switch {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err == nil && raw.Raw == nil:
			index--
			continue
		case err == nil:
			err = object.UnmarshalJSON(raw.Raw)
		}
		if err == nil {
			objects, err = appendObject(objects, object, admit)
		}
		if err != nil {
			return nil, place(file, index, err)
		}
	}
}

func appendObject(objects []Object, object Object, admit func(Object) error) ([]Object, error) {
	if object.IsList() {
		err := object.EachListItem(func(item runtime.Object) (err error) {
			if item, ok := item.(Object); ok {
				objects, err = appendObject(objects, item, admit)
			}
			return err
		})
		return objects, err
	}
	if object.GetAPIVersion() == "" || object.GetKind() == "" {
		return nil, errIncomplete
	}
	return append(objects, object), admit(object)
}

// toCreate admits the objects that a cluster could create.
func toCreate(nameOf func(Object) string) func(Object) error {
	return func(object Object) error {
		if nameOf(object) == "" {
			return errIncomplete
		}
		// What `kubectl get -o yaml` adds would keep the object from being created.
		for _, field := range []string{"uid", "resourceVersion", "managedFields", "creationTimestamp", "generation"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		return nil
	}
}

var errIncomplete = errors.New("an object needs an apiVersion, a kind and a metadata.name")

// place reads the file again with the parser that keeps positions.
func place(file *textfile.File, index int, err error) error {
	documents, syntaxErr := yamldoc.Parse(file)
	if syntaxErr != nil {
		return syntaxErr
	}
	if runtime.IsMissingKind(err) {
		err = errIncomplete
	}
	if index < len(documents) {
		return documents[index].Pos.Errorf("%v", err)
	}
	return file.At(0).Errorf("%v", err)
}

// Write writes objects as YAML documents.
func Write(out io.Writer, objects []Object) error {
	for _, object := range objects {
		document, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", document); err != nil {
			return err
		}
	}
	return nil
}

// InApplyOrder puts first what others need in order to be admitted, and otherwise keeps the order.
func InApplyOrder(objects []Object) []Object {
	rank := func(object Object) int {
		switch object.GetKind() {
		case "Namespace", "CustomResourceDefinition":
			return 0
		case "ServiceAccount", "Secret", "ConfigMap", "PriorityClass", "RuntimeClass", "LimitRange", "ResourceQuota":
			return 1
		case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
			return 3 // their servers are not up yet
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(objects), func(a, b Object) int { return rank(a) - rank(b) })
}
