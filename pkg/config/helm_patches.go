package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// pointerToValue parts a patch's path into the Helm values and one name in them.
var pointerToValue = regexp.MustCompile(
	`^(/(?:deploy|manifests)/helm/releases/[^/]+/(?:setValues|setValueTemplates|artifactOverrides))/([^/]+)$`)

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// patchWithDottedNames lets a patch name a Helm value as db.host also where that is written nested, as Skaffold flattens the values first.
func patchWithDottedNames(document, operation *yamldoc.Node) (*yamldoc.Node, error) {
	if from := spellingsOf(document, operation.Get("from").Str()); len(from) > 0 {
		operation = operation.With("from", yamldoc.NewString(from[len(from)-1], operation.PosOf("from")))
	}
	op := cmp.Or(operation.Get("op").Str(), "replace")
	pointers := spellingsOf(document, operation.Get("path").Str())
	if len(pointers) == 0 || !slices.Contains([]string{"replace", "remove", "test"}, op) {
		return yamldoc.Patch(document, operation)
	}
	// The last spelling is the one that counts, but any other would take the place of one that is removed.
	if op != "remove" {
		pointers = pointers[len(pointers)-1:]
	}
	for _, pointer := range pointers {
		var err error
		document, err = yamldoc.Patch(document, operation.With("path", yamldoc.NewString(pointer, operation.PosOf("path"))))
		if err != nil {
			return nil, err
		}
	}
	return document, nil
}

// spellingsOf lists the places where the Helm value that a pointer names is written. There are none for a pointer to anything else.
func spellingsOf(document *yamldoc.Node, pointer string) []string {
	match := pointerToValue.FindStringSubmatch(pointer)
	if match == nil {
		return nil
	}
	valuesPointer, wanted := match[1], "."+match[2]
	var (
		found []string
		walk  func(node *yamldoc.Node, name, pointer string)
	)
	walk = func(node *yamldoc.Node, name, pointer string) {
		if name == wanted {
			found = append(found, pointer)
			return
		}
		for _, field := range node.Entries() {
			step := pointerEscapes.Replace(field.Key)
			walk(field.Value, name+"."+step, pointer+"/"+step)
		}
		for i, item := range node.Elements() {
			walk(item, fmt.Sprintf("%s[%d]", name, i), fmt.Sprint(pointer, "/", i))
		}
	}
	walk(yamldoc.At(document, valuesPointer), "", valuesPointer)
	return found
}
