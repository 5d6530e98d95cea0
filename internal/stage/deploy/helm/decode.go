package helm

import (
	"errors"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/verify/verify/internal/source/manifest"
)

// decode reads what a chart has rendered. Unlike manifest.Parse it leaves every check to Helm.
func decode(text string) ([]manifest.Object, error) {
	var objects []manifest.Object
	decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var read document
		err := decoder.Decode(&read)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		objects = appendItems(objects, read.fields)
	}
}

// document reads an object's whole numbers as int64, as the Kubernetes libraries want them.
type document struct{ fields map[string]any }

func (d *document) UnmarshalJSON(data []byte) error { return utiljson.Unmarshal(data, &d.fields) }

// appendItems replaces a List by its items.
func appendItems(objects []manifest.Object, fields map[string]any) []manifest.Object {
	object := &unstructured.Unstructured{Object: fields}
	items, isList := fields["items"].([]any)
	switch {
	case len(fields) == 0:
		return objects
	case !isList || !strings.HasSuffix(object.GetKind(), "List"):
		return append(objects, object)
	}
	for _, item := range items {
		itemFields, _ := item.(map[string]any) // an empty item is left out
		objects = appendItems(objects, itemFields)
	}
	return objects
}

// withAliasesMended mends what Helm 4 breaks. It makes a document of each item of a List, which can part an alias from its anchor.
func withAliasesMended(text string) string {
	if !strings.Contains(text, "*") {
		return text
	}
	if _, err := decode(text); err == nil {
		return text
	}
	expanded, err := withoutAliases(text)
	if err != nil {
		return text // it is broken in another way, which its reader reports
	}
	return expanded
}

// withoutAliases uses a parser that remembers anchors from one document to the next.
func withoutAliases(text string) (string, error) {
	var expanded strings.Builder
	decoder := kyaml.NewDecoder(strings.NewReader(text))
	for {
		var document kyaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return expanded.String(), nil
		}
		if err != nil {
			return "", err
		}
		node := kyaml.NewRNode(&document)
		if err := node.DeAnchor(); err != nil {
			return "", err
		}
		written, err := node.String()
		if err != nil {
			return "", err
		}
		expanded.WriteString("---\n" + written)
	}
}

// withoutPullNotice drops the lines that Helm 4.2 prints before the manifests of a chart from an OCI registry.
func withoutPullNotice(out string) string {
	for strings.HasPrefix(out, "Pulled: ") || strings.HasPrefix(out, "Digest: ") {
		_, out, _ = strings.Cut(out, "\n")
	}
	return out
}
